import gzip
import json
from pathlib import Path

import pytest

from narrative_spacy import NarrativeError, ScriptModel
from narrative_spacy.corpus.chains import Chains
from narrative_spacy.corpus.schema import Event
from narrative_spacy.evaluation.cloze import evaluate
from tests.naive import chain

COMMON = [chain(" ".join(f"top{i}" for i in range(10)))] * 20
TRAINING = [chain(text) for text in ("a b c", "a b c", "a b", "a d", "e f", "g h")]
HELD_OUT = [chain("a new b"), chain("c d")]


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return ScriptModel.train(TRAINING, rankers=["bigram"])


def written(model, chains=HELD_OUT, **options):
    evaluate(model, chains, write_tests="tests.jsonl", **options)
    return [*map(json.loads, Path("tests.jsonl").read_text().splitlines())]


def answer(model, rule, chains=HELD_OUT):
    """The results, and by answer the rank of the system whose line for a test is `rule(test)`."""
    lines = [json.dumps({"id": test["id"], **rule(test)}) for test in written(model, chains)]
    Path("llm.jsonl").write_text("\n".join(reversed(lines)))
    ranks = {t["answer"][0]: t["ranks"]["llm"] for t in written(model, chains, scores="llm.jsonl")}
    return evaluate(model, chains, scores="llm.jsonl"), ranks


def test_a_written_test(model):
    events = [Event("a", "nsubj", object="soup", start=4), Event("new", "nsubj", start=9)]
    story = Chains.from_lists([[*events, Event("b", "nsubj", object="bill", start=20)]])
    _, unknown, last = written(model, story)
    choices, name, guesses = last.pop("choices"), last.pop("id"), last.pop("guesses")
    assert last == {
        "doc_id": "0",
        "context": [["a", "nsubj"], ["new", "nsubj"]],
        "position": 2,
        "arguments": [{"object": "soup"}, {}],
        "answer": ["b", "nsubj"],
        "in_vocabulary": True,
        "start": 20,
        "context_starts": [4, 9],
        "ranks": {"unigram": 2, "bigram": 2},
    }
    assert name.endswith("-0-2")
    assert [verb for verb, _ in guesses["unigram"]] == ["a", "b", "c", "d", "e"]
    assert choices == sorted(choices) and len(choices) == 5 and last["answer"] in choices
    assert ["new", "nsubj"] in unknown["choices"] and not unknown["in_vocabulary"]


def test_a_long_context_is_cut_to_the_window(model, caplog):
    test = written(model, [chain("a b c d e f")], window=2)[4]
    assert (test["context"], test["position"]) == ([[v, "nsubj"] for v in "cdf"], 2)
    assert "cut the context of 6 written tests" in caplog.text


def test_only_our_own_tests_are_replaced(model):
    assert written(model) == written(model)
    evaluate(model, HELD_OUT, write_tests="tests.jsonl.gz")
    assert gzip.decompress(Path("tests.jsonl.gz").read_bytes()) == Path("tests.jsonl").read_bytes()
    answer(model, lambda test: test | {"ranking": []})
    with pytest.raises(NarrativeError, match="is not a file of tests"):
        evaluate(model, HELD_OUT, write_tests="llm.jsonl")


@pytest.mark.parametrize("protocol", ["all", "novel"])
def test_our_own_guesses_come_back_with_our_own_ranks(model, protocol):
    corpus = [chain("a b")] * 3 + [chain("a c")] * 2 + [chain("a d")] + COMMON * (protocol != "all")
    model = ScriptModel.train(corpus, rankers=[], protocol=protocol)
    results, _ = answer(model, lambda test: {"ranking": list(model.vocabulary)})
    assert results.ranks["llm"].tolist() == results.ranks["unigram"].tolist()
    assert results.differences()["llm"]["unigram"]["mrr"]["value"] == 0


def test_a_partial_ranking_leaves_the_rest_tied(model, caplog):
    _, ranks = answer(model, lambda test: {"ranking": chain("odd b b a b")})
    assert ranks == {"b": 1, "a": 2, "c": 5.5, "d": 5.5, "new": 9}
    assert "passed over 5 of 25 guesses as outside the vocabulary, such as odd/nsubj" in caplog.text
    assert written(model, scores="llm.jsonl")[0]["guesses"]["llm"] == [*map(list, chain("b a"))]


def test_a_choice_stands_apart_from_the_ranking(model):
    results, ranks = answer(model, lambda test: {"ranking": [], "choice": test["answer"]})
    assert results.metrics("llm")["multiple_choice"] == 4 / 5
    assert ranks["a"] == 4.5


def test_ranking_only_the_choices_is_pointed_out(model, caplog):
    def rule(test):
        return {"ranking": sorted(test["choices"], key=lambda event: event != test["answer"])}

    assert answer(model, rule)[0].metrics("llm")["multiple_choice"] == 4 / 5
    assert "ranks only the choices" in caplog.text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_scores_as_windows_saves_them(model, encoding):
    expected, _ = answer(model, lambda test: {"ranking": chain("b a")})
    text = Path("llm.jsonl").read_text().replace("\n", "\r\n\r\n")
    Path("llm.jsonl.gz").write_bytes(gzip.compress(text.encode(encoding)))
    assert evaluate(model, HELD_OUT, scores=["llm.jsonl.gz"]).summary() == expected.summary()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda lines: lines[1:], r"llm\.jsonl: lacks 1 test of 5, such as '\w{16}-0-\d'"),
        (lambda lines: [*lines, lines[0]], r"llm\.jsonl:6: the id .* comes twice"),
        (lambda lines: ['{"id": 7, "ranking": []}'], r"llm\.jsonl:1: no test has the id 7"),
        (lambda lines: [lines[0][:-1]], r"llm\.jsonl:1: broken JSON"),
        (lambda lines: ["[]"], r"llm\.jsonl:1: expected a line like"),
        (lambda lines: [lines[0].replace('["a", "nsubj"]', '"a"')], "must be a pair .* not 'a'"),
        (lambda lines: [lines[0].replace('["a", "nsubj"]', "7")], "must be a pair .* not 7"),
        (lambda lines: [line.replace("nsubj", "subj") for line in lines], "ranks no event"),
        (lambda lines: [lines[0][:-1] + ', "choice": ["x", "y"]}'], "x/y is not among the choices"),
    ],
)
def test_faults_in_the_scores_are_named(model, change, message):
    answer(model, lambda test: {"ranking": chain("a")})
    Path("llm.jsonl").write_text("\n".join(change(Path("llm.jsonl").read_text().splitlines())))
    with pytest.raises(NarrativeError, match=message):
        evaluate(model, HELD_OUT, scores="llm.jsonl")


def test_a_file_cannot_take_a_rankers_name(model):
    with pytest.raises(NarrativeError, match="another ranker is called 'bigram'"):
        evaluate(model, HELD_OUT, scores="bigram.jsonl")
