import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import cache
from itertools import product
from pathlib import Path

import psutil
import pyarrow.parquet as pq
import pytest

import narrative_spacy
from narrative_spacy import defaults
from narrative_spacy.jobs.identity import pipeline_identity
from narrative_spacy.jobs.run import run_extraction
from narrative_spacy.jobs.worker import Pipeline, Worker
from narrative_spacy.texts.documents import ReadOptions


class InProcess:
    """An engine without workers, which notes the jobs that it is given."""

    def __init__(self):
        self.jobs = []

    def run(self, pipeline, jobs, folder):
        worker = Worker(pipeline.load)
        for job in jobs:
            self.jobs.append(job.number)
            yield job, worker(folder.job(job.number), job.first_document)


@pytest.fixture
def engine():
    return InProcess()


@pytest.fixture(scope="session")
def pipeline():
    load = cache(lambda: narrative_spacy.load(model=None))
    return Pipeline(load, pipeline_identity(defaults.PARSER, "builtin"))


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """Thirty stories, padded so that they make six jobs. The last is in the smallest job."""
    names = ["Nina", "Anna", "Maria", "Clara", "Julia", "Laura"]
    texts = [
        f"{name} went to a restaurant. She ordered {dish} and ate it."
        for name, dish in product(names, ["soup", "rice", "fish", "bread", "cake"])
    ]
    path = tmp_path_factory.mktemp("corpus") / "stories.jsonl"
    records = [{"id": n, "text": text + " " * (3800 - 9 * n)} for n, text in enumerate(texts)]
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.fixture(scope="session")
def contents():
    """Everything that a finished folder says."""

    def contents(folder):
        assert not (folder / "_pending").exists()
        books = {path.name: path.read_text() for path in folder.glob("_*")}
        return books | {path.name: pq.read_table(path) for path in folder.glob("*.parquet")}

    return contents


@pytest.fixture(scope="session")
def unbroken(corpus, pipeline, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    run_extraction([corpus], folder, pipeline, InProcess(), ReadOptions())
    return folder


class Processes:
    """Starts processes, and at the end stops them and their descendants, and nothing else."""

    def __init__(self):
        self.started = []
        self.seen = []

    def start(self, *command, env=None):
        process = psutil.Popen(
            list(map(str, command)),
            env=os.environ | {name: str(value) for name, value in (env or {}).items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            # A shell that runs the tests in the background has them ignore Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.started.append(process)
        return process

    def extract(self, *arguments, env=None):
        script = Path(__file__).with_name("sabotage.py")
        return self.start(sys.executable, script, "extract", *arguments, env=env)

    def descendants(self, process):
        """They are remembered, since they may outlive `process`."""
        found = []
        with suppress(psutil.NoSuchProcess):
            found = process.children(recursive=True)
        self.seen += found
        return found

    @staticmethod
    def kill(*members):
        for member in members:
            with suppress(psutil.NoSuchProcess):
                member.kill()

    @staticmethod
    def finish(process, status=0):
        output = process.communicate(timeout=300)[0]
        assert process.returncode == status, output
        return output

    @staticmethod
    def until(condition, process=None):
        deadline = time.monotonic() + 300
        while not condition():
            assert process is None or process.poll() is None, process.stdout.read()
            assert time.monotonic() < deadline
            time.sleep(0.05)

    @staticmethod
    def have_ended(members):
        for member in members:
            with suppress(psutil.NoSuchProcess):
                if member.status() != psutil.STATUS_ZOMBIE:
                    return False
        return True


@pytest.fixture
def processes():
    processes = Processes()
    yield processes
    for process in processes.started:
        processes.descendants(process)
    processes.kill(*processes.started, *processes.seen)
    for process in processes.started:
        process.stdout.close()
        process.wait()
