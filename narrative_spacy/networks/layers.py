"""Layers whose weights are looked up by name, with the names and shapes that PyTorch gives them."""

from collections.abc import Mapping

import numpy as np


class Layers:
    """The forward pass of each layer in NumPy. `name` is the prefix of its `weights`."""

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self.weights = weights

    def linear(self, name: str, inputs: np.ndarray) -> np.ndarray:
        return inputs @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def block(self, name: str, state: np.ndarray) -> np.ndarray:
        """A residual feed-forward block with a gated ReLU."""
        both, width = self.linear(f"{name}.up", normalised(state)), state.shape[1]
        return state + self.linear(f"{name}.down", np.maximum(both[:, :width], 0) * both[:, width:])


def normalised(rows: np.ndarray) -> np.ndarray:
    """Layer normalisation, without weights."""
    centred = rows - rows.mean(axis=1, keepdims=True)
    return centred / np.sqrt((centred**2).mean(axis=1, keepdims=True) + 1e-5)


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = logits - logits.max(axis=-1, keepdims=True)
    np.exp(odds, out=odds)
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds
