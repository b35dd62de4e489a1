"""The outcome of each cloze test, and the metrics over them as figures and as tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from narrative_spacy.evaluation.bootstrap import Estimate, Figure, Resamples
from narrative_spacy.model.vocabulary import UNKNOWN
from narrative_spacy.outputs.text import aligned

LONGEST_BUCKET = 10
BUCKETS: dict[str, tuple[int, float]] = {
    **{str(length): (length, length) for length in range(1, LONGEST_BUCKET)},
    f"{LONGEST_BUCKET}+": (LONGEST_BUCKET, np.inf),
}
"""Belyy and Van Durme's Table 3: the least and the most events in a context."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Results:
    """The outcome of each test. Every array but `doc_ids` has one element per test.

    Attributes:
        left_out: How many documents were not tested because the model was trained on them.
        doc_ids: The ids of all documents in the input.
        documents: The test's document, as an index into `doc_ids`.
        lengths: The number of events in its context.
        answers: The held-out event's id, or UNKNOWN.
        ranks: By ranker, the answer's rank. The MCNC has no ranks.
        choices: By ranker, the answer's credit in the multiple-choice test.
    """

    protocol: str
    vocabulary: int
    left_out: int
    doc_ids: np.ndarray
    documents: np.ndarray
    lengths: np.ndarray
    answers: np.ndarray
    ranks: dict[str, np.ndarray]
    choices: dict[str, np.ndarray]

    def __len__(self) -> int:
        return len(self.answers)

    def __repr__(self) -> str:
        return metric_table(self.summary())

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

    def has_length(self, least: int, most: float) -> np.ndarray:
        """A mask of the tests with `least` to `most` events of context."""
        return (self.lengths >= least) & (self.lengths <= most)

    def by_length(self) -> dict[str, "Results"]:
        """The results of each of the `BUCKETS` that has tests."""
        masks = {name: self.has_length(*lengths) for name, lengths in BUCKETS.items()}
        return {name: self.take(mask) for name, mask in masks.items() if mask.any()}

    def per_test(self, ranker: str, recall: Sequence[int] = (50,)) -> dict[str, np.ndarray]:
        """Each metric's value on each test (Jans et al., section 4.3)."""
        if not self.ranks:
            return {"multiple_choice": self.choices[ranker]}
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
        self, recall: Sequence[int] = (50,), *, seed: int = 0
    ) -> dict[str, dict[str, list]]:
        """By ranker and metric, the 95% bootstrap interval, where there are enough documents."""
        return {
            ranker: {
                metric: [figure["low"], figure["high"]]
                for metric, estimate in estimates.items()
                if (figure := estimate.figure())["low"] is not None
            }
            for ranker, estimates in self._estimates(recall, seed).items()
        }

    def differences(
        self, recall: Sequence[int] = (50,), *, seed: int = 0
    ) -> dict[str, dict[str, dict[str, Figure]]]:
        """`[ranker][earlier ranker][metric]`: the first minus the second, with a 95% interval."""
        found = [*self._estimates(recall, seed).items()]
        return {
            ranker: {
                other: {metric: (own[metric] - theirs[metric]).figure() for metric in own}
                for other, theirs in found[:place]
            }
            for place, (ranker, own) in enumerate(found)
        }

    def _estimates(self, recall: Sequence[int], seed: int) -> dict[str, dict[str, Estimate]]:
        # Number the documents in the order of their tests, so that the input's order has no effect.
        _, firsts, numbers = np.unique(self.documents, return_index=True, return_inverse=True)
        documents, resamples = firsts.argsort().argsort()[numbers], Resamples(len(firsts), seed)
        return {
            ranker: {
                metric: resamples.mean(values, documents)
                for metric, values in self.per_test(ranker, recall).items()
            }
            for ranker in self.choices
        }

    def summary(self, recall: Sequence[int] = (50,), *, seed: int = 0) -> dict[str, Any]:
        """What `evaluate --json` prints."""
        return {
            "protocol": self.protocol,
            "tests": len(self),
            "documents": len(np.unique(self.documents)),
            "training_documents_left_out": self.left_out,
            "unknown_answers": int((self.answers == UNKNOWN).sum()),
            "vocabulary": self.vocabulary,
            "rankers": {ranker: self.metrics(ranker, recall) for ranker in self.choices},
            "intervals": self.intervals(recall, seed=seed),
            "differences": self.differences(recall, seed=seed),
            "by_length": {
                bucket: {
                    "tests": len(part),
                    "rankers": {ranker: part.metrics(ranker, recall) for ranker in self.choices},
                }
                for bucket, part in self.by_length().items()
            },
        }


def metric_table(summary: dict[str, Any]) -> str:
    """Each ranker's metrics, with their intervals."""
    rows = [["ranker", *next(iter(summary["rankers"].values()))]]
    for ranker, metrics in summary["rankers"].items():
        rows.append([ranker, *(_number(metric, value) for metric, value in metrics.items())])
        if intervals := summary["intervals"][ranker]:
            spans = ["-".join(_number(m, end) for end in ends) for m, ends in intervals.items()]
            rows.append(["  95%", *spans])
    title = (
        "protocol: {protocol}, tests: {tests:,}, documents: {documents:,}, "
        "vocabulary: {vocabulary:,}, answers outside it: {unknown_answers:,}"
    )
    if summary["training_documents_left_out"]:
        title += ", training documents left out: {training_documents_left_out:,}"
    return f"{title.format_map(summary)}\n\n{aligned(rows)}"


def difference_table(summary: dict[str, Any], rankers: Iterable[str]) -> str:
    """The paired differences between each of `rankers` and those that are listed before it."""
    rows = [["paired difference", *next(iter(summary["rankers"].values()))]]
    for ranker in rankers:
        for other, figures in summary["differences"][ranker].items():
            values = [_number(metric, each["value"], "+") for metric, each in figures.items()]
            rows.append([f"{ranker} - {other}", *values])
            spans = [
                f"{_number(metric, each['low'], '+')} to {_number(metric, each['high'], '+')}"
                for metric, each in figures.items()
                if each["low"] is not None
            ]
            rows += [["  95%", *spans]] if spans else []
    return aligned(rows)


def length_tables(summary: dict[str, Any]) -> str:
    """MRR and Recall@50 by the length of the context."""
    tables = []
    for metric in ("mrr", "recall@50"):
        rows = [[f"{metric} by length", *summary["rankers"], "tests"]]
        for length, part in summary["by_length"].items():
            values = [_number(metric, metrics[metric]) for metrics in part["rankers"].values()]
            rows.append([length, *values, f"{part['tests']:,}"])
        tables.append(aligned(rows))
    return "\n\n".join(tables)


def _number(metric: str, value: float, sign: str = "") -> str:
    return f"{value:{sign}.{1 if metric == 'average_rank' else 4}f}"
