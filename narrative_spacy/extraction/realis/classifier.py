"""Two logistic regressions: one on an event's own features, one that adds its neighbours."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import repeat
from math import exp, log
from pathlib import Path
from typing import Any

import numpy as np

from narrative_spacy.defaults import REALIS_WEIGHTS
from narrative_spacy.outputs.weights import StoredWeights, WeightsFormat

FORMAT = WeightsFormat("realis", version=2, unmarked_version=lambda _: 0)
_FICTION = "fiction."
THRESHOLD = 0.4
"""The probability above which an event counts as realis. It gives the best F1."""
_DECAY_WORDS = 60
"""A neighbour's weight falls by a factor of e over this many words."""
_PRIOR, _PRIOR_WEIGHT = 0.6, 3.0
"""The mean is smoothed towards `_PRIOR`, which decides it in a text with few events."""


@dataclass(frozen=True)
class RealisClassifier:
    weights: dict[str, float]
    """By feature. Every event also has the feature "", the intercept."""
    mixture: tuple[float, ...] = (1.0, 0.0, 0.0)
    """The weights of an event's own score and of its `neighbour_means`, and an intercept."""
    for_fiction: "RealisClassifier | None" = None
    """Learned from fiction alone, where the past tense is more often a habit or a description."""

    def for_genre(self, *, fiction: bool) -> "RealisClassifier":
        return self.for_fiction if fiction and self.for_fiction else self

    def scores(self, features: Iterable[list[str]]) -> list[float]:
        """Each event's log odds, from its own features."""
        weight, intercept, zeros = self.weights.get, self.weights[""], repeat(0.0)
        return [sum(map(weight, own, zeros), intercept) for own in features]

    def predict(self, verbs: Sequence[int], features: Iterable[list[str]]) -> list[bool]:
        """Whether each event is realis. `verbs` are the events' word numbers, in order."""
        scores = self.scores(features)
        own, nearby, intercept = self.mixture
        least = log(THRESHOLD / (1 - THRESHOLD)) - intercept
        means = neighbour_means(verbs, scores)
        return [own * a + nearby * b > least for a, b in zip(scores, means, strict=True)]

    def save(self, path: Path) -> None:
        values = self._values("") | (self.for_fiction._values(_FICTION) if self.for_fiction else {})
        path.write_bytes(FORMAT.to_bytes(values))

    def _values(self, prefix: str) -> dict[str, Any]:
        weights = np.array([*self.weights.values()], np.float16)
        values = {"features": [*self.weights], "weights": weights, "mixture": self.mixture}
        return {prefix + name: value for name, value in values.items()}

    @classmethod
    def load(cls, path: Path) -> "RealisClassifier":
        """Format 1 has no weights for fiction, nor has format 0, which release 0.2.0 wrote."""
        with FORMAT.open(path) as stored:
            fiction = cls._read(stored, _FICTION) if f"{_FICTION}weights" in stored else None
            return replace(cls._read(stored, ""), for_fiction=fiction)

    @classmethod
    def _read(cls, stored: StoredWeights, prefix: str) -> "RealisClassifier":
        if stored.version:
            features = stored[f"{prefix}features"]
        else:
            features = stored["realis_features"].tobytes().decode().split("\n")
        weights = stored[f"{prefix}weights"].tolist()
        return cls(dict(zip(features, weights, strict=True)), tuple(stored[f"{prefix}mixture"]))


@cache
def bundled_classifier() -> RealisClassifier:
    return RealisClassifier.load(REALIS_WEIGHTS)


def neighbour_means(verbs: Sequence[int], scores: Sequence[float]) -> list[float]:
    """For each event, the mean probability of the others, with weights that fall with distance.

    It is high in a scene, and low in a passage of habits or description with the same tenses.
    """
    probabilities = [1 / (1 + exp(-score)) for score in scores]
    sums, weights = [_PRIOR * _PRIOR_WEIGHT] * len(verbs), [_PRIOR_WEIGHT] * len(verbs)
    for order in (range(len(verbs)), reversed(range(len(verbs)))):
        total = count = last = 0.0
        for event in order:
            decay, last = exp(-abs(verbs[event] - last) / _DECAY_WORDS), verbs[event]
            total, count = total * decay, count * decay
            sums[event] += total
            weights[event] += count
            total, count = total + probabilities[event], count + 1
    return [total / count for total, count in zip(sums, weights, strict=True)]
