"""Means with bootstrap intervals, paired across rankers by drawing the same documents."""

from dataclasses import dataclass

import numpy as np

RESAMPLES = 1000
# Under this many documents, a bootstrap interval is too narrow to trust.
MIN_DOCUMENTS = 10
# Documents are grouped into at most this many blocks, which are resampled, to bound the memory.
BLOCKS = 2000

Figure = dict[str, float | None]


@dataclass(frozen=True, eq=False)
class Estimate:
    """A metric's value, and its value on each resample. Too few documents give no resamples."""

    value: float
    resampled: np.ndarray | None

    def __sub__(self, other: "Estimate") -> "Estimate":
        if self.resampled is None or other.resampled is None:
            return Estimate(self.value - other.value, None)
        return Estimate(self.value - other.value, self.resampled - other.resampled)

    def figure(self) -> Figure:
        """The value, with the `low` and `high` ends of its 95% interval."""
        if self.resampled is None:
            return {"value": self.value, "low": None, "high": None}
        low, high = np.nanpercentile(self.resampled, [2.5, 97.5]).tolist()
        return {"value": self.value, "low": low, "high": high}


class Resamples:
    """Draws with replacement from `documents` documents, shared by every model's results."""

    def __init__(self, documents: int, seed: int) -> None:
        self.blocks = min(documents, BLOCKS)
        chances = np.full(self.blocks, 1 / self.blocks)
        draws = np.random.default_rng(seed).multinomial(self.blocks, chances, RESAMPLES)
        self.times = draws.astype(np.float64)

    def mean(self, values: np.ndarray, documents: np.ndarray) -> Estimate:
        """The mean of the tests' `values`, where `documents` holds each test's document."""
        blocks = documents % self.blocks
        tests = np.bincount(blocks, minlength=self.blocks)
        if np.count_nonzero(tests) < MIN_DOCUMENTS:
            return Estimate(float(values.mean()), None)
        drawn = self.times @ tests
        sums = self.times @ np.bincount(blocks, values, self.blocks)
        return Estimate(float(values.mean()), sums / np.where(drawn, drawn, np.nan))
