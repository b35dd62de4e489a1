import os
import subprocess

import pytest


@pytest.fixture
def make(root, tmp_path):
    """Runs make with a command that only prints its arguments, and returns the printed lines."""

    def run(*arguments, cli="echo"):
        command = ["make", "-s", "-o", "setup", f"CLI={cli}", "OUT=~/out", *arguments]
        environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
        printed = subprocess.check_output(command, cwd=root, env=environment, text=True)
        return printed.replace(str(tmp_path), "HOME").splitlines()

    return run


def test_paths_reach_the_command_whole(make, tmp_path):
    (tmp_path / "Ida's tales/chains").mkdir(parents=True)
    printed = make("split", "OUT=~/Ida's tales", cli="printf '%s\\n'")
    assert printed == ["split", "HOME/Ida's tales/chains", "-o", "HOME/Ida's tales/split"]


def test_a_step_first_makes_only_what_is_missing(make, tmp_path):
    def steps():
        return [line.split()[0] for line in make("evaluate")]

    assert steps() == ["extract", "split", "train", "evaluate"]
    (tmp_path / "out/chains").mkdir(parents=True)
    assert steps() == ["split", "train", "evaluate"]
    (tmp_path / "out/model").mkdir()
    assert steps() == ["evaluate"]


def test_naming_a_protocol_trains_a_model_under_it(make, tmp_path):
    for folder in ("chains", "model"):
        (tmp_path / "out" / folder).mkdir(parents=True)
    assert make("evaluate", "PROTOCOL=all")[1:] == [
        "train HOME/out/split/train -o HOME/out/model --protocol all",
        "evaluate HOME/out/model HOME/out/split/test",
    ]


def test_tables_are_exported_one_by_one(make):
    assert "export HOME/out/chains --table characters -o HOME/out/characters.csv" in make("tables")
