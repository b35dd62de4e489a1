"""Reading an outside system's rankings of the tests that `export_tests` wrote."""

import gzip
import json
import logging
from collections.abc import Callable, Collection, Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from narrative_spacy.errors import NarrativeError
from narrative_spacy.evaluation.held_out import ClozeTests
from narrative_spacy.evaluation.ranking import Scored
from narrative_spacy.model.vocabulary import UNKNOWN, Vocabulary
from narrative_spacy.outputs.kinds import DAMAGED_GZIP
from narrative_spacy.outputs.text import counted, printable
from narrative_spacy.rankers.base import BATCH_CELLS
from narrative_spacy.texts.decoding import by_lines, decode_piece

logger = logging.getLogger(__name__)

UNRANKED = 0.0
_SAME_OPTIONS = "use the model, chains, --mcnc, --longest, --sample and --seed that wrote the tests"
_EXPECTED_RANKING = 'expected a line like {"id": ..., "ranking": [["eat", "nsubj"]]}'
T = TypeVar("T")


def outside_names(
    files: str | PathLike[str] | Iterable[str | PathLike[str]], taken: Collection[str]
) -> dict[str, Path]:
    """The files by the names of their rankers: llm.jsonl is `llm`."""
    named: dict[str, Path] = {}
    for path in map(Path, [files] if isinstance(files, str | PathLike) else files):
        name = Path(path.stem if path.suffix.lower() == ".gz" else path).stem
        if name in taken or name in named:
            raise NarrativeError(f"{path}: another ranker is called {name!r}; rename the file")
        named[name] = path
    return named


def read_scores(
    path: Path, tests: ClozeTests, choices: np.ndarray, vocabulary: Vocabulary
) -> Iterator[Scored]:
    """The file's rankings as scores, a batch at a time. It must answer every test once."""
    reader, size = _RankingReader(tests, choices, vocabulary), BATCH_CELLS // len(vocabulary) + 1
    batch = []
    for answer in _answers(path, tests.ids, reader.read):
        batch.append(answer)
        if len(batch) == size:
            yield _scored(batch, choices, len(vocabulary))
            batch = []
    if batch:
        yield _scored(batch, choices, len(vocabulary))
    reader.finish(path)


def read_picks(path: Path, ids: list[str], options: list[list[tuple]]) -> np.ndarray:
    """(tests, choices) 1 for each test's `choice`, or else for the first choice in its `ranking`.

    A ranking that has none of the test's `options` leaves them tied.
    """

    def read(test: int, record: dict) -> tuple[int, list[int]]:
        if record.get("choice") is not None:
            return test, [_column(record["choice"], options[test])]
        if not isinstance(record.get("ranking"), list):
            raise NarrativeError('expected a line like {"id": ..., "choice": ["eat", "nsubj"]}')
        ranked = [event for event in map(_event, record["ranking"]) if event in options[test]]
        return test, [options[test].index(event) for event in ranked[:1]]

    picks = np.zeros((len(ids), len(options[0])))
    for test, columns in _answers(path, ids, read):
        picks[test, columns] = 1
    if not picks.any():
        raise NarrativeError(f"{path}: ranks no choice of any test; {_SAME_OPTIONS}")
    return picks


def _answers(path: Path, ids: list[str], read: Callable[[int, dict], T]) -> Iterator[T]:
    """What `read` makes of each line, given its test's number. Every test must come once."""
    unanswered = {name: number for number, name in enumerate(ids)}
    for number, line in _lines(path):
        try:
            if not isinstance(record := json.loads(line), dict):
                raise NarrativeError(_EXPECTED_RANKING)
            name = record.get("id")
            if (test := unanswered.pop(str(name), None)) is None:
                unknown = f"no test has the id {name!r}; {_SAME_OPTIONS}"
                raise NarrativeError(f"the id {name!r} comes twice" if name in ids else unknown)
            yield read(test, record)
        except (ValueError, RecursionError, NarrativeError) as error:
            cause = (
                f"broken JSON: {error.msg}" if isinstance(error, json.JSONDecodeError) else error
            )
            raise NarrativeError(f"{path}:{number}: {cause}") from error
    if unanswered:
        raise NarrativeError(
            f"{path}: lacks {counted(len(unanswered), 'test')} of {len(ids):,}, "
            f"such as {next(iter(unanswered))!r}; rank them all, and {_SAME_OPTIONS}"
        )


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rb") as stream, by_lines(stream) as text:
            for number, line in enumerate(text, 1):
                if line.strip():
                    yield number, line if line.isascii() else decode_piece(line, path)
    except (*DAMAGED_GZIP, UnicodeError) as error:
        raise NarrativeError(f"{path}: cannot be read: {error}") from error


