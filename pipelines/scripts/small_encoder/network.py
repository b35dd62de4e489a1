"""The small encoder's network with PyTorch tensors, and its loss."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from narrative_spacy.coref.encoder.small.band import PAIR_VALUES, make_band
from narrative_spacy.coref.encoder.small.inputs import SLOTS, TRAITS, Rows, Vocabulary
from narrative_spacy.coref.encoder.small.network import HEADS, LAYERS, SmallNetwork

WORD_WIDTH, WIDTH, LINK_WIDTH, NARROW_WIDTH = 64, 128, 96, 24
_TINY = 1e-7


def initial_weights(vocabulary: Vocabulary, word_vectors: np.ndarray) -> dict[str, Tensor]:
    """`word_vectors` is (words, WORD_WIDTH), with a standard deviation of about 1."""
    weights = {
        "lower": torch.from_numpy(word_vectors) * 0.6,
        **{name: torch.randn(len(vocabulary[name]), WORD_WIDTH) * 0.4 for name in ("tag", "dep")},
        "traits": torch.randn(sum(TRAITS.values()), WIDTH) * 0.2,
        "pairs": torch.randn(PAIR_VALUES, LAYERS * HEADS) * 0.3,
    }

    def linear(name: str, inputs: int, outputs: int, gain: float = 1) -> None:
        weights[f"{name}.weight"] = torch.randn(outputs, inputs) * gain / inputs**0.5
        weights[f"{name}.bias"] = torch.zeros(outputs)

    linear("input", SLOTS * WORD_WIDTH, WIDTH)
    for name in ("first", *(f"{layer}.block" for layer in range(LAYERS))):
        linear(f"{name}.up", WIDTH, 2 * WIDTH)
        linear(f"{name}.down", WIDTH, WIDTH, 0.5)
    for layer in range(LAYERS):
        for part, gain in {"query": 0.25, "key": 0.25, "value": 1, "output": 0.5}.items():
            linear(f"{layer}.attention.{part}", WIDTH, WIDTH, gain)
    linear("unlinked", WIDTH, 2, 0.5)
    linear("anaphor", WIDTH, LINK_WIDTH, 0.2)
    linear("antecedent", WIDTH, LINK_WIDTH, 0.2)
    linear("narrow", WIDTH, NARROW_WIDTH)
    linear("by_value", NARROW_WIDTH, PAIR_VALUES, 0.1)
    return {name: tensor.requires_grad_() for name, tensor in weights.items()}


class TorchNetwork(SmallNetwork):
    array: Any = staticmethod(torch.from_numpy)

    def normalised(self, rows: Any) -> Any:
        return functional.layer_norm(rows, rows.shape[-1:])

    def softmax(self, logits: Any) -> Any:
        return logits.softmax(dim=-1)

    def take(self, table: Any, rows: np.ndarray) -> Any:
        places = torch.from_numpy(rows.astype(np.int64).reshape(-1))
        return table.index_select(0, places).unflatten(0, rows.shape)

    def linear(self, name: str, inputs: Any) -> Any:
        weight, bias = (self.weights[f"{name}.{part}"] for part in ("weight", "bias"))
        return functional.linear(inputs, weight, bias)  # type: ignore[arg-type]

    def block(self, name: str, state: Any) -> Any:
        gates, values = self.linear(f"{name}.up", self.normalised(state)).chunk(2, dim=1)
        return state + self.linear(f"{name}.down", gates.relu() * values)

    def loss(self, rows: Rows, labels: np.ndarray, weights: np.ndarray) -> Tensor:
        """The cross entropy with the teacher's entities, as a weighted sum over the rows."""
        band, count = make_band(rows), len(rows)
        scores: Any = self.scores(band)
        shares = torch.cat(scores, dim=1)[:count].float().softmax(dim=1)
        entities = labels["entity"][band.columns].repeat(band.links.shape[1], axis=0)[:count]
        members = labels["candidates"][:, :, None] == entities[:, None]
        members &= band.links.reshape(-1, 1, entities.shape[1])[:count] == 0
        in_reach = labels["probabilities"] * members.any(axis=2)
        earlier = (1 - labels["new"] - in_reach.sum(axis=1)).clip(min=0)
        targets = np.column_stack([labels["new"], earlier, in_reach]) * weights[:, None]
        of_entities = (shares[:, None, 2:] * torch.from_numpy(members)).sum(dim=2)
        found = torch.cat([shares[:, :2], of_entities], dim=1)
        return -(torch.from_numpy(targets) * (found + _TINY).log()).sum()
