import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from narrative_spacy import ScriptModel
from narrative_spacy.cli.app import app

OWN_RANKER = """
import numpy as np
from narrative_spacy.rankers.base import Ranker
from narrative_spacy.rankers.registry import rankers

@rankers.register("enders")
class Enders(Ranker):
    @classmethod
    def fit(cls, statistics, settings):
        chains = statistics.chains
        last = chains.events[chains.offsets[1:] - 1]
        return {"ends": np.bincount(last, minlength=len(statistics.vocabulary))}

    def score(self, queries):
        return np.tile(self.arrays["ends"], (len(queries), 1))
"""


def run(command):
    result = CliRunner().invoke(app, command.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(autouse=True)
def chains(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    story = "<DOCNAME>{0}\norder->nsubj eat->nsubj pay->nsubj\nv{0}->dobj\n"
    (tmp_path / "chains.txt").write_text("".join(map(story.format, range(20))))


def test_split_train_evaluate_rules_export():
    assert "test: 2 documents" in run("split chains.txt -o parts")
    run("train parts/train -o model --ranker bigram --ranker arm --skip 1 --prior none")
    model = ScriptModel.load("model")
    assert model.rankers == ["unigram", "bigram", "arm"]
    assert (model.settings.skip, model.settings.prior) == (1, "none")

    summary = json.loads(run("evaluate model parts/test --ranker arm --recall 1 --json"))
    assert (summary["tests"], summary["vocabulary"]) == (6, 3)
    assert list(summary["rankers"]) == ["unigram", "arm"]
    assert summary["rankers"]["unigram"]["average_rank"] == 2
    assert summary["rankers"]["arm"]["recall@1"] == 1
    assert "mrr by length" in run("evaluate model parts/test --by-length --binary")

    assert "eat/nsubj + order/nsubj -> pay/nsubj  16" in run("rules model --then pay")
    assert len(json.loads(run("rules model --size 1 --top 0 --json"))) == 6
    assert run("export parts/dev parts/test -o out.txt.gz") == "out.txt.gz: 16 events\n"


def test_an_outside_ranker_trains_and_is_evaluated_without_spacy(tmp_path):
    (tmp_path / "mine.py").write_text(OWN_RANKER)
    run("train chains.txt -o model --ranker enders --ranker bigram --code mine.py")
    command = "-X importtime -m narrative_spacy evaluate model chains.txt --code mine.py --json"
    command += " --include-training"
    done = subprocess.run([sys.executable, *command.split()], capture_output=True, text=True)
    scores = json.loads(done.stdout)["rankers"]
    assert list(scores) == ["unigram", "bigram", "enders"]
    assert scores["enders"]["mrr"] == pytest.approx((1 + 2 / 2.5) / 3)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "numba" in imported
    assert "spacy" not in imported


def test_training_documents_are_left_out_and_an_outside_system_is_compared(tmp_path):
    run("split chains.txt -o parts --test 0.5")
    run("train parts/train -o model --ranker bigram")
    printed = run("evaluate model chains.txt --write-tests tests.jsonl")
    assert "tests: 36, documents: 12," in printed and "training documents left out: 8" in printed
    assert "bigram - unigram" in printed
    tests = map(json.loads, (tmp_path / "tests.jsonl").read_text().splitlines())
    lines = [json.dumps({"id": test["id"], "ranking": [test["answer"]]}) for test in tests]
    (tmp_path / "llm.jsonl").write_text("\n".join(lines))
    summary = json.loads(run("evaluate model chains.txt --scores llm.jsonl --json"))
    lead = summary["differences"]["llm"]["unigram"]["mrr"]
    assert lead == pytest.approx({"value": 0.5, "low": 0.5, "high": 0.5})
    assert "+0.5000 to +0.5000" in run("evaluate model chains.txt --scores llm.jsonl")
