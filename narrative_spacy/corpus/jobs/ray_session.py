"""Join a Ray cluster, or start a private one that talks to nothing but itself."""

import logging
import os
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from unittest.mock import patch
from urllib.parse import urlsplit

from narrative_spacy.errors import NarrativeError

# Without it, Ray Data also asks whatever listens on Prometheus's port for counters.
_NO_REPORTS = {"RAY_USAGE_STATS_ENABLED": "0"}
# In spite of its name this works on Linux too. Ray then binds to loopback, and does not look up
# the route to a public DNS server to learn its own address.
_LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


def check_installed() -> None:
    if find_spec("ray") is None:
        raise NarrativeError(
            "the ray engine needs Ray: run `make setup-ray`, or install the extra [ray]"
        )


@contextmanager
def ray_session(address: str | None, cpus: int) -> Iterator[None]:
    """Be connected within the block. A connection that the caller has made is used as it is."""
    quiet = {"RAY_BACKEND_LOG_LEVEL": os.environ.get("RAY_BACKEND_LOG_LEVEL", "fatal")}
    environment = _NO_REPORTS | quiet | ({} if address else _LOOPBACK)
    with patch.dict(os.environ, environment), ExitStack() as stack:
        import ray

        if not ray.is_initialized():
            stack.callback(ray.shutdown)
            if address:
                _join(address)
            else:
                stack.enter_context(patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False))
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
