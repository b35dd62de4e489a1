import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import narrative_spacy
from narrative_spacy.coref.training.datasets import Labelled, parse_labelled
from narrative_spacy.coref.training.recipe import train_attention
from narrative_spacy.coref.weights import Weights, bundled_weights
from narrative_spacy.parsing.attention import WAITING, Attention, joined

BY_MEANING = [
    ("The thunder scared the pony. It bolted.", "It", "pony"),
    ("The hunter shot at Tom, but he ducked in time.", "he", "Tom"),
    ("Ann hired Beth because she was a skilled cook.", "she", "Beth"),
    ("Ann hired Beth because she needed a cook.", "she", "Ann"),
]


@given(st.lists(st.lists(st.booleans(), min_size=1), min_size=1))
def test_pieces_are_joined_in_the_words_of_the_whole(pieces):
    def attention(kept):
        words = np.flatnonzero(kept)
        return Attention(words, np.zeros((len(words), 1)), np.zeros(1), len(kept))

    whole = joined(list(map(attention, pieces)))
    flags = [flag for piece in pieces for flag in piece]
    assert (whole.words.tolist(), whole.length) == (np.flatnonzero(flags).tolist(), len(flags))
    assert np.diff([*whole.piece_starts, len(flags)]).tolist() == list(map(len, pieces))


def links(nlp):
    docs = list(nlp.pipe(text for text, *_ in BY_MEANING))
    assert not any(doc in WAITING for doc in docs)
    return sum(
        any({pronoun, noun} <= {span.root.text for span in group} for group in doc.spans.values())
        for doc, (_, pronoun, noun) in zip(docs, BY_MEANING, strict=True)
    )


@pytest.mark.trf
def test_the_transformer_settles_more_pronouns_than_syntax_does(nlp):
    assert links(narrative_spacy.load("en_core_web_trf", model=None)) > links(nlp)


@pytest.mark.trf
def test_the_second_look_is_trained_and_saved():
    text = Labelled(
        BY_MEANING[2][0], [(0, 3, "A"), (10, 14, "B"), (23, 26, "B")], "some", weight=10
    )
    weights = train_attention(bundled_weights(), parse_labelled([text], "en_core_web_trf"))
    saved = Weights.from_bytes(weights.to_bytes(), "saved").attention
    assert np.array_equal(saved.projection, weights.attention.projection)
    assert not np.array_equal(saved.output, bundled_weights().attention.output)
