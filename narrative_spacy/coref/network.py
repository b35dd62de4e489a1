"""A small network that scores the options of one choice, and the features that it reads.

A feature is a small integer that selects one row of an embedding table. Features are declared as
the fields of a named tuple, each annotated with its number of values or with its `Packed` parts::

    _STANDING = Packed(is_person=2, is_named=2)

    class PairFeatures(NamedTuple):
        rank: Annotated[int, 5]
        mentions: Few
        standing: Annotated[int, _STANDING]

    FEATURES = Features(pair=PairFeatures)
    row = bytes(PairFeatures(rank, FEW[count], _STANDING[entity.is_person, bool(entity.name)]))
"""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from narrative_spacy.coref.lexicon import UNIT, lexicon

VALUES = 32
"""The embedding rows of each feature, and so the most values that it can declare."""
NEVER = 20
"""The value of a distance to something that has not happened."""
ABSENT = bytes([VALUES - 1])
"""The value of each of a candidate's features in the option "none of them"."""

LIKENESSES = 15
"""The number of values of `likeness`."""

_VALID_BYTES = bytes(range(VALUES))
_BUCKET_STARTS = (1, 2, 3, 4, 6, 8, 11, 15, 20, 28, 40, 60, 90, 140, 250, 500)


class _Buckets(dict[int, int]):
    """Maps a count to its bucket, from 0 to `top`, on a roughly logarithmic scale.

    It is a dict because a lookup is faster than a call.
    """

    def __init__(self, top: int) -> None:
        self.top = top
        for count in range(_BUCKET_STARTS[top - 1]):
            self[count] = bisect_right(_BUCKET_STARTS, count)

    def __missing__(self, count: int) -> int:
        return self.top if count > 0 else 0


FEW, MANY = _Buckets(8), _Buckets(16)
"""The last bucket of `FEW` holds counts from 15 up, and that of `MANY` counts from 500 up."""

Few = Annotated[int, FEW.top + 1]
"""A feature whose value is `FEW[count]` or `MANY[count] // 2`."""
Many = Annotated[int, MANY.top + 1]
"""A feature whose value is `MANY[count]`."""
OrNever = Annotated[int, NEVER + 1]
"""A feature whose value is a bucket or a rank, or else `NEVER`."""


class Packed(dict[tuple[int, ...], int]):
    """Maps the values of several named parts to the value of the one feature that holds them all.

    Each keyword gives a part's number of values. The first part varies fastest, so with
    `Packed(gender=8, animate=2)`, `packed[gender, animate]` is `gender + 8 * animate`. The values
    begin at `start`, which leaves the lower ones for special cases. A part that is out of its range
    raises ValueError.
    """

    def __init__(self, start: int = 0, /, **parts: int) -> None:
        self.parts = parts
        combinations = product(*map(range, reversed(parts.values())))
        self.update((each[::-1], value) for value, each in enumerate(combinations, start))
        self.size = start + len(self)

    def __missing__(self, values: tuple[int, ...]) -> int:
        raise ValueError(f"the parts of a feature must be below {self.parts}, not {values}")


class Features(tuple[str, ...]):
    """The names of a network's features in the order of their bytes, such as "pair.rank".

    Each keyword gives a group's name and its named tuple of declared features.
    """

    sizes: dict[str, int]
    """Each feature's number of values."""

    def __new__(cls, **groups: Any) -> "Features":
        sizes = {}
        for group, fields in groups.items():
            for field, annotation in fields.__annotations__.items():
                [declared] = annotation.__metadata__
                size = declared.size if isinstance(declared, Packed) else declared
                if size > VALUES:
                    raise ValueError(f"{group}.{field} has {size} values; the most is {VALUES}")
                sizes[f"{group}.{field}"] = size
        features = super().__new__(cls, sizes)
        features.sizes = sizes
        return features

    def check(self, options: "Options") -> None:
        """Raise ValueError if a candidate's feature is outside its declared range.

        Training and the tests call this. `Network.scores` makes only the quicker check that every
        value is below `VALUES`.
        """
        values = np.frombuffer(options.features, np.uint8).reshape(options.size, len(self))
        highest = values[1:].max(axis=0, initial=0).tolist()
        for (name, size), value in zip(self.sizes.items(), highest, strict=True):
            if value >= size:
                raise ValueError(f"{name} must be below {size}, not {value}")


class Options(NamedTuple):
    """The options of a choice, one after another. The first is always "none of them"."""

    size: int
    features: bytes
    """One byte for each feature of each option."""
    words: list[int]
    """The same number of lexicon rows for each option."""
    margin: float = 0.0
    """The lead in log odds that an option needs over the first."""
    prior: NDArray | None = None
    """Scores to which the network's are added."""


@cache
def word_vectors() -> NDArray[np.float32]:
    """The lexicon's vectors, scaled to a standard deviation of 1."""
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
        """The network's output for each option."""
        if too_high := options.features.translate(None, delete=_VALID_BYTES):
            raise ValueError(f"a feature must be below {VALUES}, not {too_high[0]}")
        values = np.frombuffer(options.features, np.uint8).reshape(options.size, -1)
        layer = np.add.reduce(self.embeddings.take(values.T + self.offsets, axis=0))
        if options.words:
            vectors = word_vectors().take(options.words, axis=0)
            layer += vectors.reshape(options.size, -1).dot(self.projection)
        layer = np.maximum(layer, 0, out=layer).dot(self.hidden)
        layer += self.bias
        return np.maximum(layer, 0, out=layer).dot(self.output)

    def log_odds(self, options: Options) -> NDArray[np.float32]:
        """The `scores` with the options' prior and margin added."""
        scores = self.scores(options)
        if options.prior is not None:
            scores += options.prior
        if options.margin:
            scores[0] += options.margin
        return scores

    def choose(self, options: Options, *about: object) -> int:
        """The index of the best option. `about` is unused: only other choosers need it."""
        return int(self.log_odds(options).argmax())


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
