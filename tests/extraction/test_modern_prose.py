# ruff: noqa: E501
"""News, notes and recipes through the live parser, whose mistakes these rules correct."""

import pytest

from narrative_spacy.extraction.events import predicates
from narrative_spacy.parsing.carried import carried_by
from narrative_spacy.parsing.repairs import tree_of


def events(doc):
    return "; ".join(
        found["verb"] + "".join(f" {dep}={doc[head]}" for dep, head in found["roles"])
        for found in predicates(tree_of(doc))
    )


# fmt: off
CASES = {
    "ticker": ("Acme Corp <ACME.L> sold the mill.", "sell nsubj=Corp dobj=mill"),
    "prefix": ("Ada co-founded the firm. She co-\nwrote a film.", "co-found nsubj=Ada dobj=firm; co-write nsubj=She dobj=film"),
    "compound": ("Iran test-fired a missile.", "test-fire nsubj=Iran dobj=missile"),
    "new verb": ("Kai venmoed the driver.", "venmo nsubj=Kai dobj=driver"),
    "derived verb": ("They rezoned the land.", "rezone nsubj=They dobj=land"),
    "orders": ("Preheat the oven. Whisk the eggs.", "preheat dobj=oven; whisk dobj=eggs"),
    "missed past": ("webb prescribed rest.", "prescribe nsubj=webb dobj=rest"),
    "notes": ("Mr. Vance collapsed. Underwent surgery. Discharged on Friday.", "collapse nsubj=Vance; undergo nsubj=Vance dobj=surgery; discharge dobj=Vance prep_on=Friday"),
    "a note is about no thing": ("The roof leaked. Bought the tiles.", "leak nsubj=roof; buy dobj=tiles"),
    "list": ("We found that Doyle:\n(a) forged the cheque; and\n(b) bribed a clerk.", "find nsubj=We; forge nsubj=Doyle dobj=cheque; bribe nsubj=Doyle dobj=clerk"),
}
# fmt: on


@pytest.mark.parametrize(("text", "expected"), CASES.values(), ids=CASES)
def test_events(nlp, text, expected):
    assert events(nlp(text)) == expected


def test_a_hyphenated_verb_is_one_word_in_its_event_and_in_a_stored_doc(nlp):
    doc = nlp("Ada co-\nfounded the firm.")
    [event] = doc._.event_chains[0].events
    assert doc.text[event.start : event.end] == "co-\nfounded"
    carried_by(doc).tree = None
    assert tree_of(doc).text[1] == "co-founded"
