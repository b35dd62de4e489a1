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
    separated = np.insert(chains.events, chains.offsets, -1)
    starts = offsets_of(np.bincount(chains.events, minlength=size))
    rows = _count(separated, starts, reach, once, ordered)
    partners, counts = (_in_smallest_type(column) for column in np.concatenate(rows, axis=1))
    indptr = offsets_of([row.shape[1] for row in rows])
    table = csr_array((counts, partners, indptr), (size, size))
    table.sort_indices()
    return {"indptr": indptr, "indices": _in_smallest_type(table.indices), "data": table.data}


def _in_smallest_type(values: np.ndarray) -> np.ndarray:
    return values.astype(np.min_scalar_type(values.max(initial=0)))


@kernel
def _occurrences(events: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The indices in `events`, grouped by event. Those of event e begin at `starts[e]`."""
    cursor = starts.copy()
    occurrences = np.empty(starts[-1], np.uint32)
    for index, event in enumerate(events):
        if event >= 0:
            occurrences[cursor[event]] = index
            cursor[event] += 1
    return occurrences


@kernel
def _count(
    events: np.ndarray, starts: np.ndarray, reach: int, once: bool, ordered: bool
) -> list[np.ndarray]:
    """For each event, a (2, partners) array of the events that it pairs with, and their counts."""
    size = len(starts) - 1
    occurrences = _occurrences(events, starts)
    counts = np.zeros(size, np.int64)
    last_visit = np.full(size, -1, np.int64)  # the occurrence that each event was last paired with
    partner_ids = np.empty(size + 1, np.uint32)
    rows = []
    for event in range(size):
        partners = scanned_to = 0
        for visit in range(starts[event], starts[event + 1]):
            place = np.int64(occurrences[visit])
            if once and place < scanned_to:  # a later occurrence in a chain that was counted
                continue
            if not ordered:  # scan from the chain's start
                last_visit[event] = visit
                while events[place] >= 0:
                    place -= 1
            scanned_to = int(place) + 1
            while scanned_to <= place + reach and events[scanned_to] >= 0:
                other = events[scanned_to]
                if not once or last_visit[other] != visit:
                    last_visit[other] = visit
                    partner_ids[partners] = other
                    partners += counts[other] == 0
                    counts[other] += 1
                scanned_to += 1
        row = np.empty((2, partners), np.uint32)
        for column, other in enumerate(partner_ids[:partners]):
            row[0, column], row[1, column] = other, counts[other]
            counts[other] = 0
        rows.append(row)
    return rows
