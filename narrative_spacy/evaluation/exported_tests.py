"""Cloze tests as JSON Lines, for outside systems and for error analysis."""

import gzip
import json
import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from narrative_spacy.corpus.chains import NO_TOKEN
from narrative_spacy.corpus.schema import WORD_FIELDS
from narrative_spacy.evaluation.held_out import ClozeTests
from narrative_spacy.evaluation.results import Results
from narrative_spacy.model.vocabulary import UNKNOWN
from narrative_spacy.outputs.files import output_file
from narrative_spacy.outputs.kinds import CLOZE_TESTS
from narrative_spacy.outputs.text import counted

logger = logging.getLogger(__name__)

GUESSES = 5


def export_tests(
    path: Path,
    tests: ClozeTests,
    choices: np.ndarray,
    results: Results,
    guesses: dict[str, np.ndarray],
    window: int,
) -> None:
    """Write one line per test. `guesses` holds, by ranker, (tests, top) ids padded with -1."""
    bounds = tests.whole_contexts.within(window).bounds
    if cut := int((bounds != tests.whole_contexts.bounds).any(axis=1).sum()):
        message = "cut the context of %s to %d events on each side; --window changes that"
        logger.warning(message, counted(cut, "written test"), window)
    write_records(path, _records(tests, bounds, choices, results, guesses))


def write_records(path: Path, records: Iterable[dict[str, Any]]) -> None:
    """Write a file of tests, one a line. It is gzipped if its name ends in .gz."""
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    with output_file(path, CLOZE_TESTS) as staged, opener(staged, "wb") as stream:
        for record in records:
            stream.write(json.dumps(record).encode() + b"\n")


def present_words(words: np.ndarray) -> list[dict[str, str]]:
    """For each row of (events, WORD_FIELDS) `words`, those that it has, by their fields' names."""
    return [
        {field: word for field, word in zip(WORD_FIELDS, row, strict=True) if word}
        for row in words.tolist()
    ]


def _records(
    tests: ClozeTests,
    bounds: np.ndarray,
    choices: np.ndarray,
    results: Results,
    guesses: dict[str, np.ndarray],
) -> Iterator[dict[str, Any]]:
    chains, names = tests.chains, tests.chains.types
    events = [names[event] for event in chains.events.tolist()]
    starts = [None if start == NO_TOKEN else start for start in chains.tokens_or_blanks().tolist()]
    arguments = present_words(chains.words_or_blanks())

    def named(ids: np.ndarray) -> list[tuple]:
        return [names[event] for event in ids.tolist() if event != UNKNOWN]

    for test, row in enumerate(tests.held_out.tolist()):
        first, left, right, end = bounds[test].tolist()
        yield {
            "id": tests.ids[test],
            "doc_id": results.doc_ids[results.documents[test]],
            "context": events[first:left] + events[right:end],
            "position": left - first,
            "arguments": arguments[first:left] + arguments[right:end],
            "choices": sorted([events[row], *named(choices[test, 1:])]),
            "answer": events[row],
            "in_vocabulary": bool(results.answers[test] != UNKNOWN),
            "start": starts[row],
            "context_starts": starts[first:left] + starts[right:end],
            "ranks": {name: ranks[test].item() for name, ranks in results.ranks.items()},
            "guesses": {name: named(guesses[name][test]) for name in results.ranks},
        }
