"""Frequent itemsets, and the rules that they give."""

from dataclasses import dataclass

import numpy as np

PAD = -1


@dataclass(frozen=True, eq=False, repr=False)
class Itemsets:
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

    def __len__(self) -> int:
        return len(self.support)

    def __repr__(self) -> str:
        return f'<{len(self):,} itemsets; narrative_spacy.table(model, "itemsets") lists them>'

    @property
    def sizes(self) -> np.ndarray:
        return (self.members != PAD).sum(axis=1)


@dataclass(frozen=True, eq=False, repr=False)
class Rules:
    """Rules S -> e. `antecedents` is (rules, width), padded like `Itemsets.members`."""

    antecedents: np.ndarray
    consequents: np.ndarray
    support: np.ndarray
    interest: np.ndarray

    def __len__(self) -> int:
        return len(self.support)

    def __repr__(self) -> str:
        return f'<{len(self):,} rules; narrative_spacy.table(model, "rules") lists them>'

    @property
    def sizes(self) -> np.ndarray:
        return (self.antecedents != PAD).sum(axis=1)

    def lifts(self, probabilities: np.ndarray) -> np.ndarray:
        """Each rule's interestingness, divided by the probability of its antecedent by chance.

        That is the probability of drawing its events, in any order, by their frequencies.
        """
        factors = probabilities[self.antecedents] * np.arange(1, self.antecedents.shape[1] + 1)
        return self.interest / factors.prod(axis=1, where=self.antecedents != PAD)

    def take(self, rows: np.ndarray) -> "Rules":
        return Rules(*(column[rows] for column in vars(self).values()))


def interesting_rules(itemsets: Itemsets, min_interest: float) -> Rules:
    """Algorithm 1 of Belyy and Van Durme, with int(S -> e) = sup(S + e) / wsup_|S|(e) (Eq. 12)."""
    parts, sizes = [], itemsets.sizes
    for column, events in enumerate(itemsets.members.T):
        rows = np.flatnonzero(events != PAD)
        support = itemsets.support[rows]
        interest = support / itemsets.weighted[events[rows], sizes[rows] - 1]
        antecedents = np.delete(itemsets.members[rows], column, axis=1)
        rules = Rules(antecedents, events[rows], support, interest)
        parts.append(vars(rules.take(interest >= min_interest)).values())
    return Rules(*map(np.concatenate, zip(*parts, strict=True)))
