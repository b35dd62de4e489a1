"""The papers' equations, read as literally as possible, and corpora to try them on."""

from collections import Counter
from itertools import combinations, product
from math import log

from hypothesis import strategies as st

UNFILTERED = {"top": 99, "repeats": True, "stop_verbs": (), "specificity": 0}
EVENTS = [(verb, dep) for verb in "abcd" for dep in ("nsubj", "dobj")]
corpora = st.lists(
    st.lists(st.sampled_from(EVENTS), min_size=2, max_size=7), min_size=1, max_size=14
)
contexts = st.lists(st.sampled_from([*EVENTS, ("unseen", "nsubj")]), max_size=7)


def chain(text):
    """ "eat pay/dobj" is [("eat", "nsubj"), ("pay", "dobj")]."""
    return [(*word.split("/"), "nsubj")[:2] for word in text.split()]


def pair_counts(corpus, skip=-1, counting="skipgrams", ordered=True):
    counts = Counter()
    for events in corpus:
        places = combinations(range(len(events)), 2)
        any_distance = skip == -1 or counting == "chains"
        pairs = [(events[i], events[j]) for i, j in places if any_distance or j - i - 1 <= skip]
        if not ordered:
            pairs += [(b, a) for a, b in pairs]
        if counting == "chains":
            pairs = {(a, b) for a, b in pairs if ordered or a != b}
        counts.update(pairs)
    return counts


def supports(corpus):
    """Eq. 1, for every itemset that occurs."""
    sets = [set(events) for events in corpus]
    return Counter(
        frozenset(s) for t in sets for size in range(1, len(t) + 1) for s in combinations(t, size)
    )


def rules(corpus, min_support, min_interest):
    """Algorithm 1 with Eq. 11, as {(S, e): int}."""
    support, totals = supports(corpus), Counter()
    for itemset, count in support.items():
        totals.update({(event, len(itemset)): count for event in itemset})
    found = {
        (itemset - {event}, event): count / totals[event, len(itemset)]
        for itemset, count in support.items()
        for event in itemset
        if count >= min_support and len(itemset) > 1
    }
    return {rule: interest for rule, interest in found.items() if interest >= min_interest}


def greedy_cover(costs, context, ids):
    """Algorithm 2 with disjoint antecedents, from {S: w(S)}."""

    def order(s):
        return round(costs[s] / len(s), 9), -len(s), sorted((ids[e] for e in s), reverse=True)

    uncovered, cover = set(context), []
    while fitting := [s for s in costs if s <= uncovered]:
        cover.append(min(fitting, key=order))
        uncovered -= cover[-1]
    return cover


def best_cover_cost(costs, context, uncovered_cost):
    """Eq. 9 by brute force."""
    if not context:
        return 0
    first = min(context)
    options = [({first}, uncovered_cost)]
    options += [(s, cost) for s, cost in costs.items() if first in s and s <= context]
    return min(cost + best_cover_cost(costs, context - s, uncovered_cost) for s, cost in options)


def smoothed(settings, count, total, prior, events):
    """A conditional probability, from a pair's count and the total of its condition."""
    if settings.smoothing == "floor":
        return (count or settings.floor) / max(total, 1)
    if settings.smoothing == "unigram":
        return (count + settings.strength * prior) / (total + settings.strength)
    least = settings.min_support if settings.prune_support else 1
    share = settings.min_interest if settings.prune_interest else 0
    return count / total if count >= least and count / total >= share else 1 / (events + 1)


def pair_score(corpus, ranker, settings, context, position):
    """{candidate: score} for pmi, ordered-pmi or bigram."""
    frequency = Counter(event for events in corpus for event in events)
    tokens, by_chain = frequency.total(), settings.counting == "chains"
    counts = pair_counts(corpus, settings.skip, settings.counting, ordered=ranker != "pmi")
    pairs = pair_counts(corpus, settings.skip).total()

    def conditional(b, a, count):
        """P(b | a) from count(a, b)."""
        total = sum(count(a, x) for x in frequency) if by_chain else frequency[a]
        prior = frequency[b] / tokens * (1 if by_chain else counts.total() / tokens)
        return smoothed(settings, count(a, b), total, prior, len(frequency))

    def forward(a, b):
        return counts[a, b]

    def backward(a, b):
        return counts[b, a]

    def term(c, e, earlier):
        if ranker == "bigram":
            return log(conditional(e, c, forward) if earlier else conditional(c, e, forward))
        given = conditional(c, e, backward if earlier else forward)
        if by_chain:
            return log(given)
        joint = given * frequency[e] / pairs
        return log(joint / (frequency[c] / tokens * frequency[e] / tokens))

    known = [(c, place < position) for place, c in enumerate(context) if c in frequency]
    if ranker == "pmi" and by_chain:
        known = list(product({c for c, _ in known}, [True]))
    return {e: sum(term(c, e, earlier) for c, earlier in known) for e in frequency}
