"""What every benchmark shares: a stopwatch, and one table row for each comparison."""

import time
from collections.abc import Callable


def seconds(
    work: Callable[[], object], repeats: int = 1, clock: Callable[[], float] = time.perf_counter
) -> float:
    """The best time of `work` over `repeats` runs, by default on the wall clock."""
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def row(what: str, ours: float, unit: str, peer: str = "", theirs: float | None = None) -> None:
    """Print a Markdown row: our figure and, where there is a peer, its figure and ours / theirs."""
    against = f"{peer} | {_round(theirs)} | {ours / theirs:.2f}" if theirs else "| |"
    print(f"| {what} | {_round(ours)} {unit} | {against} |", flush=True)


def _round(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
