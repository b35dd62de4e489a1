import json
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from narrative_spacy import NarrativeError, ScriptModel, defaults
from narrative_spacy.cli.app import app
from narrative_spacy.corpus.schema import Event
from narrative_spacy.evaluation.cloze import cloze_tests, evaluate
from narrative_spacy.evaluation.mcnc_questions import make_questions
from narrative_spacy.model.queries import Queries, Query
from narrative_spacy.rankers.base import UnigramRanker

COMMON = [(f"common{number}", "nsubj") for number in range(10)]


def stories(count, seed):
    """Chains of random verbs, whose objects come from one of eight topics and may recur."""
    rng = random.Random(seed)
    return [
        [
            Event(f"v{rng.randrange(40)}", "nsubj", "vs", object=f"t{n % 8}n{rng.randrange(20)}")
            for _ in range(16)
        ]
        + rng.sample(COMMON, 10)
        for n in range(count)
    ]


@pytest.fixture(scope="module")
def model():
    return ScriptModel.train(stories(40, 0), rankers=["pmi", "bigram"])


def written(model, chains, path, **options):
    evaluate(model, chains, mcnc=True, write_tests=path, **options)
    return [json.loads(line) for line in path.read_text().splitlines()]


@settings(max_examples=10, deadline=None)
@given(st.integers(0, 999))
def test_a_question_has_thirteen_different_verbs_and_no_common_event(model, seed):
    chains = [chain[::-1] for chain in stories(8, seed)]
    questions = make_questions(cloze_tests(model, chains), model.vocabulary, seed=seed)
    assert questions.context.shape[1:] == (8,) and questions.choices.shape[1:] == (5,)
    for events in np.hstack([questions.context, questions.choices]):
        verbs = {model.vocabulary[event][0] for event in events}
        assert len(verbs) == 13 and all(verb.startswith("v") for verb in verbs)


def test_the_context_is_the_latest_use_of_each_other_verb(model, tmp_path):
    chain = [Event(f"v{n}", "nsubj", start=at) for at, n in enumerate([*range(10), 3, 5])]
    chain.append(Event("v5", "dobj", start=11))  # the same token, as in "he cut himself"
    tests = written(model, [chain, *stories(8, 1)], tmp_path / "tests.jsonl")
    own = [test for test in tests if test["doc_id"] == "0"]
    assert [test["answer"] for test in own] == [[f"v{n}", "nsubj"] for n in (8, 9, 3, 5)]
    assert [verb for verb, _ in own[-1]["context"]] == [f"v{n}" for n in (1, 2, 4, 6, 7, 8, 9, 3)]


def test_neither_order_nor_tense_nor_a_shared_argument_marks_the_answer(model, tmp_path):
    tests = written(model, stories(100, 2), tmp_path / "tests.jsonl")
    named = {True: [], False: []}
    for test in tests:
        assert test["choices"] == sorted(test["choices"])
        for choice, words in zip(test["choices"], test["choice_arguments"], strict=True):
            assert list(words) == ["object"]
            named[choice == test["answer"]].append(words in test["arguments"])
    assert np.mean(named[True]) > 0.25
    assert np.mean(named[False]) == pytest.approx(np.mean(named[True]), abs=0.06)


def test_a_wrong_choice_repeats_an_argument_as_recently_as_an_answer(model, tmp_path):
    chains = [  # each object comes twice in a row
        [Event(f"v{verb}", "nsubj", object=f"d{n}n{at // 2}") for at, verb in enumerate(verbs)]
        for n, verbs in enumerate(random.Random(n).sample(range(40), 12) for n in range(12))
    ]
    repeats = {
        test["arguments"][::-1].index(words)
        for test in written(model, chains, tmp_path / "tests.jsonl")
        for choice, words in zip(test["choices"], test["choice_arguments"], strict=True)
        if words in test["arguments"] and choice != test["answer"]
    }
    assert repeats == {0}


def test_a_count_ranker_picks_by_its_usual_score(model, tmp_path):
    for test in written(model, stories(8, 3), tmp_path / "tests.jsonl"):
        context = list(map(tuple, test["context"]))
        ranked = model.predict(context, ranker="pmi", top=99, repeats=True, stop_verbs=())
        best = next(c for c in ranked if [c.verb, c.dep] in test["choices"])
        assert [best.verb, best.dep] in test["guesses"]["pmi"]


