"""The multiple-choice narrative cloze (MCNC): each ranker's pick among five next events."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from narrative_spacy.errors import NarrativeError
from narrative_spacy.evaluation.choices import lifts, shares
from narrative_spacy.evaluation.exported_tests import present_words, write_records
from narrative_spacy.evaluation.mcnc_questions import CONTEXT, Questions
from narrative_spacy.evaluation.outside_scores import read_picks
from narrative_spacy.evaluation.results import Results
from narrative_spacy.model.queries import ARGUMENTS
from narrative_spacy.model.vocabulary import UNKNOWN
from narrative_spacy.rankers.base import Ranker

if TYPE_CHECKING:
    from narrative_spacy.prediction.script_model import ScriptModel

OVERLAP = "overlap"
"""The baseline that picks the choice with the most arguments that the context names."""


def answer_questions(
    model: "ScriptModel",
    questions: Questions,
    rankers: Mapping[str, Ranker],
    outside: Mapping[str, Path],
    *,
    baseline: bool,
    write_tests: Path | None,
) -> Results:
    """Each ranker's credit on each question. One that reads words also runs without arguments."""
    tests = questions.tests
    options = [[tests.chains.types[event] for event in row] for row in questions.choices.tolist()]
    # The files are read first, so that a bad one is refused before our rankers take their time.
    from_files = {name: read_picks(path, tests.ids, options) for name, path in outside.items()}
    scores = {OVERLAP: _overlaps(questions)} if baseline else {}
    for name, ranker in rankers.items():
        if ranker.needs_words:
            bare = questions.without_arguments()
            scores[f"{name} without arguments"] = _choice_scores(model, name, ranker, bare)
        scores[name] = _choice_scores(model, name, ranker, questions)
    picks = {name: shares(values) for name, values in (scores | from_files).items()}
    results = Results(
        protocol="mcnc",
        vocabulary=len(model.vocabulary),
        left_out=tests.left_out,
        doc_ids=tests.chains.doc_ids,
        documents=tests.chains.documents[tests.owners],
        lengths=np.full(len(tests), CONTEXT),
        answers=tests.answers,
        ranks={},
        choices={name: values[:, 0] for name, values in picks.items()},
    )
    if write_tests:
        write_records(write_tests, _records(questions, options, results, picks))
    return results


def _choice_scores(
    model: "ScriptModel", name: str, ranker: Ranker, questions: Questions
) -> np.ndarray:
    """(questions, choices) each choice's lift, plus the ranker's score for its arguments.

    A choice outside the vocabulary comes last. A ranker that reads no context has no lift, so it
    is judged by its own score: `unigram` picks the commonest event.
    """
    found = []
    for first in range(0, len(questions), ranker.batch_size):
        batch = slice(first, first + ranker.batch_size)
        queries, choices = questions.queries(batch), np.maximum(questions.choices[batch], UNKNOWN)
        weights = ranker.prior_weights(queries.positions) * (ranker.reach != 0)
        scores = lifts(ranker, model.score(ranker, queries), choices, weights)
        scores += ranker.score_arguments(queries, questions.choice_words[batch])
        if np.isnan(scores).any():
            raise NarrativeError(f"ranker {name!r} gave a score that is not a number")
        found.append(np.where(choices == UNKNOWN, -np.inf, scores))
    return np.vstack(found)


def _overlaps(questions: Questions) -> np.ndarray:
    """(questions, choices) how many of a choice's arguments the context names."""
    counts = []
    for context, choices in zip(questions.context_words, questions.choice_words, strict=True):
        named = set(filter(None, context[:, ARGUMENTS].ravel()))
        counts.append([len(named.intersection(words)) for words in choices[:, ARGUMENTS]])
    return np.array(counts, float)


def _records(
    questions: Questions,
    options: list[list[tuple]],
    results: Results,
    picks: Mapping[str, np.ndarray],
) -> Iterator[dict[str, Any]]:
    """The questions as `--write-tests` gives them, with the choices in alphabetical order."""
    names = questions.tests.chains.types
    for test, choices in enumerate(options):
        order = sorted(range(len(choices)), key=choices.__getitem__)
        yield {
            "id": questions.tests.ids[test],
            "doc_id": results.doc_ids[results.documents[test]],
            "context": [names[event] for event in questions.context[test]],
            "position": CONTEXT,
            "arguments": present_words(questions.context_words[test]),
            "choices": [choices[column] for column in order],
            "choice_arguments": present_words(questions.choice_words[test, order]),
            "answer": choices[0],
            "in_vocabulary": bool(results.answers[test] != UNKNOWN),
            "guesses": {
                name: [choices[column] for column in order if values[test, column]]
                for name, values in picks.items()
            },
        }
