"""Groups of a model's events that belong together: strongly linked pairs, grown greedily.

1. Two events are linked by their pointwise mutual information in the model's pair counts. Chance is
   taken role by role, and a prior count shrinks rare pairs. A link loses half of its events' mean
   link to their 50 nearest neighbours, which marks down verbs that go with everything. Light and
   reporting verbs have no links, unless `about` names one.
2. The seeds are the 5,000 most strongly linked pairs.
3. A seed takes the event with the best mean link to its members, while that is at least 0.2 and 40%
   of the mean link among them. Links to an event of `about` count three times.
4. The score is the sum of the links over the number of events. A group is skipped if better ones
   have used over a third of its events.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from narrative_spacy.analysis.scripts.script import LEAST_STEPS
from narrative_spacy.corpus.ragged import owners
from narrative_spacy.model.vocabulary import Vocabulary

# The prior count is one for every so many counted pairs, within these bounds.
PAIRS_PER_PRIOR, LEAST_PRIOR, MOST_PRIOR = 200_000, 2.0, 10.0
# A link loses this share of its two events' mean link to so many of their nearest neighbours.
DISCOUNT, NEIGHBOURS = 0.5, 50
# A new member's mean link must exceed this, and this share of the mean link among the others.
LEAST_LINK, LEAST_SHARE = 0.2, 0.4
# The weight of a link to an event that the user asked about.
ANCHOR_WEIGHT = 3
# The share of a group's events that better groups may have too.
MOST_OVERLAP = 1 / 3
# The number of pairs from which groups are grown.
SEEDS = 5000


class Group(NamedTuple):
    events: list[int]
    score: float


def link_strengths(
    ordered: csr_array, vocabulary: Vocabulary, barred: Collection[int]
) -> csr_array:
    """(events, events) the strength of the link between two events, where that is above zero.

    It is their PMI, with a prior count added to both the seen and the expected count so that rare
    pairs score low. `barred` events, and two roles of one verb, get no link.
    """
    links = csr_array(ordered + ordered.T)
    rows, columns, seen = owners(links.indptr), links.indices, links.data
    prior = np.clip(ordered.sum() / PAIRS_PER_PRIOR, LEAST_PRIOR, MOST_PRIOR)
    pmi = np.log((seen + prior) / (_expected_counts(links, vocabulary) + prior))
    allowed = np.ones(len(vocabulary), bool)
    allowed[list(barred)] = False
    verbs = vocabulary.same_verb[:, 0]
    kept = allowed[rows] & allowed[columns] & (verbs[rows] != verbs[columns]) & (seen > 1)
    links.data = np.where(kept, np.maximum(pmi, 0), 0)
    # Discount verbs such as "pick" and "place", which have strong links to very many others.
    best = [np.sort(row)[-NEIGHBOURS:].sum() for row in np.split(links.data, links.indptr[1:-1])]
    discounts = np.array(best) * DISCOUNT / NEIGHBOURS
    links.data = np.maximum(links.data - (discounts[rows] + discounts[columns]) / 2, 0)
    links.eliminate_zeros()
    return links


def _expected_counts(counts: csr_array, vocabulary: Vocabulary) -> np.ndarray:
    """For each stored pair, its count if verbs were independent given the two roles.

    Roles are not independent: a thing that is one verb's object is mostly the next verb's too.
    """
    totals, rows = counts.sum(axis=1), owners(counts.indptr)
    names, roles = np.unique(vocabulary.deps, return_inverse=True)
    role_pairs = roles[rows] * len(names) + roles[counts.indices]
    shares = totals / np.maximum(np.bincount(roles, totals), 1)[roles]
    return shares[rows] * shares[counts.indices] * np.bincount(role_pairs, counts.data)[role_pairs]


def best_groups(
    links: csr_array, vocabulary: Vocabulary, *, about: Sequence[list[int]], size: int, top: int
) -> list[Group]:
    """The `top` groups that overlap little. Each holds one event from every list in `about`."""
    given = {event for events in about for event in events}
    chosen: list[Group] = []
    used: set[int] = set()
    for group in sorted(_all_groups(links, vocabulary, about, size), key=lambda g: -g.score):
        events = set(group.events) - given
        if len(events & used) <= MOST_OVERLAP * len(events):
            chosen.append(group)
            used |= events
            if len(chosen) == top:
                break
    return chosen


def _all_groups(
    links: csr_array, vocabulary: Vocabulary, about: Sequence[list[int]], size: int
) -> list[Group]:
    """The distinct groups that grow from the seeds, for each choice of anchors from `about`."""
    groups: dict[frozenset[int], Group] = {}
    for anchors in map(list, product(*about)):
        for seed in _seeds(links, anchors):
            events, score = _grow(anchors, seed, links, vocabulary, size)
            if len(events) >= max(LEAST_STEPS, len(anchors)) and _are_linked(
                anchors, events, links
            ):
                groups.setdefault(frozenset(events), Group(sorted(events), score))
    return list(groups.values())


def _are_linked(anchors: list[int], events: list[int], links: csr_array) -> bool:
    """Whether each anchor is linked to most of the other events."""
    return all(2 * links[[anchor]][:, events].nnz > len(events) - 1 for anchor in anchors)


def _seeds(links: csr_array, anchors: list[int]) -> Iterator[list[int]]:
    """The most strongly linked pairs of events. If there are anchors, each pair holds one."""
    pairs = np.column_stack(links.nonzero())
    kept = (pairs[:, 0] > pairs[:, 1]) & (links.data >= LEAST_LINK)
    if anchors:
        kept &= np.isin(pairs, anchors).any(axis=1)
    yield from pairs[kept][np.argsort(-links.data[kept], kind="stable")[:SEEDS]].tolist()


def _grow(
    anchors: list[int], seed: list[int], links: csr_array, vocabulary: Vocabulary, size: int
) -> Group:
    """The anchors and the seed, and then each event with the best mean link, while that is strong.

    The score is the weighted sum of the links between the members, divided by their number.
    """
    waiting = list(dict.fromkeys([*anchors, *seed]))
    members: list[int] = []
    link_sums = np.zeros(len(vocabulary))  # of each event to the members
    member_weight, pair_weight, score = 0, 0, 0.0
    while len(members) < size:
        event = waiting.pop(0) if waiting else int(link_sums.argmax())
        needed = max(LEAST_LINK, LEAST_SHARE * score / max(pair_weight, 1)) * member_weight
        if members and link_sums[event] <= (-np.inf if event in anchors else needed):
            break
        members.append(event)
        score += link_sums[event]
        pair_weight += member_weight
        weight = ANCHOR_WEIGHT if event in anchors else 1
        member_weight += weight
        row = slice(links.indptr[event], links.indptr[event + 1])
        link_sums[links.indices[row]] += weight * links.data[row]
        link_sums[vocabulary.same_verb[event]] = -np.inf  # a verb joins in one role only
    return Group(members, float(score / len(members)))
