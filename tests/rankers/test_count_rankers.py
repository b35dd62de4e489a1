from collections import Counter
from math import log

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from narrative_spacy import ScriptModel
from narrative_spacy.model.queries import Candidate, Query
from narrative_spacy.rankers import shortlist
from tests import naive
from tests.naive import chain

# Successive queries share rows, which the kernel exploits.
queries = st.lists(
    naive.contexts.flatmap(lambda c: st.tuples(st.just(c), st.integers(0, len(c)))),
    min_size=1,
    max_size=4,
).map(lambda pairs: [Query(*pair) for pair in pairs])
thresholds = st.fixed_dictionaries(
    {"min_support": st.integers(1, 2), "min_interest": st.sampled_from([1e-5, 0.11])}
)
pair_settings = st.fixed_dictionaries(
    {
        "skip": st.integers(-1, 2),
        "counting": st.sampled_from(["skipgrams", "chains"]),
        "smoothing": st.sampled_from(["unigram", "floor", "backoff"]),
        "strength": st.sampled_from([0.5, 1000]),
        "prune_support": st.booleans(),
        "prune_interest": st.booleans(),
    }
)


def predictions(corpus, ranker, batch, **chosen):
    model = ScriptModel.train(corpus, rankers=[], **chosen)
    # A context of unknown events gets no candidates, and the cloze test scores it as an empty one.
    batch = [q if any(e in model.vocabulary for e in q.context) else Query([]) for q in batch]
    rows = model.predict_batch(batch, ranker=ranker, evidence=None, **naive.UNFILTERED)
    return model, [{row[:2]: Candidate.from_row(row) for row in found} for found in rows]


def scores(candidates):
    return {event: candidate.score for event, candidate in candidates.items()}


def test_unigram():
    _, [found] = predictions([chain("a b a a")], "unigram", [Query(chain("b"))])
    assert scores(found) == pytest.approx({("a", "nsubj"): log(0.75), ("b", "nsubj"): log(0.25)})


@pytest.mark.parametrize("ranker", ["pmi", "ordered-pmi", "bigram"])
@given(naive.corpora, queries, pair_settings, thresholds)
@settings(max_examples=120)
def test_pair_rankers(ranker, corpus, batch, chosen, limits):
    model, answers = predictions(corpus, ranker, batch, **chosen, **limits)
    for query, found in zip(batch, answers, strict=True):
        expected = naive.pair_score(corpus, ranker, model.settings, query.context, query.position)
        assert scores(found) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("ranker", "expected"),
    [
        # C(a) = 2, C(b) = 3, C(c) = 2 of 7; C(a, b) = 2, C(b, c) = 1, C(c, b) = 1 of 4.
        ("bigram", log(2 / 2) + log(1 / 3)),
        ("ordered-pmi", log(2 / 4 / (6 / 49)) + log(1 / 4 / (6 / 49))),
        ("pmi", log(2 / 4 / (6 / 49)) + log(2 / 4 / (6 / 49))),
    ],
)
def test_seen_pairs_follow_jans_formulas_exactly(ranker, expected):
    corpus = [chain("a b c"), chain("a b"), chain("c b")]
    _, [found] = predictions(corpus, ranker, [Query(chain("a c"), 1)], skip=0, smoothing="floor")
    assert found["b", "nsubj"].score == pytest.approx(expected)


@given(naive.corpora, queries)
def test_pair_evidence_is_what_the_seen_pairs_added(corpus, batch):
    model, answers = predictions(corpus, "bigram", batch, smoothing="floor")
    counts = naive.pair_counts(corpus, 2)
    for query, found in zip(batch, answers, strict=True):
        for event, candidate in found.items():
            expected = Counter()
            for place, other in enumerate(query.context):
                if count := counts[(other, event) if place < query.position else (event, other)]:
                    expected[other,] += log(count / model.settings.floor)
            assert {e.events: e.weight for e in candidate.evidence} == pytest.approx(expected)


@given(
    naive.corpora,
    queries,
    thresholds,
    st.sampled_from(["none", "position", "posterior"]),
    st.booleans(),
)
@settings(max_examples=200)
def test_arm_is_the_greedy_cover(corpus, batch, limits, prior, binary):
    rules = naive.rules(corpus, **limits)
    assume(rules)
    model, answers = predictions(corpus, "arm", batch, prior=prior, binary=binary, **limits)
    vocabulary, uncovered = model.vocabulary, log(len(model.vocabulary) + 1)
    for query, found in zip(batch, answers, strict=True):
        context = frozenset(query.context) & set(vocabulary)
        position = sum(event in vocabulary for event in query.context[: query.position])
        factor = {"none": 0, "position": position, "posterior": 1}[prior]
        for event, candidate in found.items():
            costs = {
                s: -log(interest)
                for (s, e), interest in rules.items()
                if e == event and (len(s) == 1 or not binary)
            }
            cover = [frozenset(reason.events) for reason in candidate.evidence]
            assert set(cover) == set(naive.greedy_cover(costs, context, vocabulary.ids))

            left = context.difference(*cover)
            assert sum(map(len, cover)) + len(left) == len(context), "disjoint, within the context"
            assert not any(s <= left for s in costs), "complete"
            cost = sum(costs[s] for s in cover) + len(left) * uncovered
            assert cost >= naive.best_cover_cost(costs, context, uncovered) - 1e-9
            bonus = factor * log(vocabulary.probabilities[vocabulary.ids[event]])
            assert candidate.score == pytest.approx(bonus - cost)
            saved = sum(reason.weight for reason in candidate.evidence)
            assert saved == pytest.approx(len(context) * uncovered - cost, abs=1e-9)


@given(naive.corpora, queries, thresholds)
def test_binary_arm_is_pruned_pmi(corpus, batch, limits):
    assume(naive.rules(corpus, **limits))
    _, arm = predictions(corpus, "arm", batch, binary=True, prior="none", **limits)
    _, pmi = predictions(corpus, "pmi", batch, counting="chains", smoothing="backoff", **limits)
    for ours, theirs in zip(arm, pmi, strict=True):
        assert scores(ours) == pytest.approx(scores(theirs))


@given(
    arrays(float, (3, 12), elements=st.sampled_from([-np.inf, 0.0, 1.0, 2.0, 3.0])),
    st.integers(1, 14),
)
def test_the_shortlist_is_a_stable_sort(table, top):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shortlist, "THRESHOLD_EVENTS", 4)
        found = shortlist.best(table, top)
    for row, ids in zip(table, found, strict=True):
        expected = [i for i in np.argsort(-row, kind="stable") if row[i] > -np.inf][:top]
        assert ids[ids >= 0].tolist() == expected
