"""Belyy and Van Durme 2020, section 6: the ablation, and results by the length of the context."""

from math import inf
from typing import Any

from narrative_spacy.prediction.script_model import ScriptModel
from narrative_spacy.reproduce import findings
from narrative_spacy.reproduce.findings import Finding, beats, equivalence, finding
from narrative_spacy.reproduce.parts import Outcome, Parts, by_length

SETTINGS: dict[str, Any] = {
    "protocol": "novel",
    "selection": "longest",
    "counting": "chains",
    "smoothing": "backoff",
}
ABLATIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "ARM, posterior": ("arm", {"prior": "posterior"}),
    "ARM, position prior": ("arm", {"prior": "position"}),
    "ARM, no prior": ("arm", {"prior": "none"}),
    "ARM, no prior, binary rules": ("arm", {"prior": "none", "binary": True}),
    "UOP, both thresholds": ("pmi", {}),
    "UOP, support only": ("pmi", {"prune_interest": False}),
    "UOP, interest only": ("pmi", {"prune_support": False}),
    "UOP, no threshold": ("pmi", {"prune_support": False, "prune_interest": False}),
}
RANKERS = dict(zip(findings.MODELS, ("unigram", "pmi", "bigram", "arm"), strict=True))
SHORT = 4  # the most events in a short context
SOURCE = "Belyy and Van Durme"


def run(parts: Parts, *, learned: bool) -> dict[str, Any]:
    """Table 2 on the development set and Table 3 on the test set, on each longest chain."""
    rankers = RANKERS | ({"learned": "learned"} if learned else {})
    model = ScriptModel.train(parts.train, rankers=rankers.values(), **SETTINGS)
    dev, test = (part.trial(model, "longest") for part in (parts.dev, parts.test))
    ablation = {name: dev.run(model, ranker, **s) for name, (ranker, s) in ABLATIONS.items()}
    models = {name: test.run(model, ranker) for name, ranker in rankers.items()}
    return {
        "training_chains": len(model.statistics.chains),
        "vocabulary": len(model.vocabulary),
        "min_support": int(model.itemsets.min_support),
        "rules": len(model.rules),
        "dev_tests": len(dev.tests),
        "ablation": {
            name: {**outcome.figures(), "paper": {"recall@50": findings.ABLATION[name]}}
            for name, outcome in ablation.items()
        },
        "by_length": {
            name: {**row, "paper": _paper_figures(name)} for name, row in by_length(models).items()
        },
        "rankers": {name: {**o.figures(), "curve": o.curve()} for name, o in models.items()},
        "findings": _findings(ablation, models),
    }


def _paper_figures(bucket: str) -> dict[str, dict[str, float]]:
    """The paper's figures for each model at this length of context."""
    reported = zip(findings.MODELS, *findings.BY_LENGTH[bucket], strict=True)
    return {name: {"mrr": mrr, "recall@50": hits} for name, mrr, hits in reported}


def _findings(ablation: dict[str, Outcome], models: dict[str, Outcome]) -> list[Finding]:
    posterior, position, plain, binary, both, support, _, neither = ablation.values()
    priors = {"posterior": posterior, "position": position, "none": plain}
    lengths = {
        f"{name}, {SHORT + 1}+ events vs fewer": (
            models[name].with_lengths(SHORT + 1, inf),
            models[name].with_lengths(1, SHORT),
        )
        for name in findings.MODELS[1:]
    }
    metrics = ("recall@50", "mrr")
    found = [
        finding(
            SOURCE, "The support threshold helps (Table 2)", {"with vs without": (support, neither)}
        ),
        equivalence(
            SOURCE, "ARM with binary rules is unordered PMI (Table 2)", "ARM vs UOP", binary, both
        ),
        finding(SOURCE, "Longer rules help (Table 2)", {"all rules vs binary": (plain, binary)}),
        beats(SOURCE, "The posterior is the best prior (Table 2)", priors, "posterior"),
        beats(SOURCE, "ARM beats UNI, UOP and BG (Table 3)", models, "ARM", RANKERS, metrics),
        finding(SOURCE, "Longer contexts are easier (Table 3)", lengths),
    ]
    if "learned" in models:
        claim = "learned beats every count ranker in Belyy and Van Durme's setting"
        found.append(beats(findings.OURS, claim, models, "learned"))
    return found
