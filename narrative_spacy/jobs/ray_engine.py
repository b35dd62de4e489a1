"""Run jobs on Ray Data, one pipeline an actor, in a cluster that is joined or private."""

import logging
import os
import socket
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from operator import floordiv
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

# Without it, Ray Data also asks whatever listens on Prometheus's port for counters.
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
                    job = missing.pop(row["number"], None)  # a repeated job can answer twice
                    if job and row["error"]:
                        raise NarrativeError(row["error"])
                    if job:
                        yield job, row["shard"]

    def _dataset(self, pipeline: Pipeline, jobs: list[Job], folder: ShardFolder) -> Any:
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
            # Ray Data restarts a dead actor and repeats its jobs. `CrashLog` puts an end to that.
            compute=ray.data.ActorPoolStrategy(
                min_size=1, max_size=workers, initial_size=workers, max_tasks_in_flight_per_actor=2
            ),
            num_cpus=1,
            memory=memory,
            num_gpus=int(self.gpu),
        )

    def _capacity(self, pipeline: Pipeline, jobs: list[Job]) -> tuple[int, int]:
        """The bytes that each worker asks for, and how many such workers the cluster holds."""
        import ray

        needs = {"CPU": 1} | ({"GPU": 1} if self.gpu else {})
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        nodes = [node for node in nodes if all(node.get(kind, 0) >= 1 for kind in needs)]
        sizes = [node.get("memory", 0) for node in nodes]
        memory = pipeline.memory_for(max(job.characters for job in jobs))
        memory = min(memory, max([pipeline.memory, *sizes]))
        if self.workers and nodes:  # the user's number stands, even where memory looks short
            places = [min(self.workers, *(node[kind] for kind in needs)) for node in nodes]
            memory = min(memory, *map(floordiv, sizes, places))
        needs["memory"] = max(int(memory), 1)
        fits = sum(min(node.get(kind, 0) // need for kind, need in needs.items()) for node in nodes)
        if not fits:
            wanted = "a GPU, a core" if self.gpu else "a core"
            raise NarrativeError(
                f"no Ray node has {wanted} and {pipeline.memory >> 30} GB to spare"
            )
        return needs["memory"], int(fits)


class _Actor:
    def __init__(self, load: Callable[[], Any]) -> None:
        self._worker = Worker(load)

    def __call__(self, batch: pa.Table) -> pa.Table:
        return pa.Table.from_pylist([self._result(**row) for row in batch.to_pylist()], _RESULT)

    def _result(self, number: int, job: str, first: int) -> dict[str, Any]:
        """Errors go back as data, since Ray would wrap them in pages of traceback."""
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
    """Be connected within the block. A connection that the caller has made is used as it is."""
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
    import ray

    # Even with the dashboard and usage reports off, the API server asks the metadata services of
    # three clouds where it runs. No setting stops that, and nothing here needs the server.
    with patch("ray._private.node.Node.start_api_server"):
        ray.init(
            "local",
            num_cpus=cpus,
            resources={"TPU": 0},  # or Ray asks Google's metadata service about any that it finds
            object_store_memory=256 << 20,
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
            socket.create_connection((head.hostname, head.port), timeout=10).close()
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, ValueError, RuntimeError) as error:
        cause = " ".join(str(error).split())
        raise NarrativeError(f"{address}: cannot join a Ray cluster there: {cause}") from error
