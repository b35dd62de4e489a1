from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy import NarrativeError, ScriptModel
from narrative_spacy.corpus.chains import Chains
from narrative_spacy.corpus.schema import Event
from narrative_spacy.evaluation.cloze import cloze_tests, evaluate
from narrative_spacy.evaluation.ranking import draw_rivals, rank_answers
from tests import naive
from tests.naive import chain

COMMON = [chain(" ".join(f"top{i}" for i in range(10)))] * 200


@given(naive.corpora, naive.corpora, st.sampled_from(["all", "novel"]))
def test_ranks_equal_those_of_one_prediction_at_a_time(corpus, held_out, protocol):
    base = [chain("x y")] + (COMMON if protocol == "novel" else [])
    held_out = [*held_out, chain("x top1 new y x")]
    model = ScriptModel.train(corpus + base, rankers=["bigram", "arm"], protocol=protocol)
    if protocol == "novel":
        kept = [[e for e in dict.fromkeys(events) if e not in COMMON[0]] for events in held_out]
    else:
        kept = held_out
    results = evaluate(model, held_out)
    for ranker in model.rankers:
        expected = []
        for events in (events for events in kept if len(events) > 1):
            for gap, answer in enumerate(events):
                context = events[:gap] + events[gap + 1 :]
                found = model.predict(context, gap, ranker=ranker, **naive.UNFILTERED)
                scores = {(c.verb, c.dep): c.score for c in found}
                own = scores.get(answer, np.inf)
                tied = [n for n, c in enumerate(found, 1) if abs(c.score - own) < 1e-9]
                rank = np.mean(tied) if tied else len(model.vocabulary) + 1
                expected.append((len(events) - 1, rank))
        assert sorted(zip(results.lengths, results.ranks[ranker], strict=True)) == sorted(expected)


def test_metrics_count_ties_and_unknown_answers():
    model = ScriptModel.train([chain("a a b c")], rankers=[])
    results = evaluate(model, [chain("a b new")])
    assert results.ranks["unigram"].tolist() == [1, 2.5, 4]
    assert results.metrics("unigram", (2, 50)) == pytest.approx(
        {
            "recall@2": 1 / 3,
            "recall@50": 2 / 3,
            "mrr": (1 + 1 / 2.5 + 1 / 4) / 3,
            "average_rank": 2.5,
            "multiple_choice": 1 / 3,
        }
    )


def test_a_ranker_sees_neither_the_answer_nor_its_words():
    model = ScriptModel.train([chain("a b c")], rankers=[])
    events = [Event(verb, "nsubj", object=f"{verb}-word") for verb in ("a", "new", "b", "c")]
    [(_, queries)] = cloze_tests(model, [events]).batches(9, words=True)
    assert [queries.context(i).tolist() for i in range(4)] == [[1, 2], [0, 1, 2], [0, 2], [0, 1]]
    assert queries.positions.tolist() == [0, 1, 1, 2]
    assert queries.words[:, 3].tolist() == [f"{'abc'[event]}-word" for event in queries.events]


def test_an_event_on_the_held_out_verb_token_is_hidden_but_the_candidates_stay():
    lists = [chain("shave cut cut/dobj bleed"), chain("bleed cut/dobj")]
    model = ScriptModel.train(COMMON + lists * 2, rankers=[], protocol="novel")
    plain = Chains.from_lists(lists)
    chains = replace(plain, tokens=np.array([0, 7, 7, 9, 9, 12]))
    [(_, queries)] = cloze_tests(model, chains).batches(9, words=False)
    assert sorted(np.diff(queries.offsets)) == [1, 1, 2, 2, 3, 3]
    assert evaluate(model, chains).summary() == evaluate(model, plain).summary()


def test_choices_share_the_credit_in_a_tie():
    scores = np.array([[5.0, 5, 1, 9, 0, 0]] * 3)
    rivals = np.array([[1, 2, 4, 5], [1, 2, 3, 4], [0, 1, 2, -1]])
    assert rank_answers(scores, np.array([0, 0, 3], np.int32), rivals)[1].tolist() == [0.5, 0, 1]


@given(st.integers(0, 99), st.booleans())
def test_rivals_are_four_distinct_wrong_candidates(seed, novel):
    chains = Chains.from_lists([chain("a b c")])
    counts = np.array([900, 50, 9, 1, 1, 1, 1, 1])
    args = chains, np.zeros(3, np.int64), chains.events, counts
    rivals = draw_rivals(*args, novel=novel, seed=seed)
    assert (rivals == draw_rivals(*args, novel=novel, seed=seed)).all()
    for answer, row in enumerate(rivals.tolist()):
        assert len(set(row) - {-1, answer} - ({0, 1, 2} if novel else set())) == 4


def test_intervals_resample_whole_documents():
    model = ScriptModel.train([chain("a b")], rankers=[])
    chains = Chains.from_lists([chain("a b")] * 50 + [chain("x y")] * 50)

    def interval(documents):
        results = evaluate(model, replace(chains, documents=documents))
        return results.intervals()["unigram"].get("recall@50")

    assert interval(np.arange(100)) == pytest.approx([0.402, 0.598], abs=0.015)
    assert interval(np.arange(100) // 10) == [0.2, 0.8]
    assert interval(np.arange(100) // 50) is None


def test_buckets_samples_and_the_order_of_the_input():
    lists = [chain("a b"), chain("a b c " * 4), chain("c a e d")]
    model = ScriptModel.train([*lists, chain("e f g h")], rankers=["bigram"])
    summary = evaluate(model, lists).summary()
    assert {k: v["tests"] for k, v in summary["by_length"].items()} == {"1": 2, "3": 4, "10+": 12}
    assert summary == evaluate(model, lists[::-1]).summary()
    assert len(cloze_tests(model, lists, sample=5)) == 5


@pytest.mark.parametrize("lists", [[], [chain("a")], [chain("a b/prep_to")]])
def test_no_tests_is_an_error(lists):
    with pytest.raises(NarrativeError, match="no tests"):
        evaluate(ScriptModel.train([chain("a b")], rankers=[]), lists)
