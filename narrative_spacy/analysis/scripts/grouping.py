"""Sets of events that belong together: strong seeds, grown by average association."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, product

import numpy as np
from scipy.sparse import csr_array

from narrative_spacy.corpus.ragged import owners
from narrative_spacy.model.itemsets import PAD, Itemsets
from narrative_spacy.model.vocabulary import Vocabulary

# Pairs are shrunk towards chance by one count for this many counted pairs, within these bounds.
PAIRS_A_COUNT, LEAST_PRIOR, MOST_PRIOR = 200_000, 2.0, 10.0
# A link loses this share of its two events' mean link to their nearest neighbours.
DISCOUNT, NEIGHBOURS = 0.5, 50
# A new member's mean link must reach this, and this share of the mean link among the others.
LEAST_ASSOCIATION, LEAST_SHARE = 0.2, 0.4
LEAST_EVENTS = 3
ANCHOR_WEIGHT = 3
OVERLAP = 1 / 3
SEEDS = 5000

Group = tuple[list[int], float]  # the events, and their score


def associations(ordered: csr_array, vocabulary: Vocabulary, barred: Collection[int]) -> csr_array:
    """(events, events) the strength of the link between two events, where that is above zero.

    This is their PMI with a prior count added to both the seen and the expected count, so that a
    few meetings of rare events prove little. `barred` events, and two roles of one verb, get none.
    """
    met = csr_array(ordered + ordered.T)
    totals, rows = met.sum(axis=1), owners(met.indptr)
    prior = np.clip(ordered.sum() / PAIRS_A_COUNT, LEAST_PRIOR, MOST_PRIOR)
    # Chance is taken role by role: things are objects over and over, whatever is done to them.
    names, roles = np.unique(vocabulary.deps, return_inverse=True)
    kinds = roles[rows] * len(names) + roles[met.indices]
    shares = totals / np.maximum(np.bincount(roles, totals), 1)[roles]
    expected = shares[rows] * shares[met.indices] * np.bincount(kinds, met.data)[kinds]
    allowed = np.ones(len(vocabulary), bool)
    allowed[list(barred)] = False
    verbs = vocabulary.same_verb[:, 0]
    kept = allowed[rows] & allowed[met.indices] & (verbs[rows] != verbs[met.indices])
    strength = np.log((met.data + prior) / (expected + prior))
    met.data = np.where(kept & (met.data > 1), np.maximum(strength, 0), 0)
    # "Pick" and "place" go with everything that can be handled, which says little about any of it.
    best = [np.sort(row)[-NEIGHBOURS:].sum() for row in np.split(met.data, met.indptr[1:-1])]
    usual = np.array(best) * DISCOUNT / NEIGHBOURS
    met.data = np.maximum(met.data - (usual[rows] + usual[met.indices]) / 2, 0)
    met.eliminate_zeros()
    return met


def groups(
    links: csr_array,
    itemsets: Itemsets,
    vocabulary: Vocabulary,
    *,
    about: Sequence[list[int]],
    size: int,
    top: int,
) -> list[Group]:
    """The best groups that overlap little. Each holds one event from every list in `about`."""
    found: dict[frozenset[int], Group] = {}
    for anchors in map(list, product(*about)):
        for seed in _seeds(links, itemsets, anchors):
            members, score = _grow(anchors, seed, links, vocabulary, size)
            if len(members) >= max(LEAST_EVENTS, len(anchors)) and _hold(members, anchors, links):
                found.setdefault(frozenset(members), (sorted(members), score))
    given = {event for events in about for event in events}
    chosen: list[Group] = []
    used: set[int] = set()
    for members, score in sorted(found.values(), key=lambda group: -group[1]):
        own = set(members) - given
        if len(own & used) <= OVERLAP * len(own):
            chosen.append((members, score))
            used |= own
            if len(chosen) == top:
                break
    return chosen


def _hold(members: list[int], anchors: list[int], links: csr_array) -> bool:
    """Whether each anchor is linked to most of the other members."""
    return all(2 * links[[anchor]][:, members].nnz > len(members) - 1 for anchor in anchors)


def _seeds(links: csr_array, itemsets: Itemsets, anchors: list[int]) -> Iterator[list[int]]:
    """The frequent itemsets, and the pairs, whose weakest link is strongest.

    Itemsets need a support that the commonest events set, so pairs stand in for rarer scripts.
    """
    pairs = np.column_stack(links.nonzero())
    for sets in itemsets.members[itemsets.sizes > 2], pairs[pairs[:, 0] > pairs[:, 1]]:
        if anchors:
            sets = sets[np.isin(sets, anchors).any(axis=1)]
        weakest = np.full(len(sets), np.inf)
        for first, second in combinations(sets.T, 2):
            if len(rows := np.flatnonzero(second != PAD)):
                weakest[rows] = np.minimum(weakest[rows], links[first[rows], second[rows]])
        for row in np.argsort(-weakest, kind="stable")[:SEEDS]:
            if weakest[row] >= LEAST_ASSOCIATION:
                yield [event for event in sets[row].tolist() if event != PAD]


def _grow(
    anchors: list[int], seed: list[int], links: csr_array, vocabulary: Vocabulary, size: int
) -> Group:
    """Add the event with the best mean link to the members, while that is strong enough.

    Links to `anchors` weigh more, so that the group stays about them. The score is the weighted
    sum of the links between the members, over their number.
    """
    waiting = list(dict.fromkeys([*anchors, *seed]))
    members: list[int] = []
    totals, weights, score, pairs = np.zeros(len(vocabulary)), 0, 0.0, 0
    while len(members) < size:
        event = waiting.pop(0) if waiting else int(totals.argmax())
        needed = max(LEAST_ASSOCIATION, LEAST_SHARE * score / max(pairs, 1)) * weights
        if members and totals[event] <= (-np.inf if event in anchors else needed):
            break
        members.append(event)
        score, pairs = score + totals[event], pairs + weights
        weight = ANCHOR_WEIGHT if event in anchors else 1
        weights += weight
        row = slice(links.indptr[event], links.indptr[event + 1])
        totals[links.indices[row]] += weight * links.data[row]
        totals[vocabulary.same_verb[event]] = -np.inf
    return members, float(score / len(members))
