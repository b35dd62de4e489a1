"""The engine that runs jobs on Ray Data, in the user's cluster or in a private one.

Ray has no public setting to turn off some services that contact other hosts, so a private instance
patches private names, and the `ray` extra pins Ray's minor version. The patches end with the run.
"""

import logging
import os
import socket
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

import pyarrow as pa

from narrative_spacy.corpus.shard_folder import ShardFolder
from narrative_spacy.errors import NarrativeError
from narrative_spacy.jobs.local_engine import default_workers
from narrative_spacy.jobs.plan import Job
from narrative_spacy.jobs.worker import Pipeline, Worker

_RESULT = pa.schema({"number": pa.int64(), "shard": pa.binary(), "error": pa.string()})
_OBJECT_STORE_BYTES = 256 << 20
_CONNECT_SECONDS = 10

# With usage reports on, Ray Data would also query the local Prometheus port.
_NO_REPORTS = {"RAY_USAGE_STATS_ENABLED": "0"}
# In spite of its name this works on Linux too. Ray then binds to loopback, and does not look up
# the route to a public DNS server to learn its own address.
_LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


@dataclass(frozen=True)
class RayEngine:
    workers: int | None = None
    """By default one for each of the cluster's GPUs if `gpu`, else for each core within memory."""
    gpu: bool = False
    address: str | None = None
    """The cluster to join. By default a private one runs on this machine."""

    def __post_init__(self) -> None:
        check_installed()

    def run(
        self, pipeline: Pipeline, jobs: list[Job], folder: ShardFolder
    ) -> Generator[tuple[Job, bytes], None, None]:
        missing = {job.number: job for job in jobs}
        with ray_session(self.address, self.workers or default_workers(pipeline, jobs)):
            results = self._dataset(pipeline, jobs, ShardFolder(folder.path.resolve()))
            for batch in results.iter_batches(
                batch_size=None, batch_format="pyarrow", prefetch_batches=0
            ):
                for row in batch.to_pylist():
                    if row["number"] not in missing:  # a repeated job can give two results
                        continue
                    if row["error"]:
                        raise NarrativeError(row["error"])
                    yield missing.pop(row["number"]), row["shard"]

    def _dataset(self, pipeline: Pipeline, jobs: list[Job], folder: ShardFolder) -> Any:
        """Return a lazy dataset with one row of _RESULT for each job."""
        import ray.data

        logging.getLogger("ray.data").setLevel(logging.ERROR)
        rows = [
            {"number": job.number, "job": str(folder.job(job.number)), "first": job.first_document}
            for job in jobs
        ]
        memory, capacity = self._capacity(pipeline, jobs)
        workers = min(capacity, self.workers or len(jobs), len(jobs))
        dataset = ray.data.from_items(rows, override_num_blocks=len(rows))
        dataset.context.enable_progress_bars = False
        dataset.context.op_resource_reservation_enabled = False  # there is one operator
        return dataset.map_batches(
            _Actor,
            fn_constructor_args=[pipeline.load],
            batch_size=1,
            batch_format="pyarrow",
            # Ray Data restarts a dead actor and repeats its jobs. `CrashLog` limits the repeats.
            compute=ray.data.ActorPoolStrategy(
                min_size=1, max_size=workers, initial_size=workers, max_tasks_in_flight_per_actor=2
            ),
            num_cpus=1,
            memory=memory,
            num_gpus=int(self.gpu),
        )

    def _capacity(self, pipeline: Pipeline, jobs: list[Job]) -> tuple[int, int]:
        """Return the bytes that each worker asks for, and how many workers the cluster holds."""
        import ray

        needs = {"CPU": 1, "GPU": 1} if self.gpu else {"CPU": 1}
        alive = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        nodes = [node for node in alive if _workers_on(node, needs)]
        sizes = [node.get("memory", 0) for node in nodes]
        memory = pipeline.memory_for(max(job.characters for job in jobs))
        # A job that is too large for every node still gets a try on the largest.
        memory = min(memory, max([pipeline.memory, *sizes]))
        if self.workers:  # ask for less memory, if that lets the user's number of workers start
            for node, size in zip(nodes, sizes, strict=True):
                memory = min(memory, size // min(self.workers, _workers_on(node, needs)))
        needs["memory"] = max(int(memory), 1)
        fits = sum(_workers_on(node, needs) for node in nodes)
        if not fits:
            wanted = "a GPU, a core" if self.gpu else "a core"
            raise NarrativeError(
                f"no Ray node has {wanted} and {pipeline.memory >> 30} GB to spare"
            )
        return needs["memory"], fits


def _workers_on(node: dict[str, float], needs: dict[str, int]) -> int:
    """Return how many workers with these needs fit into a node's resources."""
    return int(min(node.get(kind, 0) // need for kind, need in needs.items()))


class _Actor:
    """A `Worker` as Ray Data calls it, with a table of jobs."""

    def __init__(self, load: Callable[[], Any]) -> None:
        self._worker = Worker(load, owns_process=True)

    def __call__(self, batch: pa.Table) -> pa.Table:
        return pa.Table.from_pylist([self._result(**row) for row in batch.to_pylist()], _RESULT)

    def _result(self, number: int, job: str, first: int) -> dict[str, Any]:
        """Return a row of _RESULT. Errors are returned, since Ray adds pages to a raised one."""
        try:
            if not Path(job).exists():
                raise NarrativeError(f"{job}: a Ray node cannot see this; use shared storage")
            return {"number": number, "shard": self._worker(Path(job), first)}
        except (NarrativeError, OSError) as error:
            return {"number": number, "error": str(error)}


def check_installed() -> None:
    if find_spec("ray") is None:
        raise NarrativeError(
            "the ray engine needs Ray: run `make setup-ray`, or install the extra [ray]"
        )


@contextmanager
def ray_session(address: str | None, cpus: int) -> Iterator[None]:
    """Connect to Ray for the block, unless the caller has already made a connection."""
    quiet = {"RAY_BACKEND_LOG_LEVEL": os.environ.get("RAY_BACKEND_LOG_LEVEL", "fatal")}
    with patch.dict(os.environ, _NO_REPORTS | quiet), ExitStack() as stack:
        import ray  # before _LOOPBACK is set, which Ray reads once and would keep for good

        if not ray.is_initialized():
            if not address:
                stack.enter_context(patch.dict(os.environ, _LOOPBACK))
                stack.enter_context(patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False))
            stack.callback(ray.shutdown)
            if address:
                _join(address)
            else:
                _start_private(cpus)
        yield


def _start_private(cpus: int) -> None:
    """Start a Ray instance on this machine that contacts no other host."""
    import ray

    # Even with the dashboard and usage reports off, the API server asks the metadata services of
    # three clouds where it runs. No setting stops that, and nothing here needs the server.
    with patch("ray._private.node.Node.start_api_server"):
        ray.init(
            "local",
            num_cpus=cpus,
            resources={"TPU": 0},  # or Ray asks Google's metadata service about any that it finds
            object_store_memory=_OBJECT_STORE_BYTES,
            include_dashboard=False,
            log_to_driver=False,
            logging_level=logging.ERROR,
            _system_config={"enable_metrics_collection": False},
        )


def _join(address: str) -> None:
    import ray

    if "://" in address:
        raise NarrativeError(f"{address}: give the head's HOST:PORT, and run on one of the nodes")
    try:
        if address != "auto":  # Ray itself would keep trying for many minutes
            head = urlsplit(f"//{address}")
            if head.port is None:
                raise ValueError("expected HOST:PORT or auto")
            socket.create_connection((head.hostname, head.port), timeout=_CONNECT_SECONDS).close()
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, ValueError, RuntimeError) as error:
        cause = " ".join(str(error).split())
        raise NarrativeError(f"{address}: cannot join a Ray cluster there: {cause}") from error
