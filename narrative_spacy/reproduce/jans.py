"""Jans et al. 2012, section 4: each combination of chain selection, skip and ranker."""

from concurrent.futures import ThreadPoolExecutor
from itertools import product
from time import perf_counter
from typing import Any, get_args

from loky import cpu_count

from narrative_spacy.model.settings import Selection
from narrative_spacy.prediction.script_model import ScriptModel
from narrative_spacy.reproduce import findings
from narrative_spacy.reproduce.findings import Finding, beats, finding
from narrative_spacy.reproduce.parts import Outcome, Parts, by_length

SELECTIONS = get_args(Selection)
SKIPS = (0, 1, 2)
RANKERS = ("pmi", "ordered-pmi", "bigram")
# The paper names no smoothing, so each ranker gets the best of these on the development set.
SMOOTHINGS: dict[str, dict[str, Any]] = {
    **{f"floor {x:g}": {"smoothing": "floor", "floor": x} for x in (1e-3, 1e-6)},
    **{f"unigram {x:g}": {"smoothing": "unigram", "strength": x} for x in (1e2, 1e3, 1e4, 1e5)},
}
BEST = ("all", 2, "bigram")  # the paper's best combination
SOURCE = "Jans et al."

Combination = tuple[str, int, str]


def run(parts: Parts, *, learned: bool) -> dict[str, Any]:
    """The 27 combinations under the `all` protocol, on surface forms where the chains have them."""
    with ThreadPoolExecutor(cpu_count()) as pool:
        tuning = _tune(parts, pool)
        chosen = {ranker: max(tried, key=tried.__getitem__) for ranker, tried in tuning.items()}
        start = perf_counter()
        grid = _combinations(parts, chosen, pool)
        seconds = perf_counter() - start
    others = ["arm", "learned"] if learned else ["arm"]
    model = ScriptModel.train(parts.train, rankers=others, surface=True)
    trial = parts.test.trial(model)
    rankers = {
        "unigram": trial.run(model, "unigram"),
        **{name: grid["all", 2, name] for name in RANKERS},
        **{name: trial.run(model, name) for name in others},
    }
    lemmas = _bigram_on_lemmas(parts, chosen["bigram"]) if parts.has_forms else None
    return {
        "events": "surface forms" if parts.has_forms else "verbs as the files give them",
        "tests": len(trial.tests),
        "seconds": seconds,
        "smoothing": {"chosen": chosen, "dev_recall@50": tuning},
        "combinations": [_row(combination, outcome) for combination, outcome in grid.items()],
        "rankers": {name: {**o.figures(), "curve": o.curve()} for name, o in rankers.items()},
        "by_length": by_length(rankers),
        "bigram_on_lemmas": lemmas and lemmas.figures(),
        "findings": _findings(grid, rankers, lemmas),
    }


def _bigram_on_lemmas(parts: Parts, smoothing: str) -> Outcome:
    model = ScriptModel.train(parts.train, rankers=[])
    return parts.test.trial(model).run(model, "bigram", **SMOOTHINGS[smoothing])


def _tune(parts: Parts, pool: ThreadPoolExecutor) -> dict[str, dict[str, float]]:
    """By ranker and smoothing, Recall@50 on the development set with all chains and 2 skips."""
    model = ScriptModel.train(parts.train, rankers=RANKERS, surface=True, skip=2)
    trial = parts.dev.trial(model)
    runs = {
        ranker: {name: pool.submit(trial.run, model, ranker, **s) for name, s in SMOOTHINGS.items()}
        for ranker in RANKERS
    }
    return {
        ranker: {name: run.result().metrics["recall@50"].value for name, run in tried.items()}
        for ranker, tried in runs.items()
    }


def _combinations(
    parts: Parts, smoothing: dict[str, str], pool: ThreadPoolExecutor
) -> dict[Combination, Outcome]:
    """The results of each combination on the test set. Its three rankers share their counts."""
    runs = {}
    for selection in SELECTIONS:
        model = ScriptModel.train(parts.train, rankers=[], surface=True, selection=selection)
        trial = parts.test.trial(model)
        for skip, ranker in product(SKIPS, RANKERS):
            # Counted here, or two threads would each count the same table.
            model.statistics.pair_arrays(model.settings.changed(skip=skip))
            settings = {"skip": skip, **SMOOTHINGS[smoothing[ranker]]}
            runs[selection, skip, ranker] = pool.submit(trial.run, model, ranker, **settings)
    return {combination: run.result() for combination, run in runs.items()}


def _row(combination: Combination, outcome: Outcome) -> dict[str, Any]:
    """One combination's figures for the report, beside the paper's if it gives any."""
    reported = zip(findings.JANS_CORPORA, findings.JANS.get(combination, ()), strict=False)
    return {
        **dict(zip(("selection", "skip", "ranker"), combination, strict=True)),
        "vocabulary": outcome.results.vocabulary,
        **outcome.figures(),
        "paper": {
            name: {"average_rank": rank, "recall@50": hits} for name, (rank, hits) in reported
        },
    }


def _findings(
    grid: dict[Combination, Outcome], rankers: dict[str, Outcome], lemmas: Outcome | None
) -> list[Finding]:
    best = grid[BEST]
    chains = {selection: grid[selection, 2, "bigram"] for selection in SELECTIONS}
    skips = {f"{n}-skip" if n else "regular": grid["all", n, "bigram"] for n in SKIPS}
    found = [
        beats(SOURCE, "All chains train best (Table 1)", chains, "all"),
        beats(SOURCE, "Long chains train best (Table 2)", chains, "long"),
        finding(
            SOURCE,
            "Skip-grams beat regular bigrams (Tables 3 and 4)",
            {f"{n} vs regular": (skips[n], skips["regular"]) for n in ("1-skip", "2-skip")},
        ),
        beats(SOURCE, "Bigram probabilities beat PMI (Tables 5 and 6)", rankers, "bigram", RANKERS),
        beats(
            SOURCE, "Unordered PMI beats ordered PMI (Tables 5 and 6)", rankers, "pmi", RANKERS[:2]
        ),
        beats(
            findings.OURS,
            "Jans et al.'s best model beats the unigram",
            rankers,
            "bigram",
            ["unigram"],
        ),
    ]
    if lemmas:
        claim = "Lemmas score higher than surface forms"
        found.append(finding(findings.OURS, claim, {"lemmas vs forms": (lemmas, best)}))
    if "learned" in rankers:
        claim = "learned beats every count ranker in Jans et al.'s setting"
        found.append(beats(findings.OURS, claim, rankers, "learned"))
    return found
