"""Where the right answer stands among all candidates."""

from typing import NamedTuple

import numpy as np

from narrative_spacy.model.kernels import kernel
from narrative_spacy.model.vocabulary import UNKNOWN

# Sums of logarithms that are equal on paper differ in their last bits.
TIE = 1e-9


class Scored(NamedTuple):
    """What a ranker says of a batch of tests.

    tests: (batch,) their numbers.
    scores: (batch, vocabulary) higher for likelier events.
    merits: (batch, choices) by which it picks one of the `choices`.
    unranked: the score of the events that a partial ranking leaves out.
    """

    tests: np.ndarray
    scores: np.ndarray
    merits: np.ndarray
    choices: np.ndarray
    unranked: float = -np.inf


@kernel
def rank_answers(scores: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """Ties share their mean rank, and an UNKNOWN answer has rank |V| + 1. A NaN score gives NaN."""
    size = scores.shape[1]
    ranks = np.full(len(answers), size + 1.0)
    for test, answer in enumerate(answers):
        if answer == UNKNOWN:
            continue
        row = scores[test]
        own = np.float64(row[answer])
        margin = TIE * min(1.0, abs(own))  # tiny probabilities are not all tied
        low, high = own - margin, own + margin
        above = reached = numbers = 0
        for event in range(size):
            above += row[event] > high
            reached += row[event] >= low
            numbers += row[event] == row[event]
        ranks[test] = (above + reached + 1) / 2 if numbers == size else np.nan
    return ranks
