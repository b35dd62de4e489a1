"""The reader's network in NumPy. Its twin, `training.network`, is the one that learns.

A batch of B texts is a (B, length) array of word ids, in which OUTSIDE fills the places that lie
beyond a text. Weights have the names and shapes that PyTorch gives them.
"""

import numpy as np

from narrative_spacy.model.statistics import Arrays

OUTSIDE = -1
LSTM_GAIN = 3  # brings an LSTM's output to the size of an embedding
NEIGHBOURS = (-1, 1, 2, 3)
"""The places, counted from a gap, whose words also bypass the LSTMs."""
TOPIC_DECAY = 0.97
LEFT_STEPS = 32
"""The words that the left LSTM reads. Earlier ones count through attention, or in the topic."""


class Lstm:
    """One layer, which gives only its last output."""

    def __init__(self, weights: Arrays, name: str) -> None:
        self._embeddings = weights["words"]
        inward, recurrent = (weights[f"{name}.weight_{kind}_l0"] for kind in ("ih", "hh"))
        # sigmoid(x) = (1 + tanh(x / 2)) / 2, so that one tanh serves all four gates.
        self._slopes = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), recurrent.shape[1])
        self._floors = 1 - self._slopes
        self._inward = (inward * self._slopes[:, None]).T
        self._recurrent = np.ascontiguousarray((recurrent * self._slopes[:, None]).T)
        self._bias = (weights[f"{name}.bias_ih_l0"] + weights[f"{name}.bias_hh_l0"]) * self._slopes

    def __call__(self, words: np.ndarray) -> np.ndarray:
        """(B, width) the output after each row of `words`, whose OUTSIDE places all come first."""
        lengths = (words != OUTSIDE).sum(axis=1)
        order = np.argsort(-lengths, kind="stable")
        distinct, steps = np.unique(words[order].T, return_inverse=True)
        inputs = self._embeddings[distinct] @ self._inward + self._bias
        width = len(self._recurrent)
        hidden, cell = np.zeros((2, len(words), width), np.float32)
        begun = (lengths >= np.arange(words.shape[1], 0, -1)[:, None]).sum(axis=1).tolist()
        for step, rows in zip(steps.reshape(-1, len(words)), begun, strict=True):
            if not rows:
                continue
            gates = hidden[:rows] @ self._recurrent
            gates += inputs[step[:rows]]
            np.tanh(gates, out=gates)
            gates *= self._slopes
            gates += self._floors
            admit, keep, new, show = gates.reshape(rows, 4, width).transpose(1, 0, 2)
            memory = cell[:rows]
            memory *= keep
            memory += admit * new
            np.multiply(show, np.tanh(memory), out=hidden[:rows])
        return hidden[np.argsort(order)]


class Layers:
    """What the two heads share."""

    def __init__(self, weights: Arrays) -> None:
        self.weights = weights
        self.left = Lstm(weights, "left")

    def embed(self, words: np.ndarray) -> np.ndarray:
        embedded = self.weights["words"][words]
        embedded[words == OUTSIDE] = 0
        return embedded

    def linear(self, name: str, inputs: np.ndarray) -> np.ndarray:
        return inputs @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def block(self, name: str, state: np.ndarray) -> np.ndarray:
        both, width = self.linear(f"{name}.up", normalised(state)), state.shape[1]
        return state + self.linear(f"{name}.down", np.maximum(both[:, :width], 0) * both[:, width:])


class GapLayers(Layers):
    """The twin of `GapHead`."""

    def __init__(self, weights: Arrays) -> None:
        super().__init__(weights)
        self.right = Lstm(weights, "right")

    def __call__(self, words: np.ndarray, gap: int) -> tuple[np.ndarray, np.ndarray]:
        """(B, verbs) and (B, tags) probabilities for the word in column `gap`."""
        embedded = self.embed(words)
        sides = self.left(words[:, :gap][:, -LEFT_STEPS:]), self.right(words[:, :gap:-1])
        near = embedded[:, gap + np.array(NEIGHBOURS)].reshape(len(words), -1)
        joined = np.hstack([LSTM_GAIN * sides[0], LSTM_GAIN * sides[1], near])
        state = self.block("first", self.linear("join", joined))
        heard = self._attend(state, embedded, words != OUTSIDE, gap)
        state = normalised(self.block("second", state + heard))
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


class NextLayers(Layers):
    """The twin of `NextHead`."""

    def __call__(self, words: np.ndarray, texts: np.ndarray, subjects: np.ndarray) -> np.ndarray:
        """(subjects, width) answers. `texts` holds the row of `words` that each subject follows."""
        recency = np.float32(TOPIC_DECAY) ** np.arange(words.shape[1], dtype=np.float32)[::-1]
        table = self.weights["words"]
        sums = [(recency * (row != OUTSIDE)) @ table[row] for row in words]
        read = [LSTM_GAIN * self.left(words[:, -LEFT_STEPS:]), normalised(np.array(sums)) / 2]
        joined = np.hstack([np.hstack(read)[texts], table[subjects]])
        return self.linear("answer", normalised(self.block("first", self.linear("join", joined))))


def normalised(rows: np.ndarray) -> np.ndarray:
    """Layer normalisation, without weights."""
    centred = rows - rows.mean(axis=1, keepdims=True)
    return centred / np.sqrt((centred**2).mean(axis=1, keepdims=True) + 1e-5)


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)
