import json
import secrets
import socket
import sys
import tempfile
from ipaddress import ip_address
from pathlib import Path

import psutil
import pytest

pytestmark = pytest.mark.ray
RAY = Path(__file__).with_name("ray_on_loopback.py")


@pytest.fixture
def home():
    """Ray's home and temporary folder. The paths of its sockets must be short."""
    with tempfile.TemporaryDirectory(prefix="ray-", ignore_cleanup_errors=True) as path:
        yield {"HOME": path, "RAY_TMPDIR": path}


@pytest.fixture
def loopback(home):
    """The environment of a cluster that talks to nothing but itself."""
    # Ray asks the clouds' metadata services where it runs, unless this file is there to say.
    Path(home["HOME"], "ray_bootstrap_config.yaml").write_text("{}")
    return home | {
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": 0,
        "RAY_USAGE_STATS_ENABLED": 0,
        "RAY_USAGE_STATS_REPORT_URL": "",  # or `ray start` reports that reports are off
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(),
        "PYTHONUNBUFFERED": 1,
    }


def start_node(processes, env, *options):
    node = processes.start(
        *[sys.executable, RAY, "start", "--block", "--disable-usage-stats"],
        *["--node-ip-address=127.0.0.1", "--num-cpus=1", f"--object-store-memory={100 << 20}"],
        *["--min-worker-port=0", "--max-worker-port=0", "--dashboard-agent-listen-port=0"],
        *['--resources={"TPU": 0}', *options],
        env=env,
    )
    output = ""
    while "Ray runtime started" not in output:
        line = node.stdout.readline()
        assert line, output
        output += line
    return node


def test_a_cluster_survives_the_loss_of_a_node(
    loopback, processes, corpus, unbroken, contents, tmp_path
):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address, out = f"127.0.0.1:{port}", tmp_path / "out"
    second_hangs = tmp_path / "second"
    config = {
        "enable_metrics_collection": False,
        "health_check_initial_delay_ms": 0,
        "health_check_period_ms": 500,
    }
    start_node(
        processes,
        loopback | {"AWAIT": second_hangs, "GPU_LOG": tmp_path / "gpu"},
        *["--head", f"--port={port}", "--include-dashboard=false", "--no-monitor", "--num-gpus=1"],
        *["--dashboard-port=0", f"--system-config={json.dumps(config)}"],
    )
    hang = {"HANG_ON": "restaurant", "MARK": second_hangs}
    second = start_node(processes, loopback | hang, f"--address={address}")
    command = [corpus, "-o", out, "--engine", "ray", "--address", address]

    run = processes.extract(*command, env=loopback)
    processes.until(second_hangs.exists, run)
    processes.kill(second, *processes.descendants(second))  # in the middle of a job
    processes.finish(run)
    assert contents(out) == contents(unbroken)

    (out / "chains-000003.parquet").unlink()
    output = processes.finish(processes.extract(*command, "--gpu", env=loopback))
    assert "resuming: 1 of 6" in output
    assert (tmp_path / "gpu").read_text() == "0"
    assert contents(out) == contents(unbroken)


def test_a_private_instance_stays_on_loopback_and_a_killed_run_resumes(
    home, processes, corpus, unbroken, contents, tmp_path
):
    out, mark = tmp_path / "out", tmp_path / "mark"
    command = [corpus, "-o", out, "--engine", "ray", "--workers", 1]
    run = processes.extract(*command, env=home | {"HANG_ON": "Clara", "MARK": mark})
    processes.until(lambda: mark.exists() and any(out.glob("*.parquet")), run)
    members = [run, *processes.descendants(run)]
    assert not any("dashboard.py" in " ".join(member.cmdline()) for member in members)
    ends = [end for member in members for link in member.net_connections() for end in link[3:5]]
    hosts = {ip_address(end.ip.removeprefix("::ffff:")) for end in ends if end}
    assert hosts
    assert all(host.is_loopback for host in hosts)
    servers = [member for member in members if member.name() in ("raylet", "gcs_server")]
    assert len(servers) == 2
    hanging = psutil.Process(int(mark.read_text()))
    run.kill()
    processes.until(lambda: processes.have_ended([*servers, hanging]))
    processes.kill(*members)  # Ray's agents take a minute to notice

    output = processes.finish(processes.extract(*command, env=home))
    assert "resuming" in output
    assert contents(out) == contents(unbroken)


def test_an_address_without_a_cluster_is_one_line(loopback, processes, corpus, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        command = [corpus, "-o", tmp_path, "--engine", "ray", "--address", address]
        output = processes.finish(processes.extract(*command, env=loopback), 1)
    assert output.startswith(f"error: {address}: cannot join a Ray cluster there")
    assert output.count("\n") == 1


def test_workers_ask_for_memory_and_dying_ones_end_the_run(home, processes, tmp_path):
    (tmp_path / "a.txt").write_text("Nina sang.")
    command = [tmp_path / "a.txt", "-o", tmp_path / "out", "--engine", "ray"]
    run = processes.extract(*command, env=home | {"DIE_LOADING": tmp_path / "log"})
    assert "error: workers die while loading the pipeline" in processes.finish(run, 1)
    assert [*map(float, (tmp_path / "log").read_text().split())] == [(1 << 30) + 5000] * 3


def test_the_loopback_setting_ends_with_the_run(home, processes):
    code = """
import os
from unittest.mock import patch
from narrative_spacy.jobs.ray_engine import ray_session

with patch("narrative_spacy.jobs.ray_engine._start_private"), ray_session(None, 1):
    from ray._private import ray_constants
    print(ray_constants.ENABLE_RAY_CLUSTER)
print(ray_constants.ENABLE_RAY_CLUSTER, "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER" in os.environ)
"""
    run = processes.start(sys.executable, "-c", code, env=home)
    assert processes.finish(run).split() == ["False", str(sys.platform == "linux"), "False"]
