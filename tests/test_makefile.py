import os
import subprocess


def test_paths_reach_the_command_whole(root, tmp_path):
    arguments = ["-s", "-o", "setup", "split", "CLI=printf '%s\\n'", "OUT=~/Ida's tales"]
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    printed = subprocess.check_output(["make", *arguments], cwd=root, env=environment, text=True)
    out = tmp_path / "Ida's tales"
    assert printed.splitlines() == ["split", f"{out}/chains", "-o", f"{out}/split"]
