"""The network for typed gaps in NumPy. It is `ReaderNetwork` in training.

A batch of B texts is a (B, length) array of word ids, padded with OUTSIDE. Weights have the names
and shapes that PyTorch gives them.
"""

import numpy as np

from narrative_spacy.model.statistics import Arrays
from narrative_spacy.networks.layers import Layers, normalised, softmax

OUTSIDE = -1
LSTM_GAIN = 3  # brings an LSTM's output to the size of an embedding
NEIGHBOURS = (-1, 1, 2, 3)
"""The offsets from a gap of the words whose embeddings are also joined to the LSTMs' outputs."""
LEFT_STEPS = 32
"""The words that the left LSTM reads. Earlier ones reach only the attention."""


class Lstm:
    """A one-layer LSTM that returns only its last output."""

    def __init__(self, weights: Arrays, name: str) -> None:
        self._embeddings = weights["words"]
        input_weights, recurrent = (weights[f"{name}.weight_{kind}_l0"] for kind in ("ih", "hh"))
        # sigmoid(x) = (1 + tanh(x / 2)) / 2, so that one tanh serves all four gates.
        self._slopes = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), recurrent.shape[1])
        self._floors = 1 - self._slopes
        self._input_weights = (input_weights * self._slopes[:, None]).T
        self._recurrent = np.ascontiguousarray((recurrent * self._slopes[:, None]).T)
        self._bias = (weights[f"{name}.bias_ih_l0"] + weights[f"{name}.bias_hh_l0"]) * self._slopes

    def __call__(self, words: np.ndarray) -> np.ndarray:
        """(B, width) the output after each row of `words`, whose OUTSIDE places all come first."""
        lengths = (words != OUTSIDE).sum(axis=1)
        order = np.argsort(-lengths, kind="stable")
        distinct, steps = np.unique(words[order].T, return_inverse=True)
        inputs = self._embeddings[distinct] @ self._input_weights + self._bias
        width = len(self._recurrent)
        hidden, cell = np.zeros((2, len(words), width), np.float32)
        rows_started = (lengths >= np.arange(words.shape[1], 0, -1)[:, None]).sum(axis=1).tolist()
        for step, rows in zip(steps.reshape(-1, len(words)), rows_started, strict=True):
            if not rows:
                continue
            gates = hidden[:rows] @ self._recurrent
            gates += inputs[step[:rows]]
            np.tanh(gates, out=gates)
            gates *= self._slopes
            gates += self._floors
            by_gate = gates.reshape(rows, 4, width).swapaxes(0, 1)
            input_gate, forget_gate, update, output_gate = by_gate
            memory = cell[:rows]
            memory *= forget_gate
            memory += input_gate * update
            np.multiply(output_gate, np.tanh(memory), out=hidden[:rows])
        return hidden[np.argsort(order)]


class GapLayers(Layers):
    """Guesses a typed gap's verb and its tag."""

    def __init__(self, weights: Arrays) -> None:
        super().__init__(weights)
        self.left, self.right = Lstm(weights, "left"), Lstm(weights, "right")

    def embed(self, words: np.ndarray) -> np.ndarray:
        embedded = self.weights["words"][words]
        embedded[words == OUTSIDE] = 0
        return embedded

    def __call__(self, words: np.ndarray, gap: int) -> tuple[np.ndarray, np.ndarray]:
        """(B, verbs) and (B, tags) probabilities for the word in column `gap`."""
        embedded = self.embed(words)
        sides = self.left(words[:, :gap][:, -LEFT_STEPS:]), self.right(words[:, :gap:-1])
        near = embedded[:, gap + np.array(NEIGHBOURS)].reshape(len(words), -1)
        joined = np.hstack([LSTM_GAIN * sides[0], LSTM_GAIN * sides[1], near])
        state = self.block("first", self.linear("join", joined))
        attended = self._attend(state, embedded, words != OUTSIDE, gap)
        state = normalised(self.block("second", state + attended))
        verbs = self.linear("answer", state) @ self.weights["verbs"].T + self.weights["bias"]
        return softmax(verbs), softmax(self.linear("tag", state))

    def _attend(
        self, state: np.ndarray, embedded: np.ndarray, inside: np.ndarray, gap: int
    ) -> np.ndarray:
        count, length, width = embedded.shape
        keys, by_distance = embedded[:, :, : width // 2], self.weights["distance"]
        distances = np.arange(length) - gap
        queries = self.linear("query", normalised(state)).reshape(count, len(by_distance), -1)
        scores = queries @ keys.transpose(0, 2, 1) / keys.shape[2] ** 0.5
        scores += by_distance[:, distances + by_distance.shape[1] // 2]
        scores = np.where((inside & (distances != 0))[:, None], scores, -np.inf)
        return self.linear("heard", (softmax(scores) @ keys).reshape(count, -1))