def test_learned_prefers_an_argument_that_suits_the_context():
    bundled = ScriptModel.load(defaults.BUNDLED_MODEL)
    meal = [Event("order", "nsubj", object="soup"), Event("eat", "nsubj", object="steak")]
    siege = [Event("attack", "nsubj", object="castle"), Event("kill", "nsubj", object="soldier")]
    queries = Queries.encode(
        [Query(meal), Query(siege)], bundled.settings, bundled.vocabulary, words=True
    )
    objects = ["dessert", "army", None, "soup"]
    words = np.array([[(None, None, None, word, None) for word in objects]] * 2)
    scores = bundled.ranker("learned").score_arguments(queries, words)
    assert scores.argmax(axis=1).tolist() == [0, 1]
    assert scores[0, 2:].tolist() == [0, 0]  # no argument, and one that the context names


def test_a_ranker_of_words_runs_with_and_without_arguments(model, monkeypatch):
    class SameTopic(UnigramRanker):
        needs_words = True

        def score_arguments(self, queries, words):
            topics = queries.words[queries.offsets[:-1], 3]
            return 99.0 * (words[..., 3].astype("U2") == topics.astype("U2")[:, None])

    monkeypatch.setitem(model._rankers, "topic", SameTopic(model.statistics, model.settings, {}))
    results = evaluate(model, stories(24, 4), ["topic"], mcnc=True)
    found = {name: credits.mean() for name, credits in results.choices.items()}
    assert list(found) == ["overlap", "unigram", "topic without arguments", "topic"]
    assert found["topic without arguments"] == pytest.approx(found["unigram"])
    assert found["topic"] > found["unigram"] + 0.1


def test_an_outside_system_gives_a_choice_or_a_ranking(model, tmp_path):
    chains, options = stories(8, 5), {"sample": 20, "seed": 3}
    tests = written(model, chains, tmp_path / "tests.jsonl", **options)
    systems = {
        "oracle": lambda test: {"choice": test["answer"]},
        "wrong": lambda test: {"ranking": [c for c in test["choices"] if c != test["answer"]]},
        "astray": lambda test: {"choice": test["context"][0]},
    }
    for name, answer in systems.items():
        lines = (json.dumps({"id": test["id"], **answer(test)}) + "\n" for test in tests)
        (tmp_path / f"{name}.jsonl").write_text("".join(lines))
    files = [tmp_path / f"{name}.jsonl" for name in systems]
    results = evaluate(model, chains, mcnc=True, scores=files[:2], **options)
    assert len(results) == 20
    assert [results.metrics(name)["multiple_choice"] for name in ("oracle", "wrong")] == [1, 0]
    with pytest.raises(NarrativeError, match=r"astray.jsonl:1: .* is not among the choices"):
        evaluate(model, chains, mcnc=True, scores=files[2], **options)


@pytest.mark.parametrize("chains", [stories(1, 6), [chain[:8] for chain in stories(9, 6)]])
def test_one_document_or_short_chains_give_no_question(model, chains):
    with pytest.raises(NarrativeError, match="no questions"):
        evaluate(model, chains, mcnc=True)


def test_the_command_runs_on_chains_without_arguments(model, tmp_path):
    model.save(tmp_path / "model")
    (tmp_path / "chains.txt").write_text(
        "".join(
            f"<DOCNAME>d{number}\n" + " ".join(f"{e[0]}->{e[1]}" for e in chain) + "\n\n"
            for number, chain in enumerate(stories(12, 7))
        )
    )
    command = ["evaluate", str(tmp_path / "model"), str(tmp_path / "chains.txt"), "--mcnc"]
    summary = json.loads(CliRunner().invoke(app, [*command, "--json", "--sample", "9"]).stdout)
    assert (summary["protocol"], summary["tests"]) == ("mcnc", 9)
    assert summary["rankers"]["overlap"] == {"multiple_choice": pytest.approx(0.2)}
    assert "bigram - pmi" in CliRunner().invoke(app, command).stdout
    assert CliRunner().invoke(app, [*command, "--by-length"]).exit_code
