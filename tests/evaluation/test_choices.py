import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy import ScriptModel
from narrative_spacy.corpus.chains import Chains
from narrative_spacy.evaluation.choices import credit, draw_choices, lifts
from narrative_spacy.evaluation.cloze import evaluate
from narrative_spacy.evaluation.contexts import Contexts
from narrative_spacy.rankers.base import Ranker
from tests.naive import chain


def test_choices_share_the_credit_in_a_tie():
    merits = np.array([[5.0, 5, 1], [5, 5, 9], [5, 1, 9], [9, 1, 1]])
    choices = np.array([[0, 1, 2], [0, 1, 2], [0, 1, -1], [-1, 1, 2]])
    assert credit(merits, choices).tolist() == [0.5, 0, 1, 0]


@given(st.integers(0, 99), st.booleans())
def test_rivals_are_four_distinct_wrong_candidates(seed, novel):
    chains = Chains.from_lists([chain("a b c")])
    contexts = Contexts(chains, np.array([[0, gap, gap + 1, 3] for gap in range(3)]))
    args = contexts, chains.events, np.array([900, 50, 9, 1, 1, 1, 1, 1])
    choices = draw_choices(*args, novel=novel, seed=seed)
    assert (choices == draw_choices(*args, novel=novel, seed=seed)).all()
    for answer, (first, *rivals) in enumerate(choices.tolist()):
        assert first == answer
        assert len(set(rivals) - {-1, answer} - ({0, 1, 2} if novel else set())) == 4


def test_probabilities_are_judged_by_their_lift():
    class Probable(Ranker):
        gives_probabilities = True

        def score(self, queries):
            return np.array([[0.6, 0.4]])

    model = ScriptModel.train([chain("a a a a b")], rankers=[])
    ranker = Probable(model.statistics, model.settings, {})
    found = lifts(ranker, ranker.score(None), np.array([[1, 0]]), ranker.prior_weights([0]))
    assert np.exp(found[0]) == pytest.approx([0.4 / 0.2, 0.6 / 0.8])


def test_frequency_neither_wins_nor_loses_a_choice():
    corpus = [chain("a b c d")] * 300 + [chain("steal flee")] * 3
    model = ScriptModel.train(corpus, rankers=["bigram", "arm"], strength=1e6)
    results = evaluate(model, [chain("steal flee")])
    assert results.ranks["bigram"][1] == 5  # by probability, the common events come first
    found = {name: results.metrics(name)["multiple_choice"] for name in results.ranks}
    assert found == {"unigram": 0.2, "bigram": 1, "arm": 1}
    assert evaluate(model, [chain("a b")]).metrics("unigram")["multiple_choice"] == 0.2
