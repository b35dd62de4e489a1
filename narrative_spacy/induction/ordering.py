"""A partial order of a few events, from how often each came before each other one."""

import numpy as np

# In standard deviations of a fair coin: a one-sided sign test at about the 10% level.
LEAST_EVIDENCE = 1.28


def precedes(counts: np.ndarray) -> np.ndarray:
    """(events, events) a strict partial order, where `counts[a, b]` is how often a came first.

    Pairs with a clear majority are fixed, the clearest first, unless that would close a circle
    (Tideman's ranked pairs).
    """
    evidence = (counts - counts.T) / np.sqrt(np.maximum(counts + counts.T, 1))
    reaches = np.eye(len(counts), dtype=bool)
    for cell in np.argsort(-evidence, axis=None, kind="stable"):
        first, second = divmod(cell, len(counts))
        if evidence[first, second] >= LEAST_EVIDENCE and not reaches[second, first]:
            reaches |= np.outer(reaches[:, first], reaches[second])
    return reaches & ~np.eye(len(counts), dtype=bool)


def direct(order: np.ndarray) -> np.ndarray:
    """The pairs of a partial order that no others imply."""
    return order & ~(order @ order)


def stages(order: np.ndarray) -> list[list[int]]:
    """The ordered events in groups, each after all that precede it, midway in its range."""
    earliest, latest = np.zeros(len(order), int), np.zeros(len(order), int)
    for _ in order:
        earliest = np.where(order, earliest[:, None] + 1, 0).max(axis=0)
        latest = np.where(order, latest - 1, 0).min(axis=1)
    places, ordered = (earliest + latest) // 2, (order | order.T).any(axis=0)
    return [np.flatnonzero(ordered & (places == p)).tolist() for p in np.unique(places[ordered])]
