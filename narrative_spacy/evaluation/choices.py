"""The ordinary cloze test's wrong candidates, and how a pick among choices is judged."""

import numpy as np

from narrative_spacy.evaluation.contexts import Contexts
from narrative_spacy.evaluation.ranking import TIE
from narrative_spacy.model.kernels import kernel
from narrative_spacy.model.vocabulary import UNKNOWN
from narrative_spacy.rankers.base import Ranker

CHOICES = 5
_DRAWS = 8 * CHOICES  # the most random draws for one test


def draw_choices(
    contexts: Contexts, answers: np.ndarray, counts: np.ndarray, *, novel: bool, seed: int
) -> np.ndarray:
    """(tests, 5) the answer and four distinct distractors, padded with UNKNOWN if too few exist.

    Distractors are drawn by training frequency. Under `novel`, none is in the test's chain.
    """
    rng = np.random.default_rng(seed)
    pool = rng.choice(len(counts), len(answers) * CHOICES + _DRAWS, p=counts / counts.sum())
    distractors = _distractors(
        pool, contexts.chains.events, contexts.bounds, answers, len(counts), novel
    )
    return np.column_stack([answers, distractors])


@kernel
def _distractors(
    pool: np.ndarray,
    events: np.ndarray,
    bounds: np.ndarray,
    answers: np.ndarray,
    size: int,
    novel: bool,
) -> np.ndarray:
    distractors = np.full((len(answers), CHOICES - 1), UNKNOWN)
    barred = np.full(size + 1, -1)  # the last place stands for UNKNOWN
    drawn = 0
    for test in range(len(answers)):
        barred[answers[test]] = test
        if novel:
            for event in events[bounds[test, 0] : bounds[test, 3]]:
                barred[event] = test
        found = 0
        # When draws keep failing, the commonest events that are allowed fill the rest.
        for attempt in range(_DRAWS + size):
            event = pool[drawn % len(pool)] if attempt < _DRAWS else attempt - _DRAWS
            drawn += 1
            if barred[event] != test:
                barred[event], distractors[test, found] = test, event
                found += 1
                if found == CHOICES - 1:
                    break
    return distractors


def lifts(
    ranker: Ranker, scores: np.ndarray, choices: np.ndarray, prior_weights: np.ndarray
) -> np.ndarray:
    """(tests, choices) each choice's log score, minus its term for ln P(e).

    With distractors drawn from P(e), the likeliest answer has the highest P(e | context) / P(e).
    """
    chosen = np.take_along_axis(scores, choices, axis=1).astype(np.float64)
    if ranker.gives_probabilities:
        chosen = np.log(chosen, out=np.full_like(chosen, -np.inf), where=chosen > 0)
    return chosen - prior_weights[:, None] * np.log(ranker.vocabulary.probabilities[choices])


def credit(choice_scores: np.ndarray, choices: np.ndarray) -> np.ndarray:
    """(tests,) 1 / n if the answer is among n choices tied for first place, and otherwise 0.

    An UNKNOWN answer gets 0.
    """
    return shares(choice_scores, choices != UNKNOWN)[:, 0]


def shares(choice_scores: np.ndarray, present: np.ndarray | bool = True) -> np.ndarray:
    """(tests, choices) 1 / n for each of the n `present` choices tied for first place, else 0."""
    best = choice_scores.max(axis=1, keepdims=True, where=present, initial=-np.inf)
    is_first = present & (choice_scores >= best - TIE * np.minimum(1, np.abs(best)))
    return is_first / np.maximum(is_first.sum(axis=1, keepdims=True), 1)
