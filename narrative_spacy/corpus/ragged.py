"""Rows of unequal length, kept as one flat array and the offsets at which the rows start."""

import numpy as np


def offsets_of(lengths: np.ndarray | list[int]) -> np.ndarray:
    """Return the (rows + 1,) offsets of rows with these lengths: [2, 1] gives [0, 2, 3]."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def owners(offsets: np.ndarray) -> np.ndarray:
    """Return the row of each flat element: [0, 2, 3] gives [0, 0, 1]."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Return the concatenation of `range(start, start + length)` for each pair."""
    offsets = offsets_of(lengths)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)


def run_starts(*columns: np.ndarray) -> np.ndarray:
    """Return the indices at which any of the columns changes its value, beginning with 0."""
    changed = np.zeros(len(columns[0]), bool)
    changed[:1] = True
    for column in columns:
        changed[1:] |= column[1:] != column[:-1]
    return np.flatnonzero(changed)


def places(groups: np.ndarray) -> np.ndarray:
    """Return each element's index in its run of equal values: [7, 7, 4] gives [0, 1, 0]."""
    starts = run_starts(groups)
    return np.arange(len(groups)) - np.repeat(starts, np.diff(starts, append=len(groups)))
