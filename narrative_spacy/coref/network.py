"""A small network that scores the options of one choice."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from narrative_spacy.coref.lexicon import UNIT, lexicon

VALUES = 32
"""Each feature takes a value below this."""

_STEPS = (1, 2, 3, 4, 6, 8, 11, 15, 20, 28, 40, 60, 90, 140, 250, 500)


class _Scale(dict[int, int]):
    """Counts on a roughly logarithmic scale that ends at `top`. A lookup is faster than a call."""

    def __init__(self, top: int) -> None:
        self.top = top
        self.update({count: bisect_right(_STEPS, count) for count in range(_STEPS[top - 1])})

    def __missing__(self, count: int) -> int:
        return self.top if count > 0 else 0


FEW, MANY = _Scale(8), _Scale(16)


NEVER = 20
"""The value of a distance to something that has not happened."""
ABSENT = b"\x1f"
"""The value of each of a candidate's features in the option "none of them"."""


def feature_names(**groups: Any) -> tuple[str, ...]:
    """Such as "pair.rank", for each field of each named tuple of features."""
    return tuple(f"{group}.{name}" for group, kind in groups.items() for name in kind._fields)


class Options(NamedTuple):
    """The options of a choice, one after another. The first is always "none of them"."""

    size: int
    features: bytes
    """The same number of small integers for each option."""
    words: list[int]
    """The same number of lexicon rows for each option."""
    margin: float = 0.0
    """The lead in log odds that an option needs over the first."""
    inputs: NDArray[np.float32] | None = None
    """Numbers for each option, which take the place of the words' vectors."""
    prior: NDArray | None = None
    """Scores to which the network's are added."""


@cache
def word_vectors() -> NDArray[np.float32]:
    return np.divide(lexicon().vectors, UNIT, dtype=np.float32)


@dataclass
class Network:
    """Two hidden layers over one embedding for each feature's value and the words' vectors."""

    embeddings: NDArray[np.float32]
    """(features * VALUES, width)"""
    projection: NDArray[np.float32]
    """(words * vector size, width)"""
    hidden: NDArray[np.float32]
    """(width, second width)"""
    bias: NDArray[np.float32]
    output: NDArray[np.float32]

    def __post_init__(self) -> None:
        self.offsets = np.arange(0, len(self.embeddings), VALUES)[:, None]

    def scores(self, options: Options) -> NDArray[np.float32]:
        values = np.frombuffer(options.features, np.uint8).reshape(options.size, -1)
        layer = np.add.reduce(self.embeddings.take(values.T + self.offsets, axis=0))
        if options.words:
            vectors = word_vectors().take(options.words, axis=0)
            layer += vectors.reshape(options.size, -1).dot(self.projection)
        elif options.inputs is not None:
            layer += options.inputs.dot(self.projection)
        layer = np.maximum(layer, 0, out=layer).dot(self.hidden)
        layer += self.bias
        return np.maximum(layer, 0, out=layer).dot(self.output)

    def choose(self, options: Options, *about: object) -> int:
        """The best option's number. What it is `about` is for training."""
        scores = self.scores(options)
        if options.prior is not None:
            scores += options.prior
        if options.margin:
            scores[0] += options.margin
        return int(scores.argmax())


def softmax(scores: NDArray[np.float32], starts: NDArray[np.intp]) -> NDArray[np.float32]:
    """Softmax over each run of columns, given the runs' first columns."""
    lengths = np.diff(starts, append=scores.shape[1])
    odds = np.exp(scores - np.maximum.reduceat(scores, starts, axis=1).repeat(lengths, axis=1))
    odds /= np.add.reduceat(odds, starts, axis=1).repeat(lengths, axis=1)
    return odds


@lru_cache(maxsize=1 << 16)
def likeness(one: int, other: int) -> int:
    """The cosine of two words' vectors on a scale from 1 to 14, or 0 if either is unknown."""
    left, right = word_vectors()[one], word_vectors()[other]
    norms = float(left.dot(left) * right.dot(right)) ** 0.5
    return 1 + max(0, int(10 * float(left.dot(right)) / norms + 3)) if norms else 0
