"""The sequences of events that match a pattern, in O(n log n) time and O(n) memory for each term.

Which events can still complete a pattern depends on the value of X, and a long chain has thousands
of values. So those events are never listed for each value. The events of a term that lead to one
occurrence of X are consecutive among that term's candidates, and only their range is kept.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from narrative_spacy.corpus.ragged import run_starts

# Two numbers are sorted as one key, `major * _STRIDE + minor`. Row numbers stay below half of it.
_STRIDE = 1 << 32
_LONGEST_GAP = _STRIDE // 2


class Candidates(NamedTuple):
    """The events that fit one term of a pattern, in the order of the corpus.

    Attributes:
        rows: Their row numbers.
        times: From `event_times`.
        within: The longest gap in time since the event of the term before, or None for any.
        values: The value that each event gives X, or None if the term is not X.
    """

    rows: np.ndarray
    times: np.ndarray
    within: int | None
    values: np.ndarray | None

    @property
    def longest_gap(self) -> int:
        return min(self.within or _LONGEST_GAP, _LONGEST_GAP)

    def first_after(self, times: np.ndarray) -> np.ndarray:
        """For each time, the index of the first candidate that is later."""
        return np.searchsorted(self.times, times, side="right")

    def take(self, mask: np.ndarray) -> "Candidates":
        values = None if self.values is None else self.values[mask]
        return Candidates(self.rows[mask], self.times[mask], self.within, values)


class _Ranges(NamedTuple):
    """The candidates `firsts` to `lasts` of a term, which complete the pattern if X is `values`.

    They are sorted by value, and then by position. Ranges of one value may overlap.
    """

    values: np.ndarray
    firsts: np.ndarray
    lasts: np.ndarray

    def first_from(self, values: np.ndarray, indices: np.ndarray) -> np.ndarray:
        """For each value, the first candidate from its index on that is in a range, or -1."""
        found = np.searchsorted(self.values * _STRIDE + self.lasts, values * _STRIDE + indices)
        exists = np.append(self.values, -1)[found] == values
        return np.where(exists, np.maximum(np.append(self.firsts, 0)[found], indices), -1)


def event_times(chains: np.ndarray, verb_numbers: np.ndarray) -> np.ndarray:
    """Times that rise by one with each verb of a chain, and by more than any gap between chains."""
    return chains * _STRIDE + verb_numbers


def find_matches(terms: Sequence[Candidates]) -> np.ndarray:
    """(matches, terms) the rows of each match, in the order of their last events.

    Each event of the first term is followed to its nearest completion, for each value of X. Of
    the matches that end in one verb, the one that starts last is kept, and of those the one with
    the lowest value of X.
    """
    terms = _with_successors(terms)
    ranges = _ranges_of_x(terms)
    # All the events in a range lead to the same end, so only the last can start a match.
    indices = ranges[0].lasts if ranges else np.arange(len(terms[0].rows))
    paths = np.empty((len(indices), len(terms)), np.int64)
    paths[:, 0], times = terms[0].rows[indices], terms[0].times[indices]
    for place, term in enumerate(terms[1:], 1):
        indices = term.first_after(times)
        if place in ranges:
            indices = ranges[place].first_from(ranges[0].values, indices)
        paths[:, place], times = term.rows[indices], term.times[indices]
    order = np.lexsort([-paths[:, 0], times])
    return paths[order[run_starts(times[order])]]


def _with_successors(terms: Sequence[Candidates]) -> list[Candidates]:
    """Only the candidates that could complete the pattern if X could change its value."""
    kept = [terms[-1]]
    for term in reversed(terms[:-1]):
        following = kept[0]
        next_times = np.append(following.times, np.iinfo(np.int64).max)
        gaps = next_times[following.first_after(term.times)] - term.times
        kept.insert(0, term.take(gaps <= following.longest_gap))
    return kept


def _ranges_of_x(terms: Sequence[Candidates]) -> dict[int, _Ranges]:
    """The ranges of each term up to the last X, by the term's place in the pattern."""
    ranges: dict[int, _Ranges] = {}
    for place in reversed(range(len(terms))):
        term = terms[place]
        if place + 1 in ranges:
            ranges[place] = _ranges_before(term, terms[place + 1], ranges[place + 1])
        if term.values is not None:
            ranges[place] = _occurrences(term.values, ranges.get(place))
    return ranges


def _ranges_before(term: Candidates, following: Candidates, ranges: _Ranges) -> _Ranges:
    """The candidates of `term` that can precede each of the `ranges` of the following term.

    They are consecutive because every candidate has a successor that is near enough.
    """
    firsts = np.searchsorted(term.times, following.times[ranges.firsts] - following.longest_gap)
    lasts = np.searchsorted(term.times, following.times[ranges.lasts]) - 1
    kept = firsts <= lasts
    return _Ranges(ranges.values[kept], firsts[kept], lasts[kept])


def _occurrences(values: np.ndarray, allowed: _Ranges | None) -> _Ranges:
    """A range of one candidate for each occurrence of X that its own value allows."""
    indices = np.argsort(values, kind="stable")
    if allowed is not None:
        indices = indices[allowed.first_from(values[indices], indices) == indices]
    return _Ranges(values[indices], indices, indices)
