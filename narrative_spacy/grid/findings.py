"""Verdicts on the papers' claims, from paired differences and their intervals."""

from collections.abc import Iterable, Mapping
from typing import Any

from narrative_spacy.grid.estimates import Figure, Outcome

HOLDS, FAILS, PARTLY = "holds", "does not hold", "holds in part"
UNSETTLED, UNTESTED = "not settled", "too little data"

Finding = dict[str, Any]
Pair = tuple[Outcome | None, Outcome | None]


def finding(
    source: str, claim: str, pairs: Mapping[str, Pair], metrics: Iterable[str] = ("recall@50",)
) -> Finding:
    """The verdict on a `claim` that the first outcome of each pair beats the second."""
    differences: list[dict[str, Any]] = [
        {"of": name, "metric": metric, **(better.metrics[metric] - worse.metrics[metric]).figure()}
        for metric in metrics
        for name, (better, worse) in pairs.items()
        if better and worse
    ]
    return {
        "source": source,
        "claim": claim,
        "verdict": verdict(differences),
        "differences": differences,
    }


def beats(
    source: str,
    claim: str,
    outcomes: Mapping[str, Outcome],
    winner: str,
    rivals: Iterable[str] | None = None,
    metrics: Iterable[str] = ("recall@50",),
) -> Finding:
    """The verdict on a `claim` that `winner` beats `rivals`, by default all other `outcomes`."""
    losers = [name for name in rivals or outcomes if name != winner]
    pairs = {f"{winner} vs {name}": (outcomes[winner], outcomes[name]) for name in losers}
    return finding(source, claim, pairs, metrics)


def equivalence(source: str, claim: str, name: str, first: Outcome, second: Outcome) -> Finding:
    """The verdict on a `claim` that two models give every answer the same rank."""
    same = (first.results.ranks[first.ranker] == second.results.ranks[second.ranker]).all()
    return finding(source, claim, {name: (first, second)}) | {"verdict": HOLDS if same else FAILS}


def verdict(differences: Iterable[Figure]) -> str:
    """A claim holds if every interval lies above zero, and fails if any lies below it."""
    signs = set()
    for difference in differences:
        low, high = difference["low"], difference["high"]
        if low is None or high is None:
            return UNTESTED
        signs.add((low > 0) - (high < 0))
    if not signs:
        return UNTESTED
    if -1 in signs:
        return FAILS
    return HOLDS if signs == {1} else PARTLY if 1 in signs else UNSETTLED
