"""From a ranker's scores to the best candidates and their evidence."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from narrative_spacy.corpus.ragged import offsets_of, places
from narrative_spacy.corpus.schema import EventKey
from narrative_spacy.model.itemsets import PAD
from narrative_spacy.model.queries import CandidateRow, Queries, Query
from narrative_spacy.model.vocabulary import Vocabulary
from narrative_spacy.rankers.base import Ranker, Reasons

# `best` takes its threshold from this many of the commonest events, which hold most high scores.
THRESHOLD_EVENTS = 256
WEIGHT_DECIMALS = 8  # reasons whose weights agree to this many decimals keep their order


def rule_out(scores: np.ndarray, queries: Sequence[Query], vocabulary: Vocabulary) -> None:
    """Give minus infinity to the events that each query's `dep` and `exclude` rule out."""
    other_roles: dict[str, np.ndarray] = {}
    excluded: dict[int, np.ndarray] = {}  # by identity: queries often share one collection
    for row, (_, _, dep, exclude) in zip(scores, queries, strict=True):
        if dep is not None:
            if dep not in other_roles:
                other_roles[dep] = np.where(vocabulary.deps == dep, 0, -np.inf).astype(row.dtype)
            row += other_roles[dep]
        if exclude:
            if id(exclude) not in excluded:
                ids = vocabulary.encode(map(tuple, exclude))
                excluded[id(exclude)] = ids[ids >= 0]
            row[excluded[id(exclude)]] = -np.inf


def lacks_known_events(ranker: Ranker, queries: Sequence[Query], encoded: Queries) -> np.ndarray:
    """A mask of the queries whose context has events, but none that the model knows.

    A ranker could give them only frequencies. One that never reads its context is exempt.
    """
    has_events = np.array([len(query.context) > 0 for query in queries])
    return has_events & (np.diff(encoded.offsets) == 0) & (ranker.reach != 0)


def best(scores: np.ndarray, top: int) -> np.ndarray:
    """(queries, top) the ids with the highest finite scores, or PAD. Ties go to the lower id."""
    top = min(top, scores.shape[1])
    commonest = scores[:, : max(THRESHOLD_EVENTS, top)]
    threshold = np.partition(commonest, -top, axis=1)[:, -top, None]
    passed = scores > threshold
    passed[:, : commonest.shape[1]] |= (commonest == threshold) & (threshold > -np.inf)
    rows, events = np.divmod(np.flatnonzero(passed), scores.shape[1])
    order = np.lexsort((-scores[rows, events], rows))
    rank = places(rows)
    kept = rank < top
    found = np.full((len(scores), top), PAD)
    found[rows[kept], rank[kept]] = events[order[kept]]
    return found


def shortlist(
    vocabulary: Vocabulary,
    explain: Callable[[np.ndarray], Reasons],
    scores: np.ndarray,
    top: int,
    evidence: int | None,
) -> list[list[CandidateRow]]:
    """Each query's `top` candidates, with at most `evidence` of the reasons from `explain`."""
    names = vocabulary.events
    found = best(scores, top)
    ids = np.where(found == PAD, np.maximum(found[:, :1], 0), found)
    evidence_of: list[tuple] = [()] * ids.size
    if evidence != 0:
        evidence_of = evidence_rows(explain(ids), ids.size, evidence, vocabulary)
    values = np.take_along_axis(scores, ids, axis=1).ravel().tolist()
    rows = [
        (*names[event], value, reasons)
        for event, value, reasons in zip(ids.ravel().tolist(), values, evidence_of, strict=True)
    ]
    starts, sizes = range(0, ids.size, ids.shape[1]), (found != PAD).sum(axis=1).tolist()
    return [rows[start : start + size] for start, size in zip(starts, sizes, strict=True)]


def evidence_rows(
    reasons: Reasons, candidates: int, limit: int | None, vocabulary: Vocabulary
) -> list[tuple]:
    """For each of the `candidates`, up to `limit` (events, weight) pairs, the strongest first."""
    owners, events, weights = reasons
    order = np.lexsort((-np.round(weights, WEIGHT_DECIMALS), owners))
    if limit is not None:
        order = order[places(owners[order]) < limit]
    named = list(zip(_named(events[order], vocabulary), weights[order].tolist(), strict=True))
    counts = np.bincount(owners[order], minlength=candidates)
    # Not lists: the garbage collector would spend longer on that many lists than ranking takes.
    return [tuple(named[start:end]) for start, end in pairwise(offsets_of(counts).tolist())]


def _named(events: np.ndarray, vocabulary: Vocabulary) -> list[tuple[EventKey, ...]]:
    """Padded rows of ids as (verb, dep) pairs."""
    singletons = vocabulary.singletons
    named = [() if event == PAD else singletons[event] for event in events[:, 0].tolist()]
    longer = np.flatnonzero((events[:, 1:] != PAD).any(axis=1))
    for row, members in zip(longer.tolist(), events[longer].tolist(), strict=True):
        named[row] = tuple(vocabulary.events[event] for event in members if event != PAD)
    return named
