import json
import subprocess
import sys

import pytest

from narrative_spacy import NarrativeError, ScriptModel
from narrative_spacy.model.queries import Candidate, Query
from tests.naive import chain

RANKERS = ["pmi", "ordered-pmi", "bigram", "arm"]
CORPUS = [chain("enter order eat pay leave")] * 3 + [chain("arrest/dobj charge/dobj plead")] * 3


@pytest.fixture(scope="module")
def model():
    return ScriptModel.train(CORPUS, rankers=RANKERS)


@pytest.fixture
def saved(model, tmp_path):
    model.save(tmp_path / "model")
    return tmp_path / "model"


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.mark.parametrize("ranker", RANKERS)
def test_train_predict_save_load(model, saved, ranker):
    context = chain("arrest/dobj charge/dobj")
    found = model.predict(context, ranker=ranker)
    assert (found[0].verb, found[0].dep) == ("plead", "nsubj")
    assert {event for reason in found[0].evidence for event in reason.events} == set(context)
    assert ScriptModel.load(saved).predict(context, ranker=ranker) == found


@pytest.mark.parametrize("ranker", RANKERS)
def test_unknown_events_and_other_roles_are_passed_over(model, ranker):
    noisy = model.predict(chain("fly order go/prep_to pay"), 3, ranker=ranker)
    assert noisy == model.predict(chain("order pay"), 1, ranker=ranker)


@pytest.mark.parametrize("ranker", ["learned", *RANKERS])
def test_naming_the_default_ranker_changes_nothing(ranker):
    options = {"learned": {"vectors": None, "rounds": 1}}
    model, context = ScriptModel.train(CORPUS, rankers=[ranker], options=options), chain("order")
    [rows] = model.predict_batch([Query(context)], ranker=ranker, evidence=None)
    named = model.predict(context, ranker=ranker)
    assert named == model.predict(context) == list(map(Candidate.from_row, rows))


def test_a_batch_limits_each_query_and_survives_json(model):
    context = chain("arrest/dobj")
    batch = [
        Query(context, dep="dobj"),
        Query(context, dep="dobj", exclude={("charge", "dobj"), ("fly", "dobj")}),
        Query(context, dep="dative"),
    ]
    rows = json.loads(json.dumps(model.predict_batch(batch, repeats=True)))
    assert [[row[0] for row in found] for found in rows] == [["charge", "arrest"], ["arrest"], []]
    assert list(map(Candidate.from_row, rows[0])) == model.predict(
        context, dep="dobj", repeats=True
    )


def test_the_order_of_the_input_does_not_change_a_byte(saved, tmp_path):
    ScriptModel.train(CORPUS[::-1], rankers=RANKERS[::-1]).save(tmp_path / "other")
    assert contents(saved) == contents(tmp_path / "other")


def test_saving_again_leaves_no_stale_arrays_and_spares_other_folders(saved):
    small = ScriptModel.train(CORPUS, rankers=[])
    small.save(saved)
    assert len(contents(saved)) == 2
    with pytest.raises(NarrativeError, match="choose a new or empty folder"):
        small.save(saved.parent)


def test_settings_change_on_counts_already_made(model, saved):
    context, loaded = chain("order eat"), ScriptModel.load(saved)
    fresh = ScriptModel.train(CORPUS, rankers=RANKERS, skip=0, prior="none")
    assert loaded.with_settings(prior="none").predict(context) == fresh.predict(context)
    changed = ScriptModel.train(CORPUS, rankers=RANKERS).with_settings(skip=0)
    assert changed.predict(context, ranker="bigram") == fresh.predict(context, ranker="bigram")
    with pytest.raises(NarrativeError, match=r"'bigram'.*no table 'skipgrams-0'"):
        loaded.with_settings(skip=0).predict(context, ranker="bigram")
    with pytest.raises(NarrativeError, match="protocol is fixed"):
        model.with_settings(protocol="novel")


def test_one_story_gives_rules():
    model = ScriptModel.train([chain("order eat"), chain("go see")], rankers="arm")
    assert model.predict(chain("order"))[0].verb == "eat"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"min_support": 100}, "support of 100 leaves no rules"),
        ({"min_interest": 1.0, "max_size": 2}, "interestingness of 1.0 leaves no rules"),
        ({"suport": 1}, "unknown setting 'suport'"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(NarrativeError, match=message):
        ScriptModel.train(CORPUS, rankers=["arm"], **settings)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"position": 2}, "position must be from 0 to 1"),
        ({"top": -1}, "top must be a count"),
        ({"ranker": "best"}, "unknown ranker 'best'; choose from unigram"),
    ],
)
def test_bad_queries(model, query, message):
    with pytest.raises(NarrativeError, match=message):
        model.predict(chain("eat"), **query)


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-9], lambda data: data[:-1] + b"\xff", lambda data: b"", lambda data: None],
    ids=["cut", "changed", "emptied", "lost"],
)
def test_any_damaged_file_is_refused_by_name(saved, damage):
    for name, data in contents(saved).items():
        (saved / name).unlink()
        if damage(data) is not None:
            (saved / name).write_bytes(damage(data))
        with pytest.raises(NarrativeError, match=r"damaged|not a model folder") as refusal:
            ScriptModel.load(saved)
        assert str(saved) in str(refusal.value)
        (saved / name).write_bytes(data)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 99}, "model format 99"),
        ({"events": [["eat", "nsubj"]]}, "damaged"),
        ({"settings": {"skip": "two"}}, "damaged"),
    ],
)
def test_a_changed_manifest_is_refused_by_name(saved, change, message):
    manifest = saved / "model.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(NarrativeError, match=message) as refusal:
        ScriptModel.load(saved)
    assert str(saved) in str(refusal.value)


def test_opening_a_model_imports_nothing_heavy(saved):
    code = (
        "import sys; from narrative_spacy import ScriptModel;"
        "ScriptModel.load(sys.argv[1]).predict([], ranker='unigram');"
        "print({'numba', 'scipy', 'spacy', 'pyarrow'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, saved], text=True) == "set()\n"
