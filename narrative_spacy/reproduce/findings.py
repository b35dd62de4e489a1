"""The figures that the two papers report, and verdicts on their claims from paired differences."""

from collections.abc import Iterable, Mapping
from typing import Any

from narrative_spacy.reproduce.parts import METRICS, Outcome

# Jans et al. 2012, Tables 1 to 6: by (selection, skip, ranker), the average rank and Recall@50
# on Reuters RCV1 and then on Lang's fairy tales.
JANS = {
    ("all", 2, "bigram"): ((502, 0.5179), (1650, 0.3376)),
    ("long", 2, "bigram"): ((549, 0.4951), (452, 0.3461)),
    ("longest", 2, "bigram"): ((546, 0.4984), (1534, 0.3376)),
    ("all", 0, "bigram"): ((789, 0.4886), (2363, 0.3227)),
    ("all", 1, "bigram"): ((630, 0.4951), (1690, 0.3418)),
    ("all", 2, "pmi"): ((2052, 0.1954), (1455, 0.1975)),
    ("all", 2, "ordered-pmi"): ((3584, 0.1694), (2460, 0.0467)),
}
JANS_CORPORA = ("Reuters", "tales")

# Belyy and Van Durme 2020, Table 2: Recall@50 on their development set.
ABLATION = {
    "ARM, posterior": 0.36,
    "ARM, position prior": 0.34,
    "ARM, no prior": 0.30,
    "ARM, no prior, binary rules": 0.28,
    "UOP, both thresholds": 0.28,
    "UOP, support only": 0.28,
    "UOP, interest only": 0.03,
    "UOP, no threshold": 0.03,
}

# Their Table 3: by the length of the context, the MRR and then the Recall@50 of these models.
MODELS = ("UNI", "UOP", "BG", "ARM")
BY_LENGTH = {
    "1": ((0.050, 0.034, 0.047, 0.060), (0.34, 0.17, 0.24, 0.36)),
    "2": ((0.044, 0.040, 0.060, 0.061), (0.28, 0.22, 0.28, 0.32)),
    "3": ((0.045, 0.046, 0.058, 0.063), (0.30, 0.28, 0.32, 0.34)),
    "4": ((0.053, 0.047, 0.065, 0.070), (0.32, 0.29, 0.34, 0.36)),
    "5": ((0.068, 0.059, 0.087, 0.076), (0.33, 0.30, 0.35, 0.36)),
    "6": ((0.067, 0.048, 0.074, 0.074), (0.33, 0.33, 0.36, 0.37)),
    "7": ((0.051, 0.050, 0.056, 0.063), (0.30, 0.32, 0.33, 0.35)),
    "8": ((0.074, 0.054, 0.088, 0.075), (0.33, 0.34, 0.36, 0.39)),
    "9": ((0.048, 0.048, 0.068, 0.066), (0.35, 0.35, 0.37, 0.37)),
    "10+": ((0.044, 0.064, 0.062, 0.068), (0.32, 0.36, 0.35, 0.36)),
    "all": ((0.051, 0.049, 0.063, 0.066), (0.32, 0.29, 0.32, 0.35)),
}

OURS = "Beyond the papers"  # the source of a claim that neither makes

# The papers' results that need their own corpora. The report lists them.
OUT_OF_REACH = (
    "Jans et al.'s Reuters figures, and their finding that more text beats plainer narrative, "
    "need RCV1's 806,791 articles, which are licensed.",
    "Belyy and Van Durme's figures need the 1.3M New York Times chains of Annotated Gigaword, "
    "which is licensed. A small corpus has few frequent sets of three or more events, so a "
    "finding about rules that fails on it may still hold at their scale.",
)

HOLDS, FAILS, PARTLY = "holds", "does not hold", "holds in part"
UNSETTLED, UNTESTED = "not settled", "too little data"

Finding = dict[str, Any]
Pair = tuple[Outcome | None, Outcome | None]


def finding(
    source: str, claim: str, pairs: Mapping[str, Pair], metrics: Iterable[str] = ("recall@50",)
) -> Finding:
    """The verdict in `metrics` on a `claim` that the first outcome of each pair beats the second.

    `other_metrics` lists each metric that would alone give another verdict.
    """
    by_metric = {metric: _differences(pairs, metric) for metric in METRICS}
    differences = [difference for metric in metrics for difference in by_metric[metric]]
    return {
        "source": source,
        "claim": claim,
        "verdict": verdict(differences),
        "differences": differences,
        "other_metrics": [
            {"metric": metric, "verdict": verdict(own), "differences": own}
            for metric, own in by_metric.items()
            if verdict(own) != verdict(differences)
        ],
    }


def _differences(pairs: Mapping[str, Pair], metric: str) -> list[dict[str, Any]]:
    """The first outcome minus the second, with its interval, for each pair that has both."""
    return [
        {"of": name, "metric": metric, **(first.metrics[metric] - second.metrics[metric]).figure()}
        for name, (first, second) in pairs.items()
        if first and second
    ]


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
    return finding(source, claim, {name: (first, second)}) | {
        "verdict": HOLDS if same else FAILS,
        "other_metrics": [],
    }


def verdict(differences: Iterable[Mapping[str, Any]]) -> str:
    """HOLDS if every interval shows a gain, FAILS if any shows a loss, PARTLY if some show a gain.

    It is UNSETTLED if every interval holds zero, and UNTESTED if an interval is missing.
    """
    signs = set()
    for difference in differences:
        low, high = difference["low"], difference["high"]
        if low is None or high is None:
            return UNTESTED
        sign = (low > 0) - (high < 0)
        signs.add(-sign if difference.get("metric") == "average_rank" else sign)
    if not signs:
        return UNTESTED
    if -1 in signs:
        return FAILS
    if 1 not in signs:
        return UNSETTLED
    return HOLDS if signs == {1} else PARTLY
