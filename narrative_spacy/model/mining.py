"""Frequent itemsets and weighted support (Belyy and Van Durme, sections 2.1 and 4.1)."""

from collections.abc import Callable
from functools import partial
from math import comb

import numpy as np
from numba import njit

from narrative_spacy.corpus.chains import Chains
from narrative_spacy.corpus.ragged import owners, places
from narrative_spacy.errors import NarrativeError
from narrative_spacy.model.itemsets import PAD, Itemsets
from narrative_spacy.model.kernels import kernel
from narrative_spacy.model.settings import Settings

# The default support is 2, plus 1 for every so many chains: the paper's 100 at its 1.3M.
LEAST_SUPPORT, CHAINS_PER_SUPPORT = 2, 13_250
MAX_DEFAULT_ITEMSETS = 150_000


def mine(chains: Chains, settings: Settings) -> Itemsets:
    """The itemsets of two or more events that reach the support that `settings` give or imply."""
    size = len(chains.types)
    offsets = chains.offsets
    if settings.max_length:
        cuts = places(owners(offsets)) % settings.max_length == 0
        offsets = np.append(np.flatnonzero(cuts), len(cuts))
    items, offsets = _transactions(chains.events, offsets)
    search = partial(_search, items, offsets, size)
    if settings.min_support is None:
        tree, support = _search_within_budget(search, len(offsets) - 1, settings)
    else:
        support, limit = settings.min_support, settings.max_itemsets
        tree, enough = search(support, settings.max_size, limit)
        if enough > support:
            raise NarrativeError(
                f"a support of {support} gives more than {limit:,} itemsets; "
                f"use --min-support {enough} or more, or a lower --max-size"
            )
    members, supports = _itemsets_of(tree)
    weighted = weighted_support(items, offsets, size, members.shape[1])
    return Itemsets(members, supports, weighted, np.array(support))


