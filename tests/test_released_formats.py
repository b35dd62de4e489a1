"""What a released version stored opens whole, and gives what it gave then."""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import spacy
from spacy.tokens import DocBin

import narrative_spacy
from narrative_spacy import ScriptModel
from narrative_spacy.components.views import to_json
from narrative_spacy.coref.coreferee.weights import CorefereeWeights
from narrative_spacy.coref.network import Options
from narrative_spacy.coref.weights import FEATURES, Weights
from narrative_spacy.corpus.chain_files import read_chains, read_tables

FORMAT_1, FORMAT_2 = (Path(__file__).parent / "data" / f"format-{number}" for number in (1, 2))
MEAL = [("order", "nsubj"), ("eat", "nsubj")]

each_release = pytest.mark.parametrize("folder", [FORMAT_1, FORMAT_2], ids=["0.1.0", "0.2.0"])


def expected(folder, name):
    return json.loads((folder / "expected.json").read_text("utf-8"))[name]


def only(found, like):
    """`found` without the fields that later releases have added."""
    if isinstance(like, dict):
        return {name: only(found[name], value) for name, value in like.items()}
    if isinstance(like, list):
        return [only(*pair) for pair in zip(found, like, strict=True)]
    return found


def verbs_by_name(doc):
    return {chain.name: [event.verb for event in chain.events] for chain in doc._.event_chains}


@each_release
def test_shards(folder):
    chains = expected(folder, "chains")
    assert only(read_chains(folder / "shards").to_lists(), chains) == chains
    stored = pq.read_table(folder / "shards")
    found = pa.concat_tables(read_tables(folder / "shards"))
    assert only(found.to_pylist(), stored.to_pylist()) == stored.to_pylist()


@pytest.mark.parametrize("name", ["events", "mentions", "quotes"])
def test_the_confidence_of_old_shards_and_docs_is_unknown(name):
    [doc] = DocBin().from_disk(FORMAT_2 / "docs.spacy").get_docs(spacy.blank("en").vocab)
    for source in (FORMAT_2 / "shards", FORMAT_2 / "chains.jsonl", doc):
        assert set(narrative_spacy.table(source, name)["confidence"].to_pylist()) == {None}


@pytest.mark.parametrize("name", ["chains.txt", "chains.jsonl"])
def test_exported_chains(name):
    chains = expected(FORMAT_2, "chains")
    assert only(read_chains(FORMAT_2 / name).to_lists(), chains) == chains


@each_release
@pytest.mark.parametrize("saved_again", [False, True])
def test_a_model_with_every_ranker(folder, saved_again, tmp_path):
    model = ScriptModel.load(folder / "pipeline" / "script_model")
    if saved_again:
        model.save(tmp_path / "model")
        model = ScriptModel.load(tmp_path / "model")
    assert model.rankers == list(expected(folder, "predictions"))
    for ranker, rows in expected(folder, "predictions").items():
        plain = model.predict(
            MEAL, ranker=ranker, top=3, repeats=True, stop_verbs=(), specificity=0
        )
        found = [[c.verb, c.dep, c.score] for c in plain]
        assert found == [[verb, dep, pytest.approx(score, 1e-4)] for verb, dep, score in rows]
    assert model.surprise(MEAL) == pytest.approx(expected(folder, "surprise"), 1e-4)


def test_a_model_knows_its_training_documents():
    model = ScriptModel.load(FORMAT_2 / "pipeline" / "script_model")
    assert model.was_trained_on(read_chains(FORMAT_2 / "shards")).tolist() == [True] * 41


@each_release
def test_a_docbin(folder):
    [doc] = DocBin().from_disk(folder / "docs.spacy").get_docs(spacy.blank("en").vocab)
    assert only(to_json(doc), expected(folder, "doc")) == expected(folder, "doc")


@each_release
@pytest.mark.parametrize("network", ["antecedents", "speakers", "fragments"])
def test_resolver_weights(folder, network):
    weights = Weights.load(folder / "pipeline/narrative_coref/weights.npz")
    choice = expected(folder, "choices")[network]
    values = bytes(choice["features"].get(name, 1) for name in FEATURES[network])
    for each in (weights, Weights.from_bytes(weights.to_bytes(), "saved again")):
        [score] = getattr(each, network).scores(Options(1, values, choice["words"]))
        assert score == pytest.approx(choice["score"], 1e-4)


def test_coreferee_weights():
    weights, stored = CorefereeWeights.load(FORMAT_2 / "coreferee"), expected(FORMAT_2, "coreferee")
    for each in (weights, CorefereeWeights.from_bytes(weights.to_bytes(), "saved again")):
        assert (each.features, each.vectors) == (stored["features"], None)
        sums = {name: array.sum() for name, array in each.arrays.items()}
        assert sums == pytest.approx(stored["sums"], 1e-4)


def test_a_saved_pipeline_without_a_parser():
    nlp = spacy.load(FORMAT_1 / "pipeline")
    nlp.add_pipe("narrative_parser", first=True)
    doc = nlp("Nina ordered soup. She ate it.")
    assert verbs_by_name(doc)["Nina"] == ["order", "eat"]
    assert len(doc._.cloze_predictions[0].candidates) == 10


@pytest.mark.filterwarnings("ignore:the cast file has aliases that never occur")
@pytest.mark.parametrize("saved_again", [False, True])
def test_a_saved_pipeline_with_its_parser_and_cast(saved_again, tmp_path):
    nlp = spacy.load(FORMAT_2 / "pipeline")
    if saved_again:
        nlp.to_disk(tmp_path / "pipeline")
        nlp = spacy.load(tmp_path / "pipeline")
    doc = nlp(expected(FORMAT_2, "text"))
    assert [[t.tag_, t.dep_, t.head.i, t.lemma_] for t in doc] == expected(FORMAT_2, "parse")
    assert verbs_by_name(doc)["Ida Brandt"] == ["buy", "light"]
    assert len(doc._.cloze_predictions[0].candidates) == 10
    assert len(nlp.get_pipe("narrative_coref").cast) == 3


@pytest.mark.parametrize(
    ("name", "character", "verb"),
    [
        ("cast.csv", "Arthur", "laugh"),
        ("cast.csv", "Ned", "sing"),
        ("drafted-cast.csv", "Lord Godalming", "laugh"),
    ],
)
def test_a_cast_file(name, character, verb):
    nlp = narrative_spacy.load(model=None, cast=FORMAT_2 / name)
    doc = nlp((FORMAT_2 / "corpus" / "lamp.txt").read_text("utf-8"))
    assert verb in verbs_by_name(doc)[character]
