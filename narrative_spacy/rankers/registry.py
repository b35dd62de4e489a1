"""Rankers by name: ours, and any that a user or another package registers."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from runpy import run_path
from traceback import extract_tb
from typing import TYPE_CHECKING

import catalogue

from narrative_spacy.errors import NarrativeError

if TYPE_CHECKING:
    from narrative_spacy.rankers.base import Ranker

# In spaCy's namespace without importing spaCy. Entry points: spacy_narrative_rankers.
rankers = catalogue.Registry(("spacy", "narrative_rankers"), entry_points=True)

# Imported on first use, since most of them load Numba.
BUILT_IN = {
    "unigram": ("base", "UnigramRanker"),
    "pmi": ("pairs", "PmiRanker"),
    "ordered-pmi": ("pairs", "OrderedPmiRanker"),
    "bigram": ("pairs", "BigramRanker"),
    "arm": ("arm", "ArmRanker"),
    "learned": ("learned.ranker", "LearnedRanker"),
}


PREFERRED_RANKERS = ("learned", "arm", "bigram")
"""A model predicts with the first of these that it has."""


def ranker_class(name: str) -> "type[Ranker]":
    """The class of the built-in or registered ranker called `name`."""
    if name in BUILT_IN:
        module, attribute = BUILT_IN[name]
        return getattr(import_module(f"{__package__}.{module}"), attribute)
    if name not in rankers:
        names = ", ".join([*BUILT_IN, *sorted(rankers.get_all())])
        raise NarrativeError(
            f"unknown ranker {name!r}; choose from {names}, or load your own with --code"
        )
    return rankers.get(name)


def ranker_names(given: str | Iterable[str] | None, *, default: Iterable[str]) -> list[str]:
    """One name or several as a list, or the `default` names for None."""
    if given is None:
        return list(default)
    return [given] if isinstance(given, str) else list(given)


def needs_words(names: Iterable[str]) -> bool:
    """Whether any of the rankers reads particles and arguments."""
    classes = [ranker_class(name) for name in names]
    return any(ranker.needs_words for ranker in classes)


def run_code(path: Path | None) -> None:
    """Run a user's Python file, which registers rankers."""
    if path is None:
        return
    try:
        run_path(str(path))
    except OSError:
        raise
    except Exception as error:
        lines = [
            f":{at.lineno}" for at in extract_tb(error.__traceback__) if at.filename == str(path)
        ]
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise NarrativeError(f"{path}{lines[-1] if lines else ''}: {cause}") from error
