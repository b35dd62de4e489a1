"""Choose the device, the precision and the threads with which a pipeline's networks run."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.vectors import Vectors
from thinc.api import Model, NumpyOps, get_current_ops, use_ops
from thinc.compat import has_cupy_gpu, has_torch_cuda_gpu
from threadpoolctl import ThreadpoolController

from narrative_spacy.errors import NarrativeError

PRECISIONS = ("auto", "float32", "bfloat16", "int8")
_SMALL_BATCH_WORDS, _TRANSFORMER_BATCH_WORDS, _GPU_BATCH_WORDS = 4000, 300, 10_000


class Hardware:
    """Where and how a pipeline runs. With `gpu=None` a transformer takes a GPU if there is one."""

    def __init__(self, *, transformer: bool, precision: str, gpu: bool | None) -> None:
        if precision not in PRECISIONS:
            raise NarrativeError(f"precision must be one of {PRECISIONS}, not {precision!r}")
        self.transformer, self.gpu = transformer, uses_gpu(gpu, transformer=transformer)
        self._unwanted_ops = ("cupy", "mps") if gpu is False else ("cupy",)
        self._vectors_on_gpu: Any = None
        self.precision = precision
        """Once a pipeline has been tuned, the one that it runs in."""
        self._pid = os.getpid()

    @property
    def batch_words(self) -> int:
        """How many words the networks take at once."""
        if self.gpu:
            return _GPU_BATCH_WORDS
        return _TRANSFORMER_BATCH_WORDS if self.transformer else _SMALL_BATCH_WORDS

    def device(self) -> AbstractContextManager[Any]:
        """Networks that are built or run inside this context use the chosen device."""
        if self.gpu:
            return use_ops("cupy")
        return use_ops("numpy") if get_current_ops().name in self._unwanted_ops else nullcontext()

    def tune(self, pipeline: Language, *, fast_paths: bool) -> None:
        """Prepare `pipeline` to run, and settle `precision`.

        Between runs the word vectors are kept in main memory, where spaCy can always save them.
        """
        vectors = pipeline.vocab.vectors
        if isinstance(vectors, Vectors) and not isinstance(vectors.data, np.ndarray):
            self._vectors_on_gpu = vectors.data if self.gpu else None
            vectors.data = vectors.data.get()
        _use_numpy_blas(pipeline)
        if self.transformer and not self.gpu:
            from narrative_spacy.parsing.fast.transformer import tune_transformer

            self.precision = tune_transformer(pipeline, self.precision, fast_paths=fast_paths)
        else:
            self.precision = "float32"

    @contextmanager
    def running(self, pipeline: Language) -> Iterator[None]:
        """The context in which to run the tuned `pipeline`."""
        # The small networks gain nothing from more threads, and parallel workers lose by them.
        with self.device(), self.autocast() if self.transformer else _one_blas_thread():
            if self._vectors_on_gpu is None:
                yield
                return
            vectors = pipeline.vocab.vectors
            in_memory, vectors.data = vectors.data, self._vectors_on_gpu
            try:
                yield
            finally:
                vectors.data = in_memory

    def autocast(self) -> AbstractContextManager[Any]:
        """The context in which to run a PyTorch network."""
        import torch

        if os.getpid() != self._pid:
            torch.set_num_threads(1)  # a forked process hangs if it uses its parent's threads
        return torch.autocast("cpu", dtype=torch.bfloat16, enabled=self.precision == "bfloat16")


def uses_gpu(wanted: bool | None, *, transformer: bool) -> bool:
    """Whether to run on a GPU. Raises if one is `wanted` and cannot be used."""
    # thinc hands a transformer to PyTorch, which needs a CUDA build of its own.
    is_usable = has_cupy_gpu and (has_torch_cuda_gpu or not transformer)
    if wanted is None:
        is_required = get_current_ops().name == "cupy"  # by `spacy.require_gpu()`
        return is_usable and (transformer or is_required)
    if wanted and not has_cupy_gpu:
        raise NarrativeError("a GPU was asked for, but CuPy is missing or finds none")
    if wanted and not is_usable:
        raise NarrativeError("a GPU was asked for, but this PyTorch was built without CUDA")
    return wanted


def _use_numpy_blas(pipeline: Language) -> None:
    """Multiply matrices with NumPy's BLAS, which is up to three times as fast as thinc's."""
    ops = NumpyOps(use_blis=False)
    for _, component in pipeline.pipeline:
        model = getattr(component, "model", None)
        for layer in model.walk() if isinstance(model, Model) else ():
            if isinstance(layer.ops, NumpyOps):
                layer.ops = ops


@contextmanager
def _one_blas_thread() -> Iterator[None]:
    """As `threadpool_limits(1)`, which is slow enough to show in the time of one short text."""
    threaded = [(each, count) for each in _blas_libraries() if (count := each.num_threads) != 1]
    for library, _ in threaded:
        library.set_num_threads(1)
    try:
        yield
    finally:
        for library, count in threaded:
            library.set_num_threads(count)


@cache
def _blas_libraries() -> list[Any]:
    return ThreadpoolController().select(user_api="blas").lib_controllers
