"""Counting pairs of events."""

import numpy as np
from scipy.sparse import csr_array

from narrative_spacy.corpus.chains import Chains
from narrative_spacy.corpus.ragged import offsets_of
from narrative_spacy.model.kernels import kernel
from narrative_spacy.model.settings import WHOLE_CHAIN


def count_pairs(
    chains: Chains, *, skip: int = WHOLE_CHAIN, once: bool = False, ordered: bool = True
) -> dict[str, np.ndarray]:
    """C(a, b) as the `indptr`, `indices` and `data` of a sparse matrix with a row for each a.

    C(a, b) counts a before b with at most `skip` events between (Jans et al., section 3.2).
    With `once` it counts the chains in which that happens, and without `ordered` the chains that
    hold both of two different events (Belyy and Van Durme, section 3.1).
    """
    size = len(chains.types)
    longest = int(chains.lengths.max())
    reach = longest if skip == WHOLE_CHAIN else min(skip + 1, longest)
    # The chains in one array, each between two separators.
    text = np.insert(chains.events, chains.offsets, -1)
    starts = offsets_of(np.bincount(chains.events, minlength=size))
    rows = _count(text, starts, reach, once, ordered)
    partners, counts = (_narrow(column) for column in np.concatenate(rows, axis=1))
    indptr = offsets_of([row.shape[1] for row in rows])
    table = csr_array((counts, partners, indptr), (size, size))
    table.sort_indices()
    return {"indptr": indptr, "indices": _narrow(table.indices), "data": table.data}


def _narrow(values: np.ndarray) -> np.ndarray:
    return values.astype(np.min_scalar_type(values.max(initial=0)))


@kernel
def _count(
    text: np.ndarray, starts: np.ndarray, reach: int, once: bool, ordered: bool
) -> list[np.ndarray]:
    """For each event, a (2, partners) array of its partners and their counts."""
    size = len(starts) - 1
    cursor = starts.copy()
    occurrences = np.empty(starts[-1], np.uint32)
    for index, event in enumerate(text):
        if event >= 0:
            occurrences[cursor[event]] = index
            cursor[event] += 1
    counts = np.zeros(size, np.int64)
    last_visit = np.full(size, -1, np.int64)
    met = np.empty(size + 1, np.uint32)
    rows = []
    for event in range(size):
        partners = done = 0
        for visit in range(starts[event], starts[event + 1]):
            place = np.int64(occurrences[visit])
            if once and place < done:
                continue
            if not ordered:
                last_visit[event] = visit
                while text[place] >= 0:
                    place -= 1
            done = int(place) + 1
            while done <= place + reach and text[done] >= 0:
                other = text[done]
                if not once or last_visit[other] != visit:
                    last_visit[other] = visit
                    met[partners] = other
                    partners += counts[other] == 0
                    counts[other] += 1
                done += 1
        row = np.empty((2, partners), np.uint32)
        for found, other in enumerate(met[:partners]):
            row[0, found], row[1, found] = other, counts[other]
            counts[other] = 0
        rows.append(row)
    return rows
