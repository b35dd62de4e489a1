from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy import NarrativeError, ScriptModel
from narrative_spacy.corpus.chains import Chains
from narrative_spacy.corpus.schema import Event
from narrative_spacy.evaluation.cloze import cloze_tests, evaluate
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
                before, after = (
                    [event for event in side if event in model.vocabulary]
                    for side in (events[:gap], events[gap + 1 :])
                )
                found = model.predict(
                    before + after, len(before), ranker=ranker, **naive.UNFILTERED
                )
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
            "multiple_choice": 2 / 9,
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


def stories(*texts):
    """A document for each text, which is also its fingerprint."""
    return Chains.from_documents((text, [chain(text)]) for text in texts)


def test_training_documents_are_left_out_and_counted(tmp_path, caplog):
    ScriptModel.train(stories("a b", "c d"), rankers=["bigram"]).save(tmp_path)
    model, mixed = ScriptModel.load(tmp_path), stories("a b", "a c d", "c d")
    results = evaluate(model, mixed)
    assert results.summary()["training_documents_left_out"] == 2
    assert "left out 2 documents that the model was trained on" in caplog.text
    assert mixed.doc_ids[results.documents].tolist() == ["1"] * 3
    assert results.metrics("bigram") == evaluate(model, stories("a c d")).metrics("bigram")
    assert len(evaluate(model, mixed, include_training=True)) == 7
    with pytest.raises(NarrativeError, match=r"trained on every test document \(1\)"):
        evaluate(model, stories("c d"))


def test_unknown_events_keep_their_names():
    model = ScriptModel.train([chain("a b")], rankers=[])
    assert cloze_tests(model, [chain("x a y")]).chains.to_lists() == [chain("x a y")]


@pytest.mark.parametrize(("text", "settings"), [("a c", {}), ("a b", {"roles": "nsubj"})])
def test_one_models_tests_are_refused_by_another(text, settings):
    model = ScriptModel.train([chain("a b")], rankers=["bigram"])
    tests = cloze_tests(model, [chain("a b")])
    assert len(evaluate(model.with_settings(strength=5), tests)) == 2
    with pytest.raises(NarrativeError, match="made for another model"):
        evaluate(ScriptModel.train([chain(text)], rankers=[], **settings), tests)


@given(naive.corpora, naive.corpora, st.data())
def test_ids_and_samples_depend_on_neither_the_model_nor_the_order(corpus, held_out, data):
    held_out = [*held_out, chain("a b/dobj c"), chain("a b/dobj c")]
    first = ScriptModel.train([*corpus, chain("x y")], rankers=[])
    second = ScriptModel.train([chain("c a")], rankers=[])
    shuffled = data.draw(st.permutations(held_out))
    for sample in (None, 4):
        ids = cloze_tests(first, held_out, sample=sample).ids
        assert ids == cloze_tests(second, shuffled, sample=sample).ids
        assert len(set(ids)) == len(ids)


def test_an_event_has_one_id_whichever_others_the_model_drops():
    every, subjects = (
        cloze_tests(
            ScriptModel.train([chain("a c")], rankers=[], roles=roles), [chain("a b/dobj c")]
        )
        for roles in ("all", "nsubj")
    )
    assert subjects.ids == every.ids[::2]


def test_paired_differences_find_a_lead_that_separate_intervals_hide():
    model = ScriptModel.train([chain("a b"), chain("c d")] * 500, rankers=["bigram"])
    results = evaluate(
        model, [chain("a b x y z w")] * 20 + [chain("x y")] * 20 + [chain("c d")] * 3
    )
    results.ranks["bigram"][:] = results.ranks["unigram"] - 0.01
    lead = results.differences()["bigram"]["unigram"]["average_rank"]
    assert lead == pytest.approx({"value": -0.01, "low": -0.01, "high": -0.01})
    low, high = results.intervals()["unigram"]["average_rank"]
    assert high - low > 0.1
