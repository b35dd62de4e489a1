import json
import random
import shutil
from importlib.metadata import version

import pytest
from typer.testing import CliRunner

from narrative_spacy import NarrativeError, ScriptModel
from narrative_spacy.cli.app import app
from narrative_spacy.corpus.chain_files import read_chains
from narrative_spacy.corpus.chain_split import split_chains
from narrative_spacy.corpus.chains import Chains
from narrative_spacy.evaluation.cloze import cloze_tests, evaluate
from narrative_spacy.model import pairs
from narrative_spacy.reproduce import belyy, jans
from narrative_spacy.reproduce.parts import HeldOut, Parts
from narrative_spacy.reproduce.report import write_report
from narrative_spacy.reproduce.tables import markdown

COUNTS = ["jans", "belyy"]


def write_chains(path, documents, seed, *, longest=12):
    """Each chain walks forward through 150 events, so neighbours predict each other."""
    rng, lines = random.Random(seed), []
    for number in range(documents):
        lines.append(f"<DOCNAME>{seed}-{number}")
        for _ in range(3):
            start, length = rng.randrange(150), rng.randint(2, longest)
            steps = sorted(rng.sample(range(length + 2), length))
            lines.append(" ".join(f"v{(start + step) % 150}->nsubj" for step in steps))
    path.write_text("\n".join(lines) + "\n")
    return path


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, sizes = tmp_path_factory.mktemp("chains"), {"train": 150, "dev": 20, "test": 40}
    return {name: write_chains(folder / f"{name}.txt", n, name) for name, n in sizes.items()}


def run(files, output, **options):
    options = {"dev": files["dev"], "test": files["test"], "only": COUNTS} | options
    return write_report(files["train"], output, **options)[0]


@pytest.fixture(scope="module")
def report(files, tmp_path_factory):
    return run(files, tmp_path_factory.mktemp("report"), only=[*COUNTS, "learned"])


def test_each_combination_equals_a_model_trained_alone(files, report):
    rows, chosen = report["jans"]["combinations"], report["jans"]["smoothing"]["chosen"]
    assert len({(row["selection"], row["skip"], row["ranker"]) for row in rows}) == 27
    train, test = read_chains(files["train"]), read_chains(files["test"])
    for row in rows:
        ranker, settings = row["ranker"], {key: row[key] for key in ("selection", "skip")}
        settings |= jans.SMOOTHINGS[chosen[ranker]]
        model = ScriptModel.train(train, rankers=[ranker], **settings)
        expected = evaluate(model, test).metrics(ranker)
        for metric in ("recall@50", "mrr", "average_rank"):
            assert row[metric]["value"] == pytest.approx(expected[metric])
            assert row[metric]["low"] <= row[metric]["value"] <= row[metric]["high"]


def test_table_3_tests_each_longest_chain(files, report):
    model = ScriptModel.train(read_chains(files["train"]), rankers=["arm"], **belyy.SETTINGS)
    results = evaluate(model, cloze_tests(model, read_chains(files["test"]), selection="longest"))
    expected, found = {**results.by_length(), "all": results}, report["belyy"]["by_length"]
    assert list(found) == list(expected)
    for length, part in expected.items():
        assert found[length]["tests"] == len(part)
        mrr = found[length]["rankers"]["ARM"]["mrr"]["value"]
        assert mrr == pytest.approx(part.metrics("arm")["mrr"])


def test_verdicts_follow_the_chains(report):
    verdicts = {f["claim"]: f["verdict"] for name in COUNTS for f in report[name]["findings"]}
    assert verdicts["Jans et al.'s best model beats the unigram"] == "holds"
    assert verdicts["ARM with binary rules is unordered PMI (Table 2)"] == "holds"
    assert verdicts["Long chains train best (Table 2)"] != "holds"
    assert all("learned" in report[name]["rankers"] for name in COUNTS)


def test_nothing_is_chosen_on_the_test_set_and_counts_are_reused(
    files, report, tmp_path, monkeypatch
):
    calls, count = [], pairs.count_pairs
    monkeypatch.setattr(pairs, "count_pairs", lambda *a, **k: calls.append(k) or count(*a, **k))
    other = run(files, tmp_path, test=write_chains(tmp_path / "t.txt", 3, 7), only=["jans"])
    assert other["jans"]["smoothing"] == report["jans"]["smoothing"]
    assert {finding["verdict"] for finding in other["jans"]["findings"]} == {"too little data"}
    assert len(calls) == 9 + 1  # the grid's tables, and one to choose the smoothing


