"""Frequent itemsets, and the rules that they give."""

from typing import NamedTuple

import numpy as np

PAD = -1


class Itemsets(NamedTuple):
    """The frequent sets of two or more events, smallest first.

    members: (sets, width) event ids in falling order, padded with PAD.
    support: (sets,) the number of chains that hold each set.
    weighted: (events, width) wsup_n(e); column 0 is an event's own support.
    min_support: the threshold, as an array of no dimensions.
    """

    members: np.ndarray
    support: np.ndarray
    weighted: np.ndarray
    min_support: np.ndarray

    @property
    def sizes(self) -> np.ndarray:
        return (self.members != PAD).sum(axis=1)


class Rules(NamedTuple):
    """Rules S -> e. `antecedents` is (rules, width), padded like `Itemsets.members`."""

    antecedents: np.ndarray
    consequents: np.ndarray
    support: np.ndarray
    interest: np.ndarray

    @property
    def sizes(self) -> np.ndarray:
        return (self.antecedents != PAD).sum(axis=1)

    def take(self, rows: np.ndarray) -> "Rules":
        return Rules(*(column[rows] for column in self))


def interesting_rules(itemsets: Itemsets, min_interest: float) -> Rules:
    """Algorithm 1 of Belyy and Van Durme, with int(S -> e) = sup(S + e) / wsup_|S|(e) (Eq. 12)."""
    parts, sizes = [], itemsets.sizes
    for column, events in enumerate(itemsets.members.T):
        rows = np.flatnonzero(events != PAD)
        support = itemsets.support[rows]
        interest = support / itemsets.weighted[events[rows], sizes[rows] - 1]
        antecedents = np.delete(itemsets.members[rows], column, axis=1)
        rules = Rules(antecedents, events[rows], support, interest)
        parts.append(rules.take(interest >= min_interest))
    return Rules(*map(np.concatenate, zip(*parts, strict=True)))
