import pytest

from narrative_spacy.texts.documents import Document
from narrative_spacy.texts.narrative_filter import why_not_narrative

STORY = "The bank raised its rate to 5.5 pct from 5 pct on May 3, and said that it may reach 6."
TABLE, DIGEST = "table of figures", "headline digest"


@pytest.mark.parametrize(
    ("text", "fields", "cause"),
    [
        (STORY, {}, None),
        ("", {}, None),
        ("Tom bought 3 apples.", {}, None),
        ("The fox ran\nThe hen hid\nHe was sad\nShe was glad", {}, None),
        ("She read the news digest and wept.", {}, None),
        ("Gold 384.20 385.10\nSilver 5.12 5.09\nTin 6,100 6,120", {}, TABLE),
        ("ACME PAYOUT\nDiv five cts vs four cts\nPay May 1\nRecord April 9", {}, TABLE),
        ("- Mayor quits.\n- Floods hit north.\n- Oil price falls.\n- Talks fail.", {}, DIGEST),
        (f"These are the leading stories in today's papers. {STORY}", {}, DIGEST),
        (STORY, {"headline": "PRESS DIGEST - Norway - May 3"}, DIGEST),
        (STORY, {"kind": "story"}, None),
        (STORY, {"kind": "advis"}, "Gigaword type advis"),
    ],
)
def test_causes(text, fields, cause):
    assert why_not_narrative(Document("a", 1, "a", text, **fields)) == cause
