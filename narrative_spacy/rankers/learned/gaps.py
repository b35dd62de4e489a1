"""Gaps in chains, as the network and its memory read them."""

from typing import NamedTuple

import numpy as np

from narrative_spacy.rankers.learned.network import EMPTY


class Gaps(NamedTuple):
    """B gaps in flat chains. Gap `i` lies between `starts[i]:lefts[i]` and `rights[i]:ends[i]`."""

    events: np.ndarray  # (events,) vocabulary ids
    words: np.ndarray  # (events, fields) word rows, or EMPTY
    starts: np.ndarray
    lefts: np.ndarray
    rights: np.ndarray
    ends: np.ndarray

    def rows(self, distances: np.ndarray) -> np.ndarray:
        """(B, distances) the index of the event at each distance, or EMPTY. 0 is the gap."""
        rows = np.where(distances < 0, self.lefts[:, None], self.rights[:, None] - 1) + distances
        inside = (rows >= self.starts[:, None]) & (rows < self.ends[:, None]) & (distances != 0)
        return np.where(inside, rows, EMPTY)

    def events_at(self, rows: np.ndarray) -> np.ndarray:
        """The vocabulary id at each of `rows`, or EMPTY."""
        found, filled = np.full(rows.shape, EMPTY, np.int32), rows != EMPTY
        found[filled] = self.events[rows[filled]]
        return found
