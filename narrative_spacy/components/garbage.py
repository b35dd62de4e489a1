"""Keep a component's short-lived objects out of the garbage collector's old generation."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Objects that outlive a few young collections bring on full ones, which walk all of spaCy's
    tables and would take a twelfth of the pipeline's time. It works as a decorator too.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
