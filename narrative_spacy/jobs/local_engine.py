"""The engine that runs jobs in processes on this machine."""

import os
import signal
import threading
import warnings
from collections import Counter, deque
from collections.abc import Callable, Generator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import loky
import psutil

from narrative_spacy.corpus.shard_folder import ShardFolder
from narrative_spacy.errors import NarrativeError
from narrative_spacy.jobs.plan import SMALLEST_JOB, Job
from narrative_spacy.jobs.worker import (
    CANNOT_LOAD,
    DEATHS_WHILE_LOADING,
    ONE_THREAD,
    CrashLog,
    Pipeline,
    Worker,
)

_CONTAINER_LIMITS = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"]
_PARENT_CHECK_SECONDS = 0.5
_worker: Worker
"""Set in each worker process by `_start`."""


@dataclass(frozen=True)
class LocalEngine:
    workers: int | None = None
    """By default one for each core, as far as memory allows."""

    def run(
        self, pipeline: Pipeline, jobs: list[Job], folder: ShardFolder
    ) -> Generator[tuple[Job, bytes], None, None]:
        if len(jobs) == 1 and jobs[0].number == 0 and jobs[0].characters <= SMALLEST_JOB:
            # Starting a process would take longer than parsing so little.
            yield jobs[0], Worker(pipeline.load)(folder.job(0), 0)
            return
        workers = min(self.workers or default_workers(pipeline, jobs), len(jobs))
        with warnings.catch_warnings():
            # loky warns when it replaces a worker whose memory has grown, as with a long novel.
            warnings.filterwarnings("ignore", "A worker stopped while some jobs", UserWarning)
            yield from _run_in_processes(pipeline, deque(jobs), folder, workers)


def default_workers(pipeline: Pipeline, jobs: list[Job]) -> int:
    """Return how many workers can hold the largest jobs in memory at once, at most one per core."""
    limits = [Path(path).read_text().strip() for path in _CONTAINER_LIMITS if os.path.exists(path)]
    free = min([psutil.virtual_memory().available, *map(int, filter(str.isdigit, limits))])
    workers = 0
    for size in sorted((job.characters for job in jobs), reverse=True)[: loky.cpu_count()]:
        free -= pipeline.memory_for(size)
        workers += free > 0
    return max(workers, 1)


def _run_in_processes(
    pipeline: Pipeline, queue: deque[Job], folder: ShardFolder, workers: int
) -> Generator[tuple[Job, bytes], None, None]:
    """Yield each job with its shard. A worker that dies is replaced, and its job is run again.

    Each worker has a pool of its own, because one death fails all the jobs of a pool.
    """
    pools = [_new_pool(pipeline) for _ in range(workers)]
    idle = list(range(workers))
    running: dict[Future[bytes], tuple[int, Job]] = {}
    deaths: Counter[Job] = Counter()
    try:
        while queue or running:
            while queue and idle:
                slot, job = idle.pop(), queue.popleft()
                running[_submit(pools[slot], job, folder)] = slot, job
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                slot, job = running.pop(future)
                idle.append(slot)
                if not isinstance(future.exception(), loky.BrokenProcessPool):
                    yield job, future.result()
                    continue
                deaths[job] += 1
                if deaths[job] >= CrashLog(folder.job(job.number)).attempts + DEATHS_WHILE_LOADING:
                    raise NarrativeError(CANNOT_LOAD)
                pools[slot].shutdown(kill_workers=True)
                pools[slot] = _new_pool(pipeline)
                queue.appendleft(job)
    finally:
        for pool in pools:
            pool.shutdown(kill_workers=True)


def _new_pool(pipeline: Pipeline) -> Any:
    return loky.ProcessPoolExecutor(
        1, initializer=_start, initargs=(pipeline.load, os.getpid()), env=ONE_THREAD
    )


def _submit(pool: Any, job: Job, folder: ShardFolder) -> "Future[bytes]":
    try:
        return pool.submit(_work, folder.job(job.number), job.first_document)
    except loky.BrokenProcessPool as error:  # the worker died while it was idle
        future: Future[bytes] = Future()
        future.set_exception(error)
        return future


def _start(load: Callable[[], Any], parent: int) -> None:
    """Set up a new worker process."""
    global _worker
    _worker = Worker(load, owns_process=True)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    threading.Thread(target=_exit_with_parent, args=[parent], daemon=True).start()


def _exit_with_parent(parent: int) -> None:
    """Exit once the parent process is gone, since a killed parent cannot stop its workers."""
    while psutil.Process().ppid() == parent:
        threading.Event().wait(_PARENT_CHECK_SECONDS)
    os._exit(1)


def _work(job: Path, first_document: int) -> bytes:
    return _worker(job, first_document)
