"""The outcome of each cloze test, and the metrics over them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from narrative_spacy.model.vocabulary import UNKNOWN

LONGEST_BUCKET = 10
RESAMPLES = 1000


@dataclass(frozen=True, kw_only=True, eq=False)
class Results:
    """One element a test in every array.

    documents: the test's document, as a number.
    lengths: the number of events in its context.
    answers: the held-out event's id, or UNKNOWN.
    ranks, choices: by ranker, the answer's rank and its credit in the multiple-choice test.
    """

    protocol: str
    vocabulary: int
    documents: np.ndarray
    lengths: np.ndarray
    answers: np.ndarray
    ranks: dict[str, np.ndarray]
    choices: dict[str, np.ndarray]

    def __len__(self) -> int:
        return len(self.answers)

    def take(self, tests: np.ndarray) -> "Results":
        """The results of the tests that a mask or an index array picks."""
        return replace(
            self,
            documents=self.documents[tests],
            lengths=self.lengths[tests],
            answers=self.answers[tests],
            ranks={name: values[tests] for name, values in self.ranks.items()},
            choices={name: values[tests] for name, values in self.choices.items()},
        )

    def by_length(self) -> dict[str, "Results"]:
        """Belyy and Van Durme's Table 3: results by context length, from "1" to "10+"."""
        buckets = np.minimum(self.lengths, LONGEST_BUCKET)
        return {
            f"{length}{'+' * (length == LONGEST_BUCKET)}": self.take(buckets == length)
            for length in np.unique(buckets).tolist()
        }

    def per_test(self, ranker: str, recall: Sequence[int] = (50,)) -> dict[str, np.ndarray]:
        """Each metric's value on each test (Jans et al., section 4.3)."""
        ranks, known = self.ranks[ranker], self.answers != UNKNOWN
        hits = {f"recall@{n}": (ranks <= n) & known for n in recall}
        return hits | {
            "mrr": 1 / ranks,
            "average_rank": ranks,
            "multiple_choice": self.choices[ranker],
        }

    def metrics(self, ranker: str, recall: Sequence[int] = (50,)) -> dict[str, float]:
        """Each metric's mean over the tests."""
        return {name: float(v.mean()) for name, v in self.per_test(ranker, recall).items()}

    def intervals(
        self, recall: Sequence[int] = (50,), *, resamples: int = RESAMPLES, seed: int = 0
    ) -> dict[str, dict[str, list[float]]]:
        """By ranker and metric, the 95% percentile bootstrap interval over documents.

        One document has nothing to resample, so it gives no intervals.
        """
        found: dict[str, dict[str, list[float]]] = {ranker: {} for ranker in self.ranks}
        _, documents, tests = np.unique(self.documents, return_inverse=True, return_counts=True)
        if len(tests) < 2 or not resamples:
            return found
        sums = {
            (ranker, metric): np.bincount(documents, values)
            for ranker in self.ranks
            for metric, values in self.per_test(ranker, recall).items()
        }
        table, rng = np.array([tests, *sums.values()]), np.random.default_rng(seed)
        draws = (rng.integers(len(tests), size=len(tests)) for _ in range(resamples))
        totals = np.array([table @ np.bincount(draw, minlength=len(tests)) for draw in draws])
        bounds = np.percentile(totals[:, 1:] / totals[:, :1], [2.5, 97.5], axis=0)
        for (ranker, metric), interval in zip(sums, bounds.T.tolist(), strict=True):
            found[ranker][metric] = interval
        return found

    def summary(
        self, recall: Sequence[int] = (50,), *, resamples: int = RESAMPLES, seed: int = 0
    ) -> dict[str, Any]:
        """What `evaluate --json` prints."""
        return {
            "protocol": self.protocol,
            "tests": len(self),
            "documents": len(np.unique(self.documents)),
            "unknown_answers": int((self.answers == UNKNOWN).sum()),
            "vocabulary": self.vocabulary,
            "rankers": {ranker: self.metrics(ranker, recall) for ranker in self.ranks},
            "intervals": self.intervals(recall, resamples=resamples, seed=seed),
            "by_length": {
                bucket: {
                    "tests": len(part),
                    "rankers": {ranker: part.metrics(ranker, recall) for ranker in self.ranks},
                }
                for bucket, part in self.by_length().items()
            },
        }
