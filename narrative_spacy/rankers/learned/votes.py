"""Votes from exact matches, which embeddings cannot represent.

A rule votes for an event that training saw with the same neighbours. A repetition votes for an
event that has the gap's neighbour elsewhere in the chain. Both join the network's softmax.
"""

from typing import NamedTuple

import numpy as np

from narrative_spacy.corpus.ragged import ranges, run_starts
from narrative_spacy.model.statistics import Arrays
from narrative_spacy.model.vocabulary import Vocabulary
from narrative_spacy.rankers.learned.inputs import Gaps
from narrative_spacy.rankers.learned.network import EMPTY

# The distances from the gap of a rule's two events. A distance of 0 makes a rule of one event.
PATTERNS = np.array([(-2, -1), (-1, 1), (1, 2), (-1, 0), (1, 0)])
MAX_ANTECEDENT_COUNT = 80  # the network learns commoner antecedents, so they need no rule
MAX_RULES = 400_000
REPETITION_REACH = 64  # the events on each side of a gap that are searched for a repetition
COUNT_SMOOTHING = np.array([0, 3])  # added to a rule's count, and to its antecedent's
TYPICAL_SURPRISE = 5  # -ln P(e) of an event of middling frequency


class Votes(NamedTuple):
    """One row a vote. Its logit is its features times weights fitted on held-out documents."""

    gaps: np.ndarray
    events: np.ndarray
    features: np.ndarray  # (votes, features), the first a constant 1
    reasons: np.ndarray  # (votes, 2) context events; the second may be EMPTY


def count_rules(gaps: Gaps, answers: np.ndarray, vocabulary: Vocabulary) -> Arrays:
    """How often each answer filled a gap with given neighbours, for at most MAX_RULES rules.

    If there are more, those with the lowest counts are dropped.
    """
    size = len(vocabulary)
    keys = _keys(_neighbours(gaps), size)
    cells, counts = np.unique((keys * size + answers[:, None])[keys >= 0], return_counts=True)
    keys, events = np.divmod(cells, size)
    starts = run_starts(keys)
    totals = np.repeat(np.add.reduceat(counts, starts), np.diff(starts, append=len(keys)))
    kept = totals <= MAX_ANTECEDENT_COUNT
    while kept.sum() > MAX_RULES:
        kept &= counts > counts[kept].min()
    return {
        "rule_keys": keys[kept].astype(np.min_scalar_type(-len(PATTERNS) * (size + 1) ** 2)),
        "rule_events": events[kept].astype(np.min_scalar_type(size)),
        "rule_counts": np.column_stack([counts, totals])[kept].astype(np.uint8),
    }


class ExactMatches:
    """Finds the votes of repetitions, and of the `rules` that `count_rules` returned."""

    def __init__(self, rules: Arrays, vocabulary: Vocabulary) -> None:
        self._rules = rules
        self._rarity = -np.log(vocabulary.probabilities) / TYPICAL_SURPRISE - 1

    def votes(self, gaps: Gaps) -> dict[str, Votes]:
        """The votes, by the name of the weights that score them."""
        return {
            "rule_weights": self._by_rules(gaps),
            "repetition_weights": self._by_repetitions(gaps),
        }

    def _by_rules(self, gaps: Gaps) -> Votes:
        """A vote for each event that training saw in a gap with the same two neighbours."""
        table, neighbours = self._rules["rule_keys"], _neighbours(gaps)
        keys = _keys(neighbours, len(self._rarity)).ravel().astype(table.dtype)
        starts = np.searchsorted(table, keys)
        lengths = np.searchsorted(table, keys, "right") - starts
        rows, asked = ranges(starts, lengths), np.repeat(np.arange(len(keys)), lengths)
        events = self._rules["rule_events"][rows].astype(np.intp)
        pairs = neighbours.reshape(-1, 2)
        reasons = np.where(pairs[:, :1] == EMPTY, pairs[:, ::-1], pairs)[asked]
        counts = np.log(self._rules["rule_counts"][rows] + COUNT_SMOOTHING)
        features = [np.ones(len(rows)), counts, reasons[:, 1] == EMPTY, self._rarity[events]]
        return Votes(asked // len(PATTERNS), events, np.column_stack(features), reasons)

    def _by_repetitions(self, gaps: Gaps) -> Votes:
        """A vote for each context event that has the gap's neighbour on one side or both."""
        longest = np.maximum(gaps.lefts - gaps.starts, gaps.ends - gaps.rights).max(initial=0)
        middle = min(longest, REPETITION_REACH) + 2
        around = gaps.events_at(gaps.rows(np.arange(-middle, middle + 1)))
        inner = around[:, 2:-2]

        def same(distance: int) -> np.ndarray:
            wanted = around[:, middle + distance, None]
            return (around[:, 2 + distance :][:, : inner.shape[1]] == wanted) & (wanted != EMPTY)

        cells = gap, slot = np.nonzero((same(-1) | same(1)) & (inner != EMPTY))
        far_left, left, right, far_right = (same(distance)[cells] for distance in (-2, -1, 1, 2))
        before, after, events = around[gap, middle - 1], around[gap, middle + 1], inner[cells]
        neighbour = np.where(left, before, after)
        features = [
            np.ones(len(gap)),
            left & right,
            1.0 * (left & far_left) + (right & far_right),
            left * self._rarity[before] + right * self._rarity[after],
            self._rarity[events],
            np.log(np.abs(slot + 2 - middle)) - 2,
            events == neighbour,
        ]
        reasons = np.column_stack([neighbour, np.where(events == neighbour, EMPTY, events)])
        return Votes(gap, events, np.column_stack(features), reasons)


def _neighbours(gaps: Gaps) -> np.ndarray:
    """(B, patterns, 2) the events at the patterns' distances, or EMPTY past an end of the chain."""
    return gaps.events_at(gaps.rows(PATTERNS.ravel())).reshape(-1, *PATTERNS.shape)


def _keys(neighbours: np.ndarray, size: int) -> np.ndarray:
    """(B, patterns) one number for each pattern and its two events, or -1 if it has none."""
    first, second = (neighbours[..., side].astype(np.int64) + 1 for side in (0, 1))
    keys = (np.arange(len(PATTERNS)) * (size + 1) + first) * (size + 1) + second
    return np.where(first + second > 0, keys, -1)
