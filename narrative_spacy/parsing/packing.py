"""Run a curated transformer on a CPU without padding.

A batch's spans are laid end to end for the linear layers, and only attention takes them apart. The
weights and the results stay as they are.
"""

from types import SimpleNamespace
from typing import Any

import torch
from spacy.language import Language
from thinc.api import Model, PyTorchShim
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

_ENCODER_MODULES = {f"curated_transformers.models.{name}.encoder" for name in ("bert", "roberta")}
"""By name, because a pipeline of Hugging Face models runs without that package."""


def curated_encoders(pipeline: Language) -> list[Any]:
    """The pipeline's encoders of BERT layers that run on the CPU."""
    models = (getattr(component, "model", None) for _, component in pipeline.pipeline)
    layers = (layer for model in models if isinstance(model, Model) for layer in model.walk())
    return [
        module
        for layer in layers
        for shim in layer.shims
        if isinstance(shim, PyTorchShim) and shim.device.type == "cpu"
        for module in shim._model.modules()
        if type(module).__module__ in _ENCODER_MODULES
    ]


def pack_spans(encoder: Any) -> None:
    """Change how `encoder` predicts. It is saved as before, but can no longer be trained."""
    encoder.forward = _PackedEncoder(encoder)
    for layer in encoder.layers:
        layer.mha.attention.forward = _attend


class _PackedEncoder:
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
    """Each is (1, heads, word pieces of all the spans, width)."""
    spans = zip(*(each.split(lengths, dim=2) for each in (query, key, value)), strict=True)
    return torch.cat([scaled_dot_product_attention(*span) for span in spans], dim=2)
