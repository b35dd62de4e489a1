import gc
import json
import os
import signal
import sys
from types import SimpleNamespace

import pandas as pd
import pytest

from narrative_spacy import NarrativeError
from narrative_spacy.jobs.local_engine import LocalEngine, default_workers
from narrative_spacy.jobs.plan import Job
from narrative_spacy.jobs.run import run_extraction
from narrative_spacy.jobs.worker import Pipeline
from narrative_spacy.texts.documents import ReadOptions


def test_ctrl_c_a_kill_and_a_dead_worker_leave_no_trace(
    processes, corpus, unbroken, contents, tmp_path
):
    out, mark = tmp_path / "out", tmp_path / "mark"

    def hang_on(name, workers):
        mark.unlink(missing_ok=True)
        env = {"HANG_ON": name, "MARK": mark}
        run = processes.extract(corpus, "-o", out, "--workers", workers, env=env)
        processes.until(lambda: mark.exists() and mark.read_text(), run)
        return run, processes.descendants(run)

    run, workers = hang_on("Anna", 1)
    os.killpg(run.pid, signal.SIGINT)
    assert processes.finish(run, 130) == "stopped; the same command finishes what is missing\n"
    processes.until(lambda: processes.have_ended(workers))
    first = (out / "chains-000000.parquet").stat()

    run, workers = hang_on("Clara", 1)
    victim = int(mark.read_text())
    mark.unlink()
    os.kill(victim, signal.SIGKILL)
    processes.until(mark.exists, run)  # a new worker has taken up the same job
    workers = processes.descendants(run)
    run.kill()
    processes.until(lambda: processes.have_ended(workers))

    output = processes.finish(processes.extract(corpus, "-o", out, "--workers", 2))
    assert "resuming: 3 of 6 shards are missing" in output
    assert (out / "chains-000000.parquet").stat().st_mtime_ns == first.st_mtime_ns
    assert contents(out) == contents(unbroken)


def test_a_document_that_kills_its_worker_is_the_only_loss(processes, tmp_path):
    texts = ["Nina sang.", "CRASH", "Tom danced.", "Ida wept." + " " * 20_000]
    (tmp_path / "in.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    run = processes.extract(tmp_path / "in.jsonl", "-o", tmp_path / "out", "--workers", 1)
    assert "in.jsonl:2: the worker died on this document" in processes.finish(run, 3)
    assert list(pd.read_parquet(tmp_path / "out").verb) == ["sing", "dance", "weep"]


def test_a_pipeline_that_cannot_load_ends_the_run(corpus, tmp_path):
    pipeline = Pipeline(lambda: os._exit(1), {})
    with pytest.raises(NarrativeError, match="workers die while loading"):
        run_extraction([corpus], tmp_path, pipeline, LocalEngine(1), ReadOptions())


def test_a_small_run_leaves_the_users_garbage_collector_alone(pipeline, tmp_path):
    (tmp_path / "a.txt").write_text("Nina sang.")
    pipeline.load()
    gc.freeze()
    try:
        frozen = gc.get_freeze_count()
        run_extraction(
            [tmp_path / "a.txt"], tmp_path / "out", pipeline, LocalEngine(), ReadOptions()
        )
        assert frozen / 2 < gc.get_freeze_count() <= frozen  # some frozen objects may be freed
    finally:
        gc.unfreeze()


def test_a_finished_folder_needs_no_spacy(processes, corpus, unbroken):
    command = [sys.executable, "-X", "importtime", "-m", "narrative_spacy", "extract"]
    output = processes.finish(processes.start(*command, corpus, "-o", unbroken))
    assert "30 documents" in output
    assert "thinc" not in output


@pytest.mark.parametrize(
    ("free", "characters", "workers"), [(100, 1000, 8), (3.5, 1000, 3), (8, 10**7, 1), (0, 1000, 1)]
)
def test_workers_follow_cores_and_memory(monkeypatch, free, characters, workers):
    monkeypatch.setattr("loky.cpu_count", lambda: 8)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=free * 2**30))
    monkeypatch.setattr("narrative_spacy.jobs.local_engine._CONTAINER_LIMITS", [])
    jobs = [Job(number, number, 1, 1, characters) for number in range(20)]
    assert default_workers(Pipeline(print, {}), jobs) == workers
