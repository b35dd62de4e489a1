from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy import ScriptModel
from narrative_spacy.corpus.chains import Chains
from narrative_spacy.evaluation import contexts
from narrative_spacy.evaluation.held_out import cloze_tests
from tests import naive
from tests.naive import chain

SETTINGS = [{}, {"counting": "chains"}, {"prior": "position"}]


@given(naive.corpora, naive.corpora, st.sampled_from(SETTINGS), st.integers(1, 4), st.data())
def test_shared_work_gives_the_scores_of_whole_contexts(corpus, held_out, settings, stretch, data):
    names = ["pmi", "ordered-pmi", "bigram", "arm"]
    model = ScriptModel.train([*corpus, chain("x y")], rankers=names, **settings)
    chains = Chains.from_lists([*held_out, chain("x a new y b x c")])
    size = len(chains.events)
    tokens = np.cumsum(data.draw(st.lists(st.booleans(), min_size=size, max_size=size)))
    sample = data.draw(st.none() | st.integers(1, 9))
    tests = cloze_tests(model, replace(chains, tokens=tokens), sample=sample)
    for ranker in map(model.ranker, model.rankers):
        expected = model.score(ranker, tests.contexts.queries(words=False))
        found = np.full_like(expected, np.nan)
        with patch.object(contexts, "STRETCH", stretch):
            for rows, scores in contexts.score_contexts(model, ranker, tests.contexts):
                found[rows] = scores
        assert found == pytest.approx(expected)


@pytest.mark.parametrize("name", ["unigram", "bigram", "arm"])
def test_ten_times_the_chain_is_about_ten_times_the_events_read(name):
    model = ScriptModel.train([chain("a b c")] * 2, rankers=[name])

    def read(length):
        tests = cloze_tests(model, [chain("a b c d") * (length // 4)])
        with patch.object(model, "score", wraps=model.score) as score:
            batches = contexts.score_contexts(model, model.ranker(name), tests.contexts)
            assert sum(len(rows) for rows, _ in batches) == length
        return sum(len(call.args[1].events) for call in score.call_args_list)

    assert read(9000) <= 13 * read(900)
