"""Cache a function of words that is computed for many words at once."""

from collections.abc import Callable
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

MOST_KEYS = 50_000
"""A memo with more keys is emptied, which bounds its memory."""
_MULTIPLIERS = np.array(
    [0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB, 0xD6E8FEB86659FD93], np.uint64
)
"""A row of up to four keys is hashed by its dot product with these odd numbers."""


class Memo:
    """Values by rows of keys. Rows are compared by a 64-bit hash, like spaCy's strings."""

    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}
        self._values: Any = None
        self._lock = Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickled memo is empty."""
        return Memo, ()

    def __call__(
        self, keys: NDArray[np.uint64], compute: Callable[[list[int]], NDArray[Any]]
    ) -> NDArray[Any]:
        """The value of each row of `keys`. `compute` is called with the numbers of the new rows."""
        hashes = (keys @ _MULTIPLIERS[: keys.shape[1]]).tolist()
        with self._lock:
            numbers = self._numbers
            if len(numbers) > MOST_KEYS:
                numbers.clear()
            if new := {key: row for row, key in enumerate(hashes) if key not in numbers}:
                start, end = len(numbers), len(numbers) + len(new)
                self._store(start, end, compute(list(new.values())))
                numbers.update(zip(new, range(start, end), strict=True))
            return self._values.take(list(map(numbers.__getitem__, hashes)), axis=0)

    def _store(self, start: int, end: int, values: NDArray[Any]) -> None:
        if self._values is None or end > len(self._values):
            earlier = self._values
            self._values = np.empty_like(values, shape=(2 * end, *values.shape[1:]))
            if start:
                self._values[:start] = earlier[:start]
        self._values[start:end] = values
