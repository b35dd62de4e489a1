import json
import subprocess
import sys

import numpy as np
import pytest
import spacy
from spacy.cli.evaluate import evaluate
from spacy.cli.package import package
from spacy.cli.train import train
from spacy.tokens import DocBin
from spacy.training import Example
from typer.testing import CliRunner

import narrative_spacy
from narrative_spacy.cli.app import app
from narrative_spacy.corpus.chain_files import read_chains
from narrative_spacy.corpus.reprints import is_among

TEXT = "Zoe entered a cafe. She ordered a sandwich and ate it."


def files(folder):
    """All of a model but its keys of documents, which depend on their ids too."""
    found = {path.name: path.read_bytes() for path in folder.rglob("*.*")}
    manifest = json.loads(found.pop("model.json"))
    del found["documents.keys.npy"], manifest["arrays"]["documents"], manifest["checksum"]
    return found, manifest


def knows_its_documents(model, work):
    return is_among(
        read_chains([work / "chains"]), np.load(model / "arrays/documents.keys.npy")
    ).all()


def top(nlp):
    return [(c.verb, c.dep) for c in nlp(TEXT)._.cloze_predictions[0].candidates]


@pytest.fixture(scope="module")
def work(root, tmp_path_factory):
    """120 texts, past the 100 that spaCy samples, as a DocBin and as the CLI's model."""
    folder = tmp_path_factory.mktemp("training")
    lines = (root / "data/samples/stories.jsonl").read_text().splitlines()
    endings = ["", " A dog barked and ran.", " A bird sang and flew."]
    texts = [json.loads(line)["text"] + ending for ending in endings for line in lines]
    (folder / "texts.jsonl").write_text("".join(json.dumps({"text": t}) + "\n" for t in texts))
    DocBin(docs=spacy.blank("en").pipe(texts)).to_disk(folder / "texts.spacy")
    narrative_spacy.extract(folder / "texts.jsonl", folder / "chains", workers=1)
    arguments = ["train", str(folder / "chains"), "-o", str(folder / "model")]
    assert CliRunner().invoke(app, arguments).exit_code == 0
    return folder


@pytest.fixture(scope="module")
def trained(work, root):
    data = str(work / "texts.spacy")
    overrides = {"paths.train": data, "paths.dev": data, "training.max_epochs": -1}
    train(root / "pipelines/fast.cfg", work / "out", overrides=overrides)
    return work / "out/model-best"


def test_initialize_gives_the_model_of_the_cli(work, tmp_path):
    nlp = narrative_spacy.load()
    docs = DocBin().from_disk(work / "texts.spacy").get_docs(nlp.vocab)
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in docs]
    nlp.initialize(lambda: examples)
    nlp.get_pipe("script_model").to_disk(tmp_path)
    assert files(tmp_path) == files(work / "model")
    assert knows_its_documents(tmp_path, work)
    assert ("pay", "nsubj") in top(nlp)
    assert not examples[0].reference.has_annotation("DEP")


def test_spacy_train_gives_the_model_of_the_cli(work, trained):
    assert files(trained / "script_model") == files(work / "model")
    assert knows_its_documents(trained / "script_model", work)


def test_spacy_evaluate_reports_cloze_scores_on_new_texts(work, trained):
    known = evaluate(str(trained), work / "texts.spacy", per_component=True)["script_model"]
    assert set(known.values()) == {None}
    DocBin(docs=spacy.blank("en").pipe([TEXT + " She paid and left."])).to_disk(work / "new.spacy")
    scores = evaluate(str(trained), work / "new.spacy", per_component=True)["script_model"]
    assert 0 < scores["cloze_mrr"] < scores["cloze_recall@50"] <= 1
    assert scores["cloze_average_rank"] > 1


@pytest.mark.parametrize("config", ["fast", pytest.param("trf_coreferee", marks=pytest.mark.trf)])
def test_a_package_under_another_name_needs_no_import(config, root, tmp_path, request):
    assemble = ["assemble", root / f"pipelines/{config}.cfg", tmp_path / "saved"]
    subprocess.run([sys.executable, "-m", "spacy", *assemble], check=True)
    (tmp_path / "packages").mkdir()
    package(
        tmp_path / "saved", tmp_path / "packages", name="mine", version="2.0.0", create_sdist=False
    )
    code = (
        f"import en_mine; print(en_mine.load()({TEXT!r})._.cloze_predictions[0].candidates[0].verb)"
    )
    source = tmp_path / "packages/en_mine-2.0.0"
    (source / "en_mine/meta.json").write_bytes((source / "meta.json").read_bytes())
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=source, text=True)
    nlp = request.getfixturevalue("nlp" if config == "fast" else "trf_nlp")
    assert printed.strip() == top(nlp)[0][0]