Answer = tuple[int, np.ndarray, int | None]
"""A test's number, the ids of its ranking, and the column of its choice if it has one."""


def _scored(batch: list[Answer], choices: np.ndarray, size: int) -> Scored:
    tests, scores = np.array([test for test, _, _ in batch]), np.full((len(batch), size), UNRANKED)
    for row, (_, ranking, _) in zip(scores, batch, strict=True):
        np.maximum.at(
            row, ranking, np.arange(len(ranking), 0.0, -1)
        )  # a repeat keeps its first rank
    choice_scores = np.take_along_axis(scores, choices[tests], axis=1)
    for row, (_, _, choice) in zip(choice_scores, batch, strict=True):
        if choice is not None:
            row[choice] = np.inf
    return Scored(tests, scores, choice_scores, choices[tests], UNRANKED)


class _RankingReader:
    """Checks each line against the tests, and at the end the file as a whole."""

    def __init__(self, tests: ClozeTests, choices: np.ndarray, vocabulary: Vocabulary) -> None:
        self._tests, self._choices, self._vocabulary = tests, choices, vocabulary
        self._guesses = self._unknown_guesses = self._rankings_of_choices = 0
        self._first_unknown: tuple | None = None

    def read(self, test: int, record: dict) -> Answer:
        if not isinstance(record.get("ranking"), list):
            raise NarrativeError(_EXPECTED_RANKING)
        ranking = self._known_ids(record["ranking"])
        options = self._options(test)
        if 1 < len(record["ranking"]) <= len(options):
            self._rankings_of_choices += set(map(tuple, record["ranking"])) <= set(options)
        if record.get("choice") is None:
            return test, ranking, None
        return test, ranking, _column(record["choice"], options)

    def _known_ids(self, events: list) -> np.ndarray:
        """The ids of those `events` that are in the vocabulary. The others are counted."""
        try:
            ids = self._vocabulary.encode(map(tuple, events))
        except TypeError:  # not pairs of strings; `_event` raises the error below
            ids = np.full(len(events), UNKNOWN)
        known = ids != UNKNOWN
        unknown = [_event(events[place]) for place in np.flatnonzero(~known).tolist()]
        self._guesses += len(events)
        self._unknown_guesses += len(unknown)
        self._first_unknown = self._first_unknown or next(iter(unknown), None)
        return ids[known]

    def _options(self, test: int) -> list[tuple]:
        chains = self._tests.chains
        distractors = [event for event in self._choices[test, 1:].tolist() if event != UNKNOWN]
        return [chains.types[e] for e in (chains.events[self._tests.held_out[test]], *distractors)]

    def finish(self, path: Path) -> None:
        """Refuse a file that lacks known events, and warn of unusable guesses."""
        if self._first_unknown:
            example = "/".join(self._first_unknown)
            if self._unknown_guesses == self._guesses:
                raise NarrativeError(
                    f"{path}: ranks no event that the model knows: it has {example}, and the model "
                    f"has such as {'/'.join(self._vocabulary[0])}"
                )
            share = f"{self._unknown_guesses:,} of {self._guesses:,} guesses"
            message = f"{path}: passed over {share} as outside the vocabulary, such as {example}"
            logger.warning("%s", printable(message))
        if self._rankings_of_choices == len(self._tests) and len(self._vocabulary) > len(
            self._choices.T
        ):
            message = f"{path}: ranks only the choices, so compare nothing but its multiple_choice"
            logger.warning("%s", printable(message))


def _column(choice: Any, options: list[tuple]) -> int:
    if (event := _event(choice)) not in options:
        raise NarrativeError(f"{'/'.join(event)} is not among the choices; {_SAME_OPTIONS}")
    return options.index(event)


def _event(value: Any) -> tuple[str, str]:
    match value:
        case [str(verb), str(dep)]:
            return verb, dep
    raise NarrativeError(f'an event must be a pair like ["eat", "nsubj"], not {value!r:.60}')
