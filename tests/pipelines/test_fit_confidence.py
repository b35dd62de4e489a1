import numpy as np
import pytest
from scipy.special import expit

from narrative_spacy.coref.training.datasets import Labelled
from pipelines.scripts.fit_confidence import KINDS, Corpus, fit, opening, read_corpus


def test_only_the_larger_part_of_a_fused_character_is_right(nlp):
    text = "Nina woke. She ate. She left."
    spans = [(0, 4, "Nina"), (11, 14, "Nina"), (20, 23, "another")]
    corpus = read_corpus(nlp, [Labelled(text, spans, "everything")])
    assert [corpus.right[kind].tolist() for kind in KINDS] == [[True], [True, False], []]


def test_the_fit_recovers_the_weights_less_the_optimism():
    random = np.random.default_rng(0)
    x = np.column_stack([np.ones(20_000), random.normal(size=20_000)])
    right = random.random(len(x)) < expit(x @ [1.0, 2.0])
    corpus = Corpus(dict.fromkeys(KINDS, x), dict.fromkeys(KINDS, right), 1, is_optimistic=True)
    assert fit([corpus], 0.5)[KINDS[0]] == pytest.approx([0.5, 2.0], abs=0.1)


def test_an_opening_keeps_five_sentences_and_their_labels():
    text = Labelled("She ran. " * 8, [(9 * n, 9 * n + 3, "she") for n in range(8)], "everything")
    assert (opening(text).text.count("."), len(opening(text).spans)) == (5, 5)
