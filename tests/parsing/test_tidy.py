import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy.parsing.pieces import LONGEST_PIECE, PIECE_WORDS, cut
from narrative_spacy.parsing.tidy import tidy

BLANK = spacy.blank("en")


def pieces(text):
    doc = BLANK(text)
    return [piece.text.strip() for piece in cut(doc, tidy(doc))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        (" \n\t", []),
        ("\n The  old\r\nmiller\tleft. ", ["The old miller left."]),
        ("Title\r\n \r\nHe left.", ["Title", "He left."]),
        ("Title\r\rHe left.", ["Title", "He left."]),
        ("He _really_ left.", ["He really left."]),
        ("She ___ it.", ["She watched it."]),
        ("She didn't _____.", ["She didn't watch."]),
        ("Mr. ___ left.", ["Mr. Smith left."]),
    ],
)
def test_what_the_parser_sees(text, expected):
    assert pieces(text) == expected


def test_a_long_paragraph_is_cut_between_sentences():
    found = pieces('He said, "Mr. Holt left." ' * 100)
    assert all(piece.startswith("He said") and piece.endswith('left."') for piece in found)
    assert PIECE_WORDS / 2 < len(BLANK(found[0])) <= PIECE_WORDS


def test_text_without_full_stops_is_cut_too():
    assert [len(piece.split()) for piece in pieces("la " * 2500)] == [LONGEST_PIECE] * 2 + [500]


@given(st.lists(st.sampled_from(["a", "Bo", ".", " ", "\n", "\n\n", "_", "___", "-", '"'])))
def test_pieces_hold_every_kept_word_once(parts):
    doc = BLANK("".join(parts))
    words = tidy(doc)
    seen = [token for piece in cut(doc, words) for token in piece]
    assert len(seen) == len(words.index)
    for token, index, is_gap in zip(seen, words.index.tolist(), words.is_gap, strict=True):
        assert not token.is_space
        assert is_gap or token.text == doc[index].text
