import re

import pytest

from narrative_spacy.analysis.sources import REACH, excerpt


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It rained. Mr. Fox RAN\r\nhome. He slept.", "Mr. Fox RAN home."),
        ("“Stop!” she CRIED. He did.", "“Stop!” she CRIED."),
        ("The Fox\n\nHe RAN\n\nThe End", "He RAN"),
        ("He RAN and HID. She wept.", "He RAN and HID."),
        ("He RAN. She wept. He HID.", "He RAN. … He HID."),
    ],
)
def test_an_excerpt_is_the_verbs_sentences(text, expected):
    verbs = list(re.finditer("[A-Z]{3,}", text))
    found = excerpt(text, [verb.span() for verb in verbs])
    assert found == expected and found.pieces[1::2] == [verb[0] for verb in verbs]


def test_an_endless_sentence_is_cut_between_words():
    found = excerpt("word " * 999 + "ran" + " word" * 999, [(4995, 4998)])
    assert set(found.split()) == {"…", "word", "ran"} and len(found) < 2 * REACH + 10
