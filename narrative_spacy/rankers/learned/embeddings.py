"""Embedding tables under training, and the optimisers."""

import numpy as np

from narrative_spacy.model.statistics import Arrays
from narrative_spacy.rankers.learned.network import WIDTH

RATE = 0.003
BIAS_RATE = 0.03
WARM_UP = 25


class Adam:
    """Kingma and Ba (2015), in place, with a warm-up instead of the bias correction."""

    def __init__(self, weights: Arrays) -> None:
        self.weights = weights
        self.means = {name: np.zeros_like(array) for name, array in weights.items()}
        self.squares = {name: np.zeros_like(array) for name, array in weights.items()}
        self.steps = 0

    def update(self, gradients: Arrays) -> None:
        self.steps += 1
        rate = RATE * min(1, self.steps / WARM_UP)
        for name, gradient in gradients.items():
            mean, square = self.means[name], self.squares[name]
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            pace = 4 * rate if name == "distance" else rate  # these few logits have far to go
            self.weights[name] -= pace * mean / (np.sqrt(square) + 0.01)


class Rows:
    """A table of which a step changes few rows, by Adagrad with one accumulator a row.

    The accumulators start above zero, so a rare row moves no further than its evidence warrants.
    """

    def __init__(self, values: np.ndarray, rate: float) -> None:
        self.values = values.astype(np.float32)
        self.rate = rate
        self.squares = np.ones(len(values), np.float32)

    def update(self, rows: np.ndarray, gradient: np.ndarray) -> None:
        self.squares[rows] += np.einsum("ij,ij->i", gradient, gradient) / gradient.shape[1]
        self.values[rows] -= gradient * (self.rate / np.sqrt(self.squares[rows]))[:, None]


class Embeddings:
    """Each row is a learned projection of its fixed features, plus a part of its own."""

    def __init__(self, features: np.ndarray, rate: float, random: np.random.Generator) -> None:
        self.features = features
        self.projection = random.normal(0, 0.1, (features.shape[1], WIDTH)).astype(np.float32)
        self.own = Rows(random.normal(0, 0.01, (len(features), WIDTH)), rate)
        self._adam = Adam({"projection": self.projection})

    def __getitem__(self, rows: np.ndarray | slice) -> np.ndarray:
        return self.features[rows] @ self.projection + self.own.values[rows]

    def update(self, rows: np.ndarray, gradient: np.ndarray) -> None:
        """Take a step against the gradient of distinct `rows`."""
        self._adam.update({"projection": self.features[rows].T @ gradient})
        self.own.update(rows, gradient)

    def start_from(self, table: np.ndarray, sources: np.ndarray) -> None:
        """Copy row `sources[i]` of a trained table to row `i`; -1 marks a row that it lacks.

        Those rows get what a ridge regression on the others expects of their features.
        """
        known = sources >= 0
        features, values = self.features[known], table[sources[known]].astype(np.float32)
        gram = features.T @ features + np.eye(features.shape[1])
        self.projection[:] = np.linalg.solve(gram, features.T @ values)
        self.own.values[known] = values - features @ self.projection
