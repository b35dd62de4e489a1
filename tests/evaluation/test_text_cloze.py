import json

import pytest
from typer.testing import CliRunner

import narrative_spacy
from narrative_spacy import NarrativeError, ScriptModel
from narrative_spacy.cli.app import app
from narrative_spacy.corpus.chains import Chains
from narrative_spacy.corpus.document_keys import fingerprints
from narrative_spacy.evaluation.text_cloze import evaluate_on_texts
from tests.naive import chain

SEEN = "Omar ordered fish. He ate it."
NEW = "Nina ordered soup. She ate it. Then she brushed her teeth."


@pytest.fixture(scope="module")
def model():
    chains = Chains.from_documents([(fingerprints(SEEN), [chain("order eat")] * 3)])
    return ScriptModel.train(chains, rankers=["arm"])


def test_the_command_shows_what_the_reader_adds(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model.save("model")
    lines = [json.dumps({"story": text}) for text in (SEEN, NEW)]
    (tmp_path / "texts.jsonl").write_text("\n".join(lines))
    (tmp_path / "chains.txt").write_text("<DOCNAME>a\norder->nsubj eat->nsubj\n")
    command = "evaluate model chains.txt --texts texts.jsonl --text-field story"
    found = json.loads(CliRunner().invoke(app, f"{command} --json").stdout)["on_texts"]
    gaps = found["typed gaps"]
    # The model knows "ate" but not "brushed", which only the reader can give.
    assert (gaps["tests"], gaps["no_reader"]) == (2, 0.5) and gaps["default"] >= 0.75
    assert found["next events"]["no_reader"] == 0.5
    table = CliRunner().invoke(app, command).stdout
    assert f"typed gaps 2 {gaps['default']:.4f} 0.5000 +" in " ".join(table.split())


def test_training_texts_are_left_out_unless_asked_for(model):
    nlp = narrative_spacy.load(model=None)
    with pytest.raises(NarrativeError, match="none that is new to the model"):
        evaluate_on_texts(nlp, model, [SEEN])
    assert evaluate_on_texts(nlp, model, [SEEN], include_training=True)["typed gaps"]["tests"] == 1
