"""Run a pipeline's networks in the quickest way that this machine has."""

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
from narrative_spacy.parsing.attention import has_known_heads

PRECISIONS = ("auto", "float32", "bfloat16", "int8")


class Hardware:
    """Where and how a pipeline runs. With `gpu=None` a transformer takes a GPU if there is one."""

    def __init__(self, *, transformer: bool, precision: str, gpu: bool | None) -> None:
        if precision not in PRECISIONS:
            raise NarrativeError(f"precision must be one of {PRECISIONS}, not {precision!r}")
        if gpu and not has_cupy_gpu:
            raise NarrativeError("a GPU was asked for, but CuPy is missing or finds none")
        # thinc hands a transformer to PyTorch, which needs a CUDA build of its own.
        usable = has_cupy_gpu and (has_torch_cuda_gpu or not transformer)
        if gpu and not usable:
            raise NarrativeError("a GPU was asked for, but this PyTorch was built without CUDA")
        self.transformer = transformer
        chosen = transformer or get_current_ops().name == "cupy"  # by `spacy.require_gpu()`
        self.gpu = usable and chosen if gpu is None else gpu
        self._unwanted = ("cupy", "mps") if gpu is False else ("cupy",)
        self._vectors_on_gpu: Any = None
        self.precision = precision
        """Once a pipeline has been tuned, the one that it runs in."""
        self._pid = os.getpid()

    def device(self) -> AbstractContextManager[Any]:
        """Networks that are built or run inside this context use the chosen device."""
        if self.gpu:
            return use_ops("cupy")
        return use_ops("numpy") if get_current_ops().name in self._unwanted else nullcontext()

    def tune(self, pipeline: Language) -> None:
        """Multiply matrices with NumPy's BLAS, which is up to three times as fast as thinc's.

        Between runs the word vectors are kept in main memory, where spaCy can always save them.
        """
        vectors = pipeline.vocab.vectors
        if isinstance(vectors, Vectors) and not isinstance(vectors.data, np.ndarray):
            self._vectors_on_gpu = vectors.data if self.gpu else None
            vectors.data = vectors.data.get()
        ops = NumpyOps(use_blis=False)
        for _, component in pipeline.pipeline:
            model = getattr(component, "model", None)
            for layer in model.walk() if isinstance(model, Model) else ():
                if isinstance(layer.ops, NumpyOps):
                    layer.ops = ops
        if self.transformer and not self.gpu:
            self._tune_transformer(pipeline)
        else:
            self.precision = "float32"

    def _tune_transformer(self, pipeline: Language) -> None:
        import torch

        from narrative_spacy.parsing.int8 import quantize
        from narrative_spacy.parsing.packing import curated_encoders, pack_spans

        encoders = curated_encoders(pipeline)
        for encoder in encoders:
            pack_spans(encoder)
        instructions = torch.backends.cpu.get_cpu_capability()
        has_kernels = instructions in ("AVX2", "AVX512") and torch.backends.mkldnn.is_available()
        allows_int8 = has_kernels and bool(encoders) and has_known_heads(pipeline)
        if self.precision == "auto":
            # Without the instructions, bfloat16 is four times slower than float32.
            if instructions == "AVX512" and torch.cpu._is_avx512_bf16_supported():
                self.precision = "bfloat16"
            else:
                self.precision = "int8" if allows_int8 else "float32"
        if self.precision == "int8":
            if not allows_int8:
                raise NarrativeError(
                    "int8 needs en_core_web_trf 3.8 and an x86 processor with AVX2"
                )
            quantize(encoders[0])

    @contextmanager
    def running(self, pipeline: Language) -> Iterator[None]:
        # The small networks gain nothing from more threads, and parallel workers lose by them.
        with self.device(), self._autocast() if self.transformer else _blas().limit(limits=1):
            if self._vectors_on_gpu is None:
                yield
                return
            vectors = pipeline.vocab.vectors
            in_memory, vectors.data = vectors.data, self._vectors_on_gpu
            try:
                yield
            finally:
                vectors.data = in_memory

    def _autocast(self) -> AbstractContextManager[Any]:
        import torch

        if os.getpid() != self._pid:
            torch.set_num_threads(1)  # a forked child hangs in its parent's thread pool
        return torch.autocast("cpu", dtype=torch.bfloat16, enabled=self.precision == "bfloat16")


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")
