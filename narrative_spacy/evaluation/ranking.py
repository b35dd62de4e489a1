"""Where the right answer stands among all candidates, and among five."""

import numpy as np

from narrative_spacy.corpus.chains import Chains
from narrative_spacy.model.kernels import kernel
from narrative_spacy.model.vocabulary import UNKNOWN

CHOICES = 5
# Sums of logarithms that are equal on paper differ in their last bits.
TIE = 1e-9
_DRAWS = 8 * CHOICES


def draw_rivals(
    chains: Chains,
    chain: np.ndarray,
    answers: np.ndarray,
    counts: np.ndarray,
    *,
    novel: bool,
    seed: int,
) -> np.ndarray:
    """(tests, 4) distinct wrong candidates, or UNKNOWN where the vocabulary has too few.

    They are drawn by training frequency, as if from other chains (Granroth-Wilding and Clark 2016).
    """
    rng = np.random.default_rng(seed)
    pool = rng.choice(len(counts), len(answers) * CHOICES + _DRAWS, p=counts / counts.sum())
    return _rivals(pool, chains.events, chains.offsets, chain, answers, len(counts), novel)


@kernel
def _rivals(
    pool: np.ndarray,
    events: np.ndarray,
    offsets: np.ndarray,
    chain: np.ndarray,
    answers: np.ndarray,
    size: int,
    novel: bool,
) -> np.ndarray:
    rivals = np.full((len(answers), CHOICES - 1), UNKNOWN)
    barred = np.full(size + 1, -1)  # the last place stands for UNKNOWN
    drawn = 0
    for test in range(len(answers)):
        barred[answers[test]] = test
        if novel:
            for event in events[offsets[chain[test]] : offsets[chain[test] + 1]]:
                barred[event] = test
        found = 0
        # When draws keep failing, the commonest events that are allowed fill the rest.
        for attempt in range(_DRAWS + size):
            event = pool[drawn % len(pool)] if attempt < _DRAWS else attempt - _DRAWS
            drawn += 1
            if barred[event] != test:
                barred[event], rivals[test, found] = test, event
                found += 1
                if found == CHOICES - 1:
                    break
    return rivals


@kernel
def rank_answers(
    scores: np.ndarray, answers: np.ndarray, rivals: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each answer's rank, and its share of the first place among itself and its rivals.

    Ties share their mean rank, and an UNKNOWN answer has rank |V| + 1. A NaN score gives NaN.
    """
    size = scores.shape[1]
    ranks, shares = np.full(len(answers), size + 1.0), np.zeros(len(answers))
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
        beaten, tied = False, 1
        for rival in rivals[test]:
            if rival != UNKNOWN:
                beaten |= row[rival] > high
                tied += row[rival] >= low
        shares[test] = 0.0 if beaten else 1 / tied
    return ranks, shares
