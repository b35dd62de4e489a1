"""Run en_core_web_trf on a CPU without padding, in the fastest precision that the CPU has.

A batch's spans are laid end to end for the linear layers, and only attention takes them apart. The
weights and the results stay as they are. This uses private names of thinc and PyTorch, and replaces
methods of curated-transformers' modules.
"""

from copy import copy
from types import SimpleNamespace
from typing import Any

import torch
from spacy.language import Language
from torch import Tensor
from torch.nn import Module
from torch.nn.functional import scaled_dot_product_attention

from narrative_spacy.errors import NarrativeError
from narrative_spacy.parsing.fast.int8 import quantize


def tune_transformer(pipeline: Language, precision: str, *, fast_paths: bool) -> str:
    """`tune_encoder` for the transformer of `pipeline`. Only the fast paths need to find it."""
    encoder = curated_encoders(pipeline)[0] if fast_paths else None
    return tune_encoder(encoder, precision, fast_paths=fast_paths)


def tune_encoder(encoder: Any, precision: str, *, fast_paths: bool) -> str:
    """Set up `encoder` for `precision`, which may be "auto", and return the one that it runs in.

    Without `fast_paths` the encoder is left as it is, and so cannot run in int8.
    """
    instructions = torch.backends.cpu.get_cpu_capability()
    has_int8_kernels = instructions in ("AVX2", "AVX512") and torch.backends.mkldnn.is_available()
    allows_int8 = fast_paths and has_int8_kernels
    if precision == "auto":
        # Without its own instructions, bfloat16 is four times slower than float32.
        if instructions == "AVX512" and torch.cpu._is_avx512_bf16_supported():
            precision = "bfloat16"
        else:
            precision = "int8" if allows_int8 else "float32"
    if precision == "int8" and not allows_int8:
        raise NarrativeError(
            "int8 needs en_core_web_trf 3.8 unmodified, fast_paths, and an x86 processor with AVX2"
        )
    if fast_paths:
        _pack_spans(encoder)
        if precision == "int8":
            quantize(encoder)
    return precision


def curated_encoders(pipeline: Language) -> list[Any]:
    """The PyTorch encoders inside the pipeline's curated transformer."""
    transformer: Any = pipeline.get_pipe("transformer")
    shims = (shim for layer in transformer.model.walk() for shim in layer.shims)
    return [shim._model.curated_encoder for shim in shims]


def untuned_copy(module: Module) -> Any:
    """A copy of `module` that shares its weights, and has none of `tune_encoder`'s changes."""
    copied = copy(module)
    copied.__dict__.pop("forward", None)
    copied._parameters = dict(module._parameters)
    copied._modules = {name: untuned_copy(child) for name, child in module.named_children()}
    return copied


def _pack_spans(encoder: Any) -> None:
    """Change how `encoder` predicts. It is saved as before, but can no longer be trained."""
    encoder.forward = _PackedEncoder(encoder)
    for layer in encoder.layers:
        layer.mha.attention.forward = _attend


class _PackedEncoder:
    """An encoder's `forward` that drops the padding, and passes the spans' lengths as the mask."""

    def __init__(self, encoder: Any) -> None:
        self._encoder = encoder

    def __call__(self, ids: Tensor, mask: None, token_types: None) -> Any:
        real = ids != self._encoder.padding_idx
        outputs = [self._encoder.embeddings(ids, token_types, None)]
        hidden, lengths = outputs[0][real][None], real.sum(dim=1).tolist()
        for layer in self._encoder.layers:
            hidden = layer(hidden, lengths)
            outputs.append(torch.empty_like(outputs[0]).index_put_((real,), hidden[0]))
        return SimpleNamespace(all_outputs=outputs)


def _attend(key: Tensor, query: Tensor, value: Tensor, lengths: list[int]) -> Tensor:
    """Attention within each span. The tensors are (1, heads, word pieces of all spans, width)."""
    spans = zip(*(each.split(lengths, dim=2) for each in (query, key, value)), strict=True)
    attend = _plain_attention if query.dtype == torch.bfloat16 else scaled_dot_product_attention
    return torch.cat([attend(*span) for span in spans], dim=2)


def _plain_attention(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    """In bfloat16 on a CPU, this is twice as fast as PyTorch's fused kernel."""
    return (query * query.shape[-1] ** -0.5 @ key.mT).softmax(dim=-1) @ value
