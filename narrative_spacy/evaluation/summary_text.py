"""A summary of results as plain-text tables."""

from collections.abc import Sequence
from typing import Any


def metric_table(summary: dict[str, Any]) -> str:
    """Each ranker's metrics, with their intervals."""
    rows = [["ranker", *summary["rankers"]["unigram"]]]
    for ranker, metrics in summary["rankers"].items():
        rows.append([ranker, *(_number(metric, value) for metric, value in metrics.items())])
        if intervals := summary["intervals"][ranker]:
            spans = ["-".join(_number(m, end) for end in ends) for m, ends in intervals.items()]
            rows.append(["  95%", *spans])
    title = (
        "protocol: {protocol}, tests: {tests:,}, documents: {documents:,}, "
        "vocabulary: {vocabulary:,}, answers outside it: {unknown_answers:,}"
    )
    return f"{title.format_map(summary)}\n\n{aligned(rows)}"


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


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """Cells padded into columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _number(metric: str, value: float) -> str:
    return f"{value:.1f}" if metric == "average_rank" else f"{value:.4f}"
