"""Metrics with bootstrap intervals, paired across models by drawing the same documents."""

from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Any

import numpy as np

from narrative_spacy.evaluation.cloze import ClozeTests
from narrative_spacy.evaluation.results import LONGEST_BUCKET, RESAMPLES, Results

METRICS = ("recall@50", "mrr", "average_rank")
CURVE = (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000)
BUCKETS: dict[str, tuple[int, float]] = {
    **{str(length): (length, length) for length in range(1, LONGEST_BUCKET)},
    f"{LONGEST_BUCKET}+": (LONGEST_BUCKET, inf),
    "all": (1, inf),
}
# Under this many documents, a bootstrap interval is too narrow to trust.
LEAST_DOCUMENTS = 10
# Documents are drawn in at most this many blocks, which bounds the memory.
BLOCKS = 2000

Figure = dict[str, float | None]


@dataclass(frozen=True, eq=False)
class Estimate:
    """A value, and the same on each resample, or None where there are too few documents."""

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
        blocks = documents % self.blocks
        tests = np.bincount(blocks, minlength=self.blocks)
        if np.count_nonzero(tests) < LEAST_DOCUMENTS:
            return Estimate(float(values.mean()), None)
        drawn = self.times @ tests
        sums = self.times @ np.bincount(blocks, values, self.blocks)
        return Estimate(float(values.mean()), sums / np.where(drawn, drawn, np.nan))


@dataclass(frozen=True, eq=False)
class Outcome:
    """One ranker's results. `documents` numbers each test's document alike for every model."""

    results: Results
    ranker: str
    documents: np.ndarray
    resamples: Resamples

    @classmethod
    def of(
        cls, results: Results, ranker: str, tests: ClozeTests, resamples: Resamples
    ) -> "Outcome":
        return cls(results, ranker, tests.chains.doc_ids[results.documents], resamples)

    @cached_property
    def metrics(self) -> dict[str, Estimate]:
        values = self.results.per_test(self.ranker)
        return {name: self.resamples.mean(values[name], self.documents) for name in METRICS}

    def with_lengths(self, least: int, most: float) -> "Outcome | None":
        """The tests with `least` to `most` events of context, if there are any."""
        kept = (self.results.lengths >= least) & (self.results.lengths <= most)
        if not kept.any():
            return None
        return Outcome(self.results.take(kept), self.ranker, self.documents[kept], self.resamples)

    def figures(self) -> dict[str, Figure]:
        return {name: estimate.figure() for name, estimate in self.metrics.items()}

    def curve(self) -> list[dict[str, float | None]]:
        """Recall@N for each N of CURVE."""
        hits = self.results.per_test(self.ranker, CURVE)
        recalls = [self.resamples.mean(hits[f"recall@{n}"], self.documents) for n in CURVE]
        return [{"n": n, **recall.figure()} for n, recall in zip(CURVE, recalls, strict=True)]


def by_length(outcomes: dict[str, Outcome]) -> dict[str, dict[str, Any]]:
    """For each bucket of context lengths that has tests, their number and each ranker's figures."""
    rows: dict[str, dict[str, Any]] = {}
    for bucket, lengths in BUCKETS.items():
        for name, outcome in outcomes.items():
            if part := outcome.with_lengths(*lengths):
                row = rows.setdefault(bucket, {"tests": len(part.results), "rankers": {}})
                row["rankers"][name] = part.figures()
    return rows
