"""The narrative cloze test."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from narrative_spacy import defaults
from narrative_spacy.errors import NarrativeError
from narrative_spacy.evaluation.choices import credit, draw_choices, lifts
from narrative_spacy.evaluation.contexts import score_contexts
from narrative_spacy.evaluation.exported_tests import GUESSES, export_tests
from narrative_spacy.evaluation.held_out import ClozeTests, cloze_tests
from narrative_spacy.evaluation.mcnc import OVERLAP, answer_questions
from narrative_spacy.evaluation.mcnc_questions import make_questions
from narrative_spacy.evaluation.outside_scores import outside_names, read_scores
from narrative_spacy.evaluation.ranking import Scored, rank_answers
from narrative_spacy.evaluation.results import Results
from narrative_spacy.model.itemsets import PAD
from narrative_spacy.outputs.files import check_file
from narrative_spacy.outputs.kinds import CLOZE_TESTS
from narrative_spacy.prediction.script_model import ScriptModel
from narrative_spacy.rankers.base import Ranker
from narrative_spacy.rankers.registry import ranker_names
from narrative_spacy.rankers.shortlist import best


def evaluate(
    model: ScriptModel | str | PathLike[str],
    tests: Any,
    rankers: Iterable[str] | None = None,
    *,
    mcnc: bool = False,
    sample: int | None = None,
    baseline: bool = True,
    include_training: bool = False,
    scores: str | PathLike[str] | Iterable[str | PathLike[str]] = (),
    write_tests: str | PathLike[str] | None = None,
    window: int = defaults.WINDOW,
    seed: int = 0,
) -> Results:
    """Rank each test's answer with `rankers` (by default all) and the unigram `baseline`.

    Args:
        model: A model, or its folder.
        tests: Chains as for `ScriptModel.train`, or what `cloze_tests` made of them.
        mcnc: Run the multiple-choice narrative cloze instead, where events have their arguments.
        sample: Run only this many tests. For the ordinary test, `tests` must then be chains.
        include_training: Test on the documents that the model was trained on too.
        scores: Files with the rankings of outside systems, each of which is one more ranker.
        write_tests: A file for the tests, with `window` events on each side of the gap.
    """
    if isinstance(model, str | PathLike):
        model = ScriptModel.load(Path(model))
    names = (["unigram"] if baseline else []) + ranker_names(rankers, default=model.rankers)
    trained = {name: model.ranker(name) for name in names}
    outside = outside_names(scores, [*trained, OVERLAP] if mcnc else trained)
    output = Path(write_tests) if write_tests else None
    if output:
        check_file(output, CLOZE_TESTS)
    if not isinstance(tests, ClozeTests):
        size = None if mcnc else sample
        tests = cloze_tests(model, tests, sample=size, include_training=include_training, seed=seed)
    elif sample and not mcnc:
        raise NarrativeError("these tests are already made; give `sample` to `cloze_tests`")
    tests.check_model(model)
    if mcnc:
        questions = make_questions(tests, model.vocabulary, sample=sample, seed=seed)
        return answer_questions(
            model, questions, trained, outside, baseline=baseline, write_tests=output
        )
    novel = model.settings.protocol == "novel"
    choices = draw_choices(
        tests.contexts, tests.answers, model.vocabulary.counts, novel=novel, seed=seed
    )
    # The files are read first, so that a bad one is refused before our rankers take their time.
    sources = {n: read_scores(f, tests, choices, model.vocabulary) for n, f in outside.items()}
    sources |= {name: _score(model, ranker, tests, choices) for name, ranker in trained.items()}
    ranks, credits, guesses = {}, {}, {}
    for name, batches in sources.items():
        ranks[name], credits[name], guesses[name] = _outcomes(
            name, batches, tests, novel=novel, top=GUESSES if output else 0
        )
    order = [*trained, *outside]
    results = Results(
        protocol=model.settings.protocol,
        vocabulary=len(model.vocabulary),
        left_out=tests.left_out,
        doc_ids=tests.chains.doc_ids,
        documents=tests.chains.documents[tests.owners],
        lengths=tests.chains.lengths[tests.owners] - 1,
        answers=tests.answers,
        ranks={name: ranks[name] for name in order},
        choices={name: credits[name] for name in order},
    )
    if output:
        export_tests(output, tests, choices, results, guesses, window)
    return results


def _score(
    model: ScriptModel, ranker: Ranker, tests: ClozeTests, choices: np.ndarray
) -> Iterator[Scored]:
    weights = ranker.prior_weights(tests.contexts.positions)
    for rows, scores in score_contexts(model, ranker, tests.contexts):
        yield Scored(
            rows, scores, lifts(ranker, scores, choices[rows], weights[rows]), choices[rows]
        )


def _outcomes(
    name: str, batches: Iterable[Scored], tests: ClozeTests, *, novel: bool, top: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each test, the answer's rank, its credit among the choices, and the `top` guesses."""
    ranks, credits = np.empty(len(tests)), np.empty(len(tests))
    guesses = np.full((len(tests), top), PAD)
    with tqdm(total=len(tests), desc=name, unit="test", disable=None, leave=False) as bar:
        for rows, scores, choice_scores, choices, unranked in batches:
            answers = tests.answers[rows]
            if novel:
                tests.contexts.take(rows).rule_out_chain(scores, answers)
            ranks[rows], credits[rows] = (
                rank_answers(scores, answers),
                credit(choice_scores, choices),
            )
            if top:
                scores[scores == unranked] = -np.inf
                found = best(scores, top)
                guesses[rows, : found.shape[1]] = found
            bar.update(len(rows))
    if np.isnan(ranks).any():
        raise NarrativeError(f"ranker {name!r} gave a score that is not a number")
    return ranks, credits, guesses
