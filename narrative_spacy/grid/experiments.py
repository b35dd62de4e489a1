"""Running the experiments on chain files."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from narrative_spacy.errors import NarrativeError
from narrative_spacy.grid import belyy, jans, papers
from narrative_spacy.grid.parts import read_parts

STUDIES = {"jans": jans.run, "belyy": belyy.run}


def run_experiments(
    files: dict[str, list[Path]], *, only: Collection[str], sample: int, seed: int
) -> dict[str, Any]:
    """The JSON-safe results of the studies in `only`, with the `learned` ranker if it is named.

    A study for which the corpus is too small is listed under `skipped`, with the reason.
    """
    learned = "learned" in only
    parts = read_parts(files, words=learned, sample=sample, seed=seed)
    studies, skipped = {}, {}
    for name in filter(only.__contains__, STUDIES):
        try:
            studies[name] = STUDIES[name](parts, learned=learned)
        except NarrativeError as error:
            skipped[name] = str(error)
    if not studies:
        raise NarrativeError(f"{files['train'][0]}: {next(iter(skipped.values()))}")
    return {
        "corpus": parts.sizes(),
        **studies,
        "skipped": skipped,
        "out_of_reach": list(papers.OUT_OF_REACH),
    }
