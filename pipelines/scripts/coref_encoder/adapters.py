"""Low-rank adapters (LoRA, Hu et al. 2022) on frozen linear layers."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from narrative_spacy.coref.encoder.transformer.backbone import Backbone
from narrative_spacy.parsing.fast.int8 import Int8Linear

RANK, SCALE = 32, 2.0
Product = Callable[[Tensor], Tensor]


class _Int8Product(torch.autograd.Function):
    """A frozen layer whose backward pass also multiplies in int8, by the transposed weights."""

    @staticmethod
    def forward(context: Any, inputs: Tensor, forward: Product, backward: Product) -> Tensor:
        context.transposed = backward
        return forward(inputs)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return context.transposed(gradients[0]), None, None


def _differentiable(linear: nn.Linear) -> Product:
    """What `linear` computes now, in a form that passes gradients to its input."""
    forward = linear.forward
    if not isinstance(forward, Int8Linear):
        return forward
    transposed = nn.Linear(linear.out_features, linear.in_features)
    transposed.load_state_dict(
        {"weight": linear.weight.T.contiguous(), "bias": torch.zeros(linear.in_features)}
    )
    backward = Int8Linear(transposed, ())
    return lambda inputs: _Int8Product.apply(inputs, forward, backward)


class Adapter(nn.Module):
    """Adds `SCALE * up @ down` to the weights of `linear`. It starts at zero."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self._frozen = _differentiable(linear)
        self.down = nn.Linear(linear.in_features, RANK, bias=False)
        self.up = nn.Parameter(torch.zeros(linear.out_features, RANK))

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(end_dim=-2)
        outputs = torch.addmm(self._frozen(rows), self.down(rows), self.up.T, alpha=SCALE)
        return outputs.unflatten(0, inputs.shape[:-1])


def add_adapters(backbone: Backbone) -> nn.ModuleList:
    """Make each of the backbone's `adapted_layers` run through a new adapter, and return those."""
    adapters = nn.ModuleList()
    for linear in backbone.adapted_layers().values():
        adapters.append(adapter := Adapter(linear))
        linear.forward = adapter.forward  # type: ignore[method-assign, assignment]
    return adapters
