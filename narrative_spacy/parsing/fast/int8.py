"""The linear layers of en_core_web_trf in 8-bit integers, which multiply twice as fast.

As in LLM.int8() (Dettmers et al. 2022), each word piece and each output has its own scale, and the
few dimensions with outliers stay in float32. No scale depends on what else is in a batch.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import Linear

OUTLIERS = (38, 61, 77, 110, 217, 219, 330, 453, 496, 551, 561, 570, 588, 664, 731, 749)
"""The dimensions that are largest after the layer norms. In int8 they triple the error."""
_LARGEST_WEIGHT, _LARGEST_INPUT = 127, 255
"""Weights are signed bytes, and inputs are unsigned."""
_SMALLEST_RANGE = 1e-12


def quantize(encoder: Any) -> None:
    """Make `encoder` predict in int8. Its float32 weights stay, so it is saved as it was loaded."""
    for layer in encoder.layers:
        for linear in (layer.mha.input, layer.ffn.intermediate):
            linear.forward = Int8Linear(linear, OUTLIERS)
        for linear in (layer.mha.output, layer.ffn.output):
            linear.forward = Int8Linear(linear, ())


class Int8Linear:
    """Computes what `linear` does, with the input dimensions in `outliers` kept in float32."""

    def __init__(self, linear: Linear, outliers: Sequence[int]) -> None:
        self._linear, self._outliers = linear, list(outliers)
        weight = linear.weight.detach().clone()
        exact = weight[:, self._outliers]
        weight[:, self._outliers] = 0
        # Without VNNI, the products of two neighbouring weights must fit into 16 bits together.
        pairs = weight[:, ::2] + weight[:, 1::2]
        largest = torch.maximum(weight.abs().amax(1), pairs.abs().amax(1))
        self._scales = largest.clamp(min=_SMALLEST_RANGE) / _LARGEST_WEIGHT
        whole = weight.div_(self._scales[:, None]).round_()
        self._packed = torch.ops.onednn.qlinear_prepack(whole.to(torch.int8), None)
        self._zeros = torch.zeros(len(whole), dtype=torch.long)
        # The float32 weights for the outliers, for a word piece's lowest value, and the bias.
        self._exact = torch.column_stack(
            [exact, whole.sum(1) * self._scales, linear.bias.detach()]
        ).T

    def __reduce__(self) -> tuple[Any, ...]:
        """Packed weights cannot be sent to another process."""
        return Int8Linear, (self._linear, self._outliers)

    def __call__(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(end_dim=-2)
        outliers = rows[:, self._outliers]
        if self._outliers:
            rows = rows.index_fill(1, torch.tensor(self._outliers), 0)
        low = rows.amin(1, keepdim=True)
        step = (rows.amax(1, keepdim=True) - low).clamp(min=_SMALLEST_RANGE) / _LARGEST_INPUT
        whole = (rows * (1 / step)).add_(0.5 - low / step).to(torch.uint8)
        outputs = torch.ops.onednn.qlinear_pointwise(
            whole,
            1.0,  # the inputs' scale and zero point: `step` and `low` are applied below
            0,
            self._packed,
            self._scales,
            self._zeros,
            None,  # no bias
            1.0,  # the outputs' scale and zero point
            0,
            torch.float32,
            "none",  # no activation, and so no arguments or algorithm for it
            [],
            "",
        )
        outputs.mul_(step).addmm_(torch.cat([outliers, low, torch.ones_like(low)], 1), self._exact)
        return outputs.unflatten(0, inputs.shape[:-1])
