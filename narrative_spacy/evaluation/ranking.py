"""The rank of the right answer among all candidates."""

from typing import NamedTuple

import numpy as np

from narrative_spacy.model.kernels import kernel
from narrative_spacy.model.vocabulary import UNKNOWN

# Scores this close are tied, since equal sums of logarithms can differ by rounding.
TIE = 1e-9


class Scored(NamedTuple):
    """One ranker's scores for a batch of tests.

    tests: (batch,) the tests' numbers.
    scores: (batch, vocabulary) higher for likelier events.
    choice_scores: (batch, choices) the highest is the ranker's pick in the multiple-choice test.
    choices: (batch, choices) the ids of the answer and the wrong candidates.
    unranked: the score of the events that a partial ranking leaves out.
    """

    tests: np.ndarray
    scores: np.ndarray
    choice_scores: np.ndarray
    choices: np.ndarray
    unranked: float = -np.inf


@kernel
def rank_answers(scores: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """(tests,) each answer's rank: |V| + 1 if it is UNKNOWN, and NaN if any score is NaN.

    Tied events share their mean rank.
    """
    size = scores.shape[1]
    ranks = np.full(len(answers), size + 1.0)
    for test, answer in enumerate(answers):
        if answer == UNKNOWN:
            continue
        row = scores[test]
        own = np.float64(row[answer])
        margin = TIE * min(1.0, abs(own))  # relative below 1, or tiny probabilities would all tie
        low, high = own - margin, own + margin
        above = at_least = not_nan = 0
        for event in range(size):
            above += row[event] > high
            at_least += row[event] >= low
            not_nan += row[event] == row[event]
        ranks[test] = (above + at_least + 1) / 2 if not_nan == size else np.nan
    return ranks