def test_surface_forms_are_compared_with_lemmas(files):
    def inflected(name):
        draw, chains = random.Random(name).randrange, read_chains(files[name]).to_lists()
        return Chains.from_lists([[(v, dep, f"{v}-{draw(3)}") for v, dep in c] for c in chains])

    held_out = [HeldOut(inflected(name), sample=300, seed=0) for name in ("dev", "test")]
    study = jans.run(Parts(inflected("train"), *held_out), learned=False)
    assert (study["events"], study["tests"]) == ("surface forms", 300)
    assert study["combinations"][0]["vocabulary"] > 400
    lemmas, forms = study["bigram_on_lemmas"], study["rankers"]["bigram"]
    assert lemmas["mrr"]["low"] > forms["mrr"]["high"]


def test_the_command_splits_and_a_second_run_skips(tmp_path):
    chains = write_chains(tmp_path / "chains.txt", 50, 0, longest=4)
    command = ["grid", str(chains), "-o", str(tmp_path), "--only", "jans", "--only", "belyy"]
    first, second = (CliRunner().invoke(app, command, catch_exceptions=False) for _ in range(2))
    assert "Wrote" in first.stderr and "Up to date" in second.stderr
    assert first.stdout == second.stdout and "| ARM, posterior " in first.stdout
    assert "Not run: no training chain is left" in first.stdout
    sizes = json.loads((tmp_path / "report.json").read_text())["corpus"]
    assert [part["documents"] for part in sizes.values()] == [40, 5, 5]
    write_chains(chains, 50, 1, longest=4)
    assert write_report(chains, tmp_path, only=COUNTS)[1]


def test_refusals(files, tmp_path):
    with pytest.raises(NarrativeError, match="in both the train and the test chains"):
        run(files, tmp_path, test=files["train"])
    with pytest.raises(NarrativeError, match="only must name jans or belyy"):
        run(files, tmp_path, only=["learned"])
    with pytest.raises(NarrativeError, match="is a file"):
        run(files, files["dev"])
    assert not list(tmp_path.iterdir())


def test_the_report_can_be_cited(files, report, tmp_path):
    chains = tmp_path / "lang/chains"
    split_chains(files["train"], tmp_path / "parts", dev=0, test=0)
    shutil.copytree(tmp_path / "parts/train", chains)
    settings = {"parser": "en_core_web_md-3.8.0", "coref": "builtin", "spacy": "3.8.7"}
    manifest = {"settings": settings | {"narrative-spacy": "0.1.0"}}
    (chains / "_extraction.json").write_text(json.dumps(manifest))
    (chains / "_summary.json").write_text('{"shards": 1}')
    cited, _ = write_report(chains, tmp_path, only=["jans"], seed=7)
    for text in (markdown(cited), (tmp_path / "report.html").read_text()):
        assert "Corpus: lang/chains. Documents: train 120" in text
        assert "Pipeline: en_core_web_md-3.8.0 with the builtin resolver, under spaCy 3.8.7" in text
        assert f"Run by narrative-spacy {version('narrative-spacy')} (code " in text
        assert "with seed 7." in text
    assert "**Holds** on lang/chains: Jans et al.'s best model beats the unigram" in markdown(cited)
    assert not any("Reuters" in finding["claim"] for finding in cited["jans"]["findings"])
    assert "Pipeline: not recorded." in markdown(report)


def test_training_documents_among_the_test_chains_are_left_out(files, report, tmp_path):
    both = tmp_path / "both.txt"
    both.write_text(files["train"].read_text() + files["test"].read_text())
    mixed = run(files, tmp_path, test=both, only=["jans"])
    assert mixed["jans"]["combinations"] == report["jans"]["combinations"]
    assert "without 150 that repeat training documents" in markdown(mixed)
    with pytest.raises(NarrativeError, match="every document is in the training chains too"):
        run(files, tmp_path, test=shutil.copy(files["train"], both))
