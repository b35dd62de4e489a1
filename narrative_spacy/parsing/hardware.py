"""Run a pipeline's networks in the quickest way that this machine has."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import Any

from spacy.language import Language
from thinc.api import Model, NumpyOps, use_ops
from thinc.compat import has_cupy_gpu
from threadpoolctl import ThreadpoolController

from narrative_spacy.errors import NarrativeError

PRECISIONS = ("auto", "float32", "bfloat16")


class Hardware:
    """Where and how a pipeline runs. With `gpu=None` a transformer takes a GPU if there is one."""

    def __init__(self, *, transformer: bool, precision: str, gpu: bool | None) -> None:
        if precision not in PRECISIONS:
            raise NarrativeError(f"precision must be one of {PRECISIONS}, not {precision!r}")
        if gpu and not has_cupy_gpu:
            raise NarrativeError("a GPU was asked for, but CuPy is missing or finds none")
        self.transformer = transformer
        self.gpu = has_cupy_gpu and transformer if gpu is None else gpu
        self._precision = precision
        self._pid = os.getpid()

    def device(self) -> AbstractContextManager[Any]:
        """Networks that are built or run inside this context use the chosen device."""
        return use_ops("cupy") if self.gpu else nullcontext()

    def tune(self, pipeline: Language) -> None:
        """Multiply matrices with NumPy's BLAS, which is up to three times as fast as thinc's."""
        ops = NumpyOps(use_blis=False)
        for _, component in pipeline.pipeline:
            model = getattr(component, "model", None)
            for layer in model.walk() if isinstance(model, Model) else ():
                if isinstance(layer.ops, NumpyOps):
                    layer.ops = ops

    @contextmanager
    def running(self) -> Iterator[None]:
        # The small networks gain nothing from more threads, and parallel workers lose by them.
        with self.device(), self._autocast() if self.transformer else _blas().limit(limits=1):
            yield

    def _autocast(self) -> AbstractContextManager[Any]:
        import torch

        if os.getpid() != self._pid:
            torch.set_num_threads(1)  # a forked child hangs in its parent's thread pool
        if self._precision == "auto":
            # Without the instructions, bfloat16 is four times slower than float32.
            enabled = not self.gpu and torch.cpu._is_avx512_bf16_supported()
        else:
            enabled = not self.gpu and self._precision == "bfloat16"
        return torch.autocast("cpu", dtype=torch.bfloat16, enabled=enabled)


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")
