"""Two logistic regressions: one on an event's own features, one that adds its neighbours."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from math import exp, log
from pathlib import Path

import numpy as np

from narrative_spacy.defaults import REALIS_WEIGHTS
from narrative_spacy.outputs.weights import WeightsFormat

FORMAT = WeightsFormat("realis", version=1)
THRESHOLD = 0.4
"""The probability above which an event counts as realis. It gives the best F1."""
_REACH = 60
"""A neighbour's vote falls by a factor of e over this many words."""
_PRIOR, _PRIOR_VOTES = 0.6, 3.0
"""A text of a few sentences has too few votes to tell, and is mostly a scene."""


@dataclass(frozen=True)
class RealisClassifier:
    weights: dict[str, float]
    """By feature. Every event also has the feature "", the intercept."""
    mixture: tuple[float, ...] = (1.0, 0.0, 0.0)
    """The weights of an event's own score and of its `scene_shares`, and an intercept."""

    def scores(self, features: Iterable[list[str]]) -> list[float]:
        """Each event's log odds, from its own features."""
        weight, intercept, zeros = self.weights.get, self.weights[""], repeat(0.0)
        return [sum(map(weight, own, zeros), intercept) for own in features]

    def predict(self, verbs: Sequence[int], features: Iterable[list[str]]) -> list[bool]:
        """`verbs` are the events' places in their text, in order."""
        scores = self.scores(features)
        own, scene, intercept = self.mixture
        least = log(THRESHOLD / (1 - THRESHOLD)) - intercept
        shares = scene_shares(verbs, scores)
        return [own * a + scene * b > least for a, b in zip(scores, shares, strict=True)]

    def save(self, path: Path) -> None:
        weights = np.array([*self.weights.values()], np.float16)
        values = {"features": [*self.weights], "weights": weights, "mixture": self.mixture}
        path.write_bytes(FORMAT.to_bytes(values))

    @classmethod
    def load(cls, path: Path) -> "RealisClassifier":
        with FORMAT.open(path) as stored:
            weights = dict(zip(stored["features"], stored["weights"].tolist(), strict=True))
            return cls(weights, tuple(stored["mixture"]))


@cache
def bundled_classifier() -> RealisClassifier:
    return RealisClassifier.load(REALIS_WEIGHTS)


def scene_shares(verbs: Sequence[int], scores: Sequence[float]) -> list[float]:
    """For each event, the mean probability of the others, weighted by exp(-distance / _REACH).

    It is high in a scene, and low in a passage of habits or description with the same tenses.
    """
    probabilities = [1 / (1 + exp(-score)) for score in scores]
    sums, votes = [_PRIOR * _PRIOR_VOTES] * len(verbs), [_PRIOR_VOTES] * len(verbs)
    for order in (range(len(verbs)), reversed(range(len(verbs)))):
        total = count = last = 0.0
        for event in order:
            decay, last = exp(-abs(verbs[event] - last) / _REACH), verbs[event]
            total, count = total * decay, count * decay
            sums[event] += total
            votes[event] += count
            total, count = total + probabilities[event], count + 1
    return [total / count for total, count in zip(sums, votes, strict=True)]