def _search_within_budget(
    search: Callable[[int, int, int], tuple[np.ndarray, int]], chains: int, settings: Settings
) -> tuple[np.ndarray, int]:
    """The search tree and its support, for settings that give no `min_support`.

    If there are too many itemsets, their size is limited to three events and the support is raised
    until they fit. If that leaves none, the size is two. A corpus in which no pair occurs twice
    gets a support of 1.
    """
    limit = min(settings.max_itemsets, MAX_DEFAULT_ITEMSETS)
    for wanted in (LEAST_SUPPORT + chains // CHAINS_PER_SUPPORT, 1):
        tree, support = search(wanted, settings.max_size, limit)
        smaller_sizes = (min(3, settings.max_size), 2) if support > wanted else ()
        for max_size in smaller_sizes:
            _, support = search(wanted, max_size, limit)
            tree, _ = search(support, max_size, limit)
            if _has_pairs(tree):
                break
        if _has_pairs(tree):
            break
    return tree, support


def _has_pairs(tree: np.ndarray) -> bool:
    return bool((tree[:, 0] != PAD).any())


def weighted_support(items: np.ndarray, offsets: np.ndarray, size: int, orders: int) -> np.ndarray:
    """(events, orders) wsup_n(e) of Lemma 1, in floats: long chains overflow any integer."""
    lengths = np.diff(offsets)
    others = range(lengths.max())
    binomials = np.array([[float(comb(rest, n)) for n in range(orders)] for rest in others])
    # Shortest first, so that rounding cannot depend on the order of the input.
    return _sum_binomials(items, offsets, np.argsort(lengths), binomials, size)


def _itemsets_of(tree: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The padded members and the support of each node below the first level, smallest set first."""
    parent, item, support = tree.T
    levels, level = [], np.flatnonzero(parent == PAD)
    members, row = item[level, None], np.empty(len(tree), np.int64)
    while len(level):
        row[:] = PAD
        row[level] = np.arange(len(level))
        level = np.flatnonzero((parent != PAD) & (row[parent] != PAD))
        members = np.column_stack([members[row[parent[level]]], item[level]])
        levels.append((members, support[level]))
    width = max(len(levels), 2)
    padded = [np.empty((0, width), np.int32)] + [
        np.pad(members, ((0, 0), (0, width - members.shape[1])), constant_values=PAD)
        for members, _ in levels[:-1]
    ]
    return np.concatenate(padded), np.concatenate([support[:0]] + [found for _, found in levels])


@kernel
def _transactions(events: np.ndarray, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each chain's distinct events in rising order, and their offsets."""
    items, bounds = np.empty_like(events), np.zeros_like(offsets)
    last_chain = np.full(events.max() + 1, -1, np.int32)
    end = 0
    for chain in range(len(offsets) - 1):
        start = end
        for index in range(offsets[chain], offsets[chain + 1]):
            event = events[index]
            if last_chain[event] != chain:
                last_chain[event] = chain
                # Insertion sort with min and max, since the processor would mispredict a branch.
                for place in range(start, end):
                    items[place], event = min(items[place], event), max(items[place], event)
                items[end] = event
                end += 1
        bounds[chain + 1] = end
    return items[:end], bounds


@kernel
def _sum_binomials(
    items: np.ndarray, offsets: np.ndarray, order: np.ndarray, binomials: np.ndarray, size: int
) -> np.ndarray:
    weighted = np.zeros((size, binomials.shape[1]))
    for chain in order:
        start, end = offsets[chain], offsets[chain + 1]
        for place in range(start, end):
            for n in range(binomials.shape[1]):
                weighted[items[place], n] += binomials[end - start - 1, n]
    return weighted


@kernel
def _search(
    items: np.ndarray, offsets: np.ndarray, size: int, support: int, max_size: int, limit: int
) -> tuple[np.ndarray, int]:
    """Depth-first search over projected databases, as in LCM (Uno et al. 2004).

    A set grows by events with lower ids, so its database is a list of transaction prefixes.
    Returns the sets as (parent, event, support) rows, and the least support at or above `support`
    that gives at most `limit` sets of two or more. The rows are complete only if the two are equal:
    past the limit the threshold rises, and the search goes on only to find its final value.
    """
    tree = np.empty((size + limit, 3), np.int32)
    sets_by_support = np.zeros(len(offsets) + 1, np.int64)
    counts, cursor = np.zeros(size, np.int64), np.zeros(size, np.int64)
    spans = np.empty((len(offsets) - 1, 2), np.uint32)
    for chain in range(len(spans)):
        spans[chain, 0], spans[chain, 1] = offsets[chain], offsets[chain + 1]
    nodes = frequent_sets = 0
    stack = [(PAD, 0, size, items, spans)]
    while stack:
        parent, depth, bound, items, spans = stack.pop()
        if len(spans) < support:
            continue
        total = _count_items(items, spans, bound, support, counts, cursor)
        room = total if depth + 1 < max_size else 0
        kept, prefixes = _project(items, spans, room, cursor)
        for event in range(bound - 1, -1, -1):
            count, counts[event] = counts[event], 0
            if count < support:
                continue
            if nodes < len(tree):
                tree[nodes, 0], tree[nodes, 1], tree[nodes, 2] = parent, event, count
            if room:
                database = prefixes[cursor[event] - count : cursor[event]]
                stack.append((nodes, depth + 1, event, kept, database))
            nodes += 1
            if depth:
                sets_by_support[count] += 1
                frequent_sets += 1
        while frequent_sets > limit:
            frequent_sets -= sets_by_support[support]
            support += 1
    return tree[:nodes], support


@njit(inline="always")
def _count_items(
    items: np.ndarray,
    spans: np.ndarray,
    bound: int,
    support: int,
    counts: np.ndarray,
    cursor: np.ndarray,
) -> int:
    """Count the events in the `spans` of `items`, and return the sum of the frequent ones' counts.

    For each event below `bound`, `cursor` gets the row where its prefixes will start, or PAD if
    it is not frequent.
    """
    for span in range(len(spans)):
        for place in range(spans[span, 0], spans[span, 1]):
            counts[items[place]] += 1
    total = 0
    for event in range(bound):
        cursor[event] = total if counts[event] >= support else PAD
        total += counts[event] if counts[event] >= support else 0
    return total


@njit(inline="always")
def _project(
    items: np.ndarray, spans: np.ndarray, room: int, cursor: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The `room` frequent items of the `spans`, and the span of the items that precede each.

    Those prefixes are grouped by event, and each `cursor` moves to the end of its group.
    """
    kept, prefixes = np.empty(room, np.int32), np.empty((room, 2), np.uint32)
    end = 0
    for span in range(len(spans) if room else 0):
        start = end
        for place in range(spans[span, 0], spans[span, 1]):
            event = items[place]
            if cursor[event] != PAD:
                prefixes[cursor[event], 0], prefixes[cursor[event], 1] = start, end
                cursor[event] += 1
                kept[end] = event
                end += 1
    return kept, prefixes
