"""Kernels that sum and look up rows of a sparse table of gains."""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from narrative_spacy.model.kernels import kernel


def distinct(owners: np.ndarray, events: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The distinct (query, event) pairs, in rising order."""
    return np.divmod(np.unique(owners * size + events), size)


def unsigned(matrix: csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A matrix's `indptr`, `indices` and `data`. Numba indexes faster with unsigned integers."""
    indptr, indices = (
        part.astype(np.int32, copy=False).view(np.uint32)
        for part in (matrix.indptr, matrix.indices)
    )
    return indptr, indices, matrix.data


@kernel
def sum_rows(
    rows: np.ndarray,
    offsets: np.ndarray,
    constants: np.ndarray,
    columns: np.ndarray,
    weights: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    gains: np.ndarray,
) -> np.ndarray:
    """(queries, events) `weights @ columns`, plus the constants and gains of each query's `rows`.

    Successive tests of one chain differ in a row or two, so the previous query's sum is updated
    where that is less work. A test then costs the same however long its chain is.
    """
    size = columns.shape[1]
    scores = np.empty((len(offsets) - 1, size))
    total, change = np.zeros(size), np.zeros(len(constants), np.int64)
    previous = 0
    for query in range(len(scores)):
        start, end = offsets[query], offsets[query + 1]
        constant = 0.0
        for row in rows[start:end]:
            change[row] += 1
            constant += constants[row]
        _subtract_previous(rows[previous:start], change, total)
        for row in rows[previous:end]:
            times, change[row] = change[row], 0
            if times:
                for cell in range(indptr[row], indptr[row + 1]):
                    total[indices[cell]] += times * gains[cell]
        out = scores[query]
        for side in range(len(columns)):
            weight, column = weights[query, side], columns[side]
            for event in range(size):
                base = out[event] if side else total[event] + constant
                out[event] = base + weight * column[event]
        previous = start
    return scores


@njit(inline="always")
def _subtract_previous(previous: np.ndarray, change: np.ndarray, total: np.ndarray) -> None:
    """Take the previous query's rows out of the sum, in whichever way is less work.

    `change` holds how many times each row is to be added to `total`. If over half of the
    `previous` rows are wanted again, they are subtracted from `change`. Otherwise `total` is reset.
    """
    shared = 0
    for row in previous:
        shared += int(change[row] > 0)
        change[row] -= 1
    if shared <= len(previous) - shared:
        total[:] = 0
        for row in previous:
            change[row] += 1


@kernel
def look_up(
    indptr: np.ndarray,
    indices: np.ndarray,
    gains: np.ndarray,
    rows: np.ndarray,
    owners: np.ndarray,
    candidates: np.ndarray,
) -> np.ndarray:
    """(rows, top) the gain of each row for each of its query's candidates, or NaN for none."""
    found = np.full((len(rows), candidates.shape[1]), np.nan)
    for term, row in enumerate(rows):
        for place, event in enumerate(candidates[owners[term]]):
            low, end = np.int64(indptr[row]), np.int64(indptr[row + 1])
            high = min(end, low + event)
            while low < high:
                middle = (low + high) // 2
                low, high = (middle + 1, high) if indices[middle] < event else (low, middle)
            if low < end and indices[low] == event:
                found[term, place] = gains[low]
    return found
