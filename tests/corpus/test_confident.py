import json

import pytest
from typer.testing import CliRunner

from narrative_spacy import NarrativeError, ScriptModel, search
from narrative_spacy.cli.app import app
from narrative_spacy.corpus.chain_files import read_chains
from narrative_spacy.corpus.schema import Event
from narrative_spacy.model.protocols import held_out_chains

CHAIN = {"steal": 1, "run": 0.69, "hide": 0.7, "confess": 0.3}


@pytest.fixture
def chains(tmp_path):
    events = [{"verb": verb, "dep": "nsubj", "confidence": sure} for verb, sure in CHAIN.items()]
    (tmp_path / "chains.jsonl").write_text(json.dumps({"events": events}))
    return tmp_path / "chains.jsonl"


def verbs(model):
    return {verb for verb, _ in model.vocabulary.events}


def test_training_leaves_out_doubtful_events_and_testing_keeps_them(chains):
    lists = [[Event(verb, "nsubj", confidence=sure) for verb, sure in CHAIN.items()]]
    for source in (chains, lists):
        model = ScriptModel.train(source, rankers=["bigram"], min_confidence=0.7)
        assert verbs(model) == {"steal", "hide"}
    assert len(held_out_chains(read_chains(chains), model.settings, model.vocabulary).events) == 4


def test_a_doubtful_event_matches_nothing_but_counts_in_a_gap(chains):
    assert search(chains, "steal > confess")
    assert not search(chains, "steal > confess", min_confidence=0.7)
    assert search(chains, "steal > hide", min_confidence=0.7)
    assert not search(chains, "steal >1 hide", min_confidence=0.7)


def test_the_commands_take_it(chains, tmp_path):
    sure, model = ["--min-confidence", "0.7"], tmp_path / "model"
    CliRunner().invoke(app, ["train", str(chains), "-o", str(model), "--ranker", "bigram", *sure])
    assert verbs(ScriptModel.load(model)) == {"steal", "hide"}
    assert "0 hits" in CliRunner().invoke(app, ["search", str(chains), "run", *sure]).output


@pytest.mark.parametrize("least", [80, -0.1, float("nan"), "0.5"])
def test_a_value_that_is_no_probability_is_refused(chains, least):
    with pytest.raises(NarrativeError, match="between 0 and 1"):
        search(chains, "steal", min_confidence=least)
    with pytest.raises(NarrativeError, match="between 0 and 1"):
        ScriptModel.train(chains, min_confidence=least)


def test_chains_without_a_confidence_are_refused(chains, root):
    mixed = [chains, root / "tests/data/format-2/shards"]
    with pytest.raises(NarrativeError, match="which some of these chains lack"):
        search(mixed, "steal", min_confidence=0.5)
    with pytest.raises(NarrativeError, match="which some of these chains lack"):
        ScriptModel.train(mixed, rankers=["bigram"], min_confidence=0.5)
