import os
import subprocess


def test_paths_reach_the_command_whole(root, tmp_path):
    arguments = ["-s", "-o", "setup", "split", "CLI=printf '%s\\n'", "OUT=~/Ida's tales"]
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    printed = subprocess.check_output(["make", *arguments], cwd=root, env=environment, text=True)
    out = tmp_path / "Ida's tales"
    assert printed.splitlines() == ["split", f"{out}/chains", "-o", f"{out}/split"]


def test_naming_a_protocol_trains_a_model_under_it(root):
    def steps(*variables):
        command = ["make", "-s", "-o", "setup", "evaluate", "CLI=echo", *variables]
        environment = {"PATH": os.environ["PATH"]}
        return subprocess.check_output(command, cwd=root, env=environment, text=True).splitlines()

    assert steps() == ["evaluate data/model data/split/test"]
    assert steps("PROTOCOL=all")[1:] == [
        "train data/split/train -o data/model --protocol all",
        "evaluate data/model data/split/test",
    ]


def test_tables_are_exported_one_by_one(root):
    command = ["make", "-s", "-o", "setup", "tables", "CLI=echo"]
    printed = subprocess.check_output(
        command, cwd=root, env={"PATH": os.environ["PATH"]}, text=True
    )
    assert printed.splitlines()[1] == "export data/chains --table characters -o data/characters.csv"
