"""What a released version stored opens whole, and gives what it gave then."""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import spacy
from spacy.tokens import DocBin

from narrative_spacy import ScriptModel
from narrative_spacy.components.views import as_json
from narrative_spacy.coref.network import Options
from narrative_spacy.coref.weights import FEATURES, Weights
from narrative_spacy.corpus.chain_files import read_chains, read_tables

FOLDER = Path(__file__).parent / "data" / "format-1"
EXPECTED = json.loads((FOLDER / "expected.json").read_text("utf-8"))
MEAL = [("order", "nsubj"), ("eat", "nsubj")]


def only(found, like):
    """`found` without the fields that later releases have added."""
    if isinstance(like, dict):
        return {name: only(found[name], value) for name, value in like.items()}
    if isinstance(like, list):
        return [only(*pair) for pair in zip(found, like, strict=True)]
    return found


def test_shards():
    assert only(read_chains(FOLDER / "shards").to_lists(), EXPECTED["chains"]) == EXPECTED["chains"]
    stored = pq.read_table(FOLDER / "shards")
    found = pa.concat_tables(read_tables(FOLDER / "shards"))
    assert found.select(stored.column_names).to_pylist() == stored.to_pylist()


@pytest.mark.parametrize("saved_again", [False, True])
def test_a_model_with_every_ranker(saved_again, tmp_path):
    model = ScriptModel.load(FOLDER / "pipeline" / "script_model")
    if saved_again:
        model.save(tmp_path / "model")
        model = ScriptModel.load(tmp_path / "model")
    assert model.rankers == list(EXPECTED["predictions"])
    for ranker, expected in EXPECTED["predictions"].items():
        found = [[c.verb, c.dep, c.score] for c in model.predict(MEAL, ranker=ranker, top=3)]
        assert found == [[verb, dep, pytest.approx(score, 1e-4)] for verb, dep, score in expected]
    assert model.surprise(MEAL) == pytest.approx(EXPECTED["surprise"], 1e-4)


def test_a_docbin():
    [doc] = DocBin().from_disk(FOLDER / "docs.spacy").get_docs(spacy.blank("en").vocab)
    assert only(as_json(doc), EXPECTED["doc"]) == EXPECTED["doc"]


@pytest.mark.parametrize("network", EXPECTED["choices"])
def test_resolver_weights(network):
    weights, choice = (
        Weights.load(FOLDER / "pipeline/narrative_coref/weights.npz"),
        EXPECTED["choices"][network],
    )
    values = bytes(choice["features"].get(name, 1) for name in FEATURES[network])
    for each in (weights, Weights.from_bytes(weights.to_bytes(), "saved again")):
        [score] = getattr(each, network).scores(Options(1, values, choice["words"]))
        assert score == pytest.approx(choice["score"], 1e-4)


def test_a_saved_pipeline():
    nlp = spacy.load(FOLDER / "pipeline")
    nlp.add_pipe("narrative_parser", first=True)
    doc = nlp("Nina ordered soup. She ate it.")
    assert [event.verb for event in doc._.event_chains[0].events] == ["order", "eat"]
    assert len(doc._.cloze_predictions[0].candidates) == 10
