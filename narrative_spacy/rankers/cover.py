"""Greedy weighted set cover (Belyy and Van Durme, Algorithm 2), for all candidates at once.

`tests/naive.py` has the algorithm as the paper prints it, as `greedy_cover`. Here step 8, which
takes the rule with the least w(S) / |S|, is one pass over rules sorted that way (section 4.2).

A rule with one antecedent event can only take that event. So a longer rule that comes after the
single rule of one of its events is never chosen, and the other longer rules can only block each
other. The cover is therefore found from the longer rules alone; single rules take what is left.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros
from scipy.sparse import csr_array

from narrative_spacy.corpus.ragged import run_starts
from narrative_spacy.model.itemsets import PAD, Rules
from narrative_spacy.model.kernels import kernel

# Costs per event that agree to this many decimals are tied.
COST_DECIMALS = 9


class LongRules(NamedTuple):
    """The rules of two or more antecedent events that can be chosen, in the order they are tried.

    gains: what a rule saves over leaving its events uncovered.
    extra_gains: what it saves over covering them with single rules.
    by_antecedent: rule numbers, in one group for each distinct antecedent.
    groups: (groups + 1,) where each group starts in `by_antecedent`.
    group_members: (groups, width) each group's antecedent.
    groups_of: (events + 1,) the groups whose rarest event is e start at `groups_of[e]`.
    """

    antecedents: np.ndarray
    consequents: np.ndarray
    gains: np.ndarray
    extra_gains: np.ndarray
    by_antecedent: np.ndarray
    groups: np.ndarray
    group_members: np.ndarray
    groups_of: np.ndarray


def index_rules(rules: Rules, size: int) -> tuple[csr_array, LongRules]:
    """The gains of single rules by (antecedent, consequent), and the longer rules.

    Rules are tried by rising w(S) / |S|; ties go to the longer, then to the commoner events.
    """
    sizes, costs, uncovered = rules.sizes, -np.log(rules.interest), np.log(size + 1)
    gains, rates = sizes * uncovered - costs, np.round(costs / sizes, COST_DECIMALS)
    single = sizes == 1
    cells = rules.antecedents[single, 0], rules.consequents[single]
    single_gains = csr_array((gains[single], cells), (size, size))
    single_rule = csr_array((np.flatnonzero(single) + 1, cells), (size, size))

    possible, extra_gains = ~single, gains.copy()
    for events in rules.antecedents.T:
        rows = np.flatnonzero(~single & (events != PAD))
        if len(rows):
            singles = single_rule[events[rows], rules.consequents[rows]] - 1
            rows, singles = rows[singles >= 0], singles[singles >= 0]
            possible[rows] &= rates[rows] <= rates[singles]
            extra_gains[rows] -= gains[singles]

    rows = np.flatnonzero(possible)
    rows = rows[np.lexsort(rules.antecedents[rows].T[::-1])]
    members = rules.antecedents[rows]
    order = np.lexsort((-sizes[rows], rates[rows], rules.consequents[rows]))
    starts, tried = run_starts(*members.T), rows[order]
    return single_gains, LongRules(
        antecedents=members[order],
        consequents=rules.consequents[tried],
        gains=gains[tried],
        extra_gains=extra_gains[tried],
        by_antecedent=np.argsort(order).astype(np.uint32),
        groups=np.append(starts, len(rows)),
        group_members=members[starts],
        groups_of=np.searchsorted(members[starts, 0], np.arange(size + 1)),
    )


@kernel
def greedy_cover(
    events: np.ndarray, offsets: np.ndarray, rules: LongRules, scores: np.ndarray, record: bool
) -> list[tuple[int, int]]:
    """Algorithm 2 for each context of distinct `events` and each candidate.

    Adds the chosen longer rules' extra gains to (queries, events) `scores`. With `record`, returns
    the (query, rule) of each choice for the candidates whose score is finite.
    """
    antecedents, consequents, extra_gains = rules.antecedents, rules.consequents, rules.extra_gains
    # The last place of `present` and `covered` stands for PAD.
    present = np.zeros(len(rules.groups_of), np.bool_)
    present[PAD] = True
    covered = np.full(len(present), -1, np.int64)  # the last cover that took each event out of U
    fitting = np.zeros(len(consequents) // 64 + 1, np.uint64)
    chosen = [(0, 0)][:0]  # an empty list whose type Numba can infer
    for query in range(len(offsets) - 1):
        _mark_fitting(events[offsets[query] : offsets[query + 1]], rules, present, fitting)
        for word in range(len(fitting)):
            bits, fitting[word] = fitting[word], 0
            while bits:  # steps 6 to 10, for one candidate after another
                rule = word * 64 + np.int64(trailing_zeros(bits))  # type: ignore[call-arg]
                bits &= bits - np.uint64(1)
                candidate = consequents[rule]
                # Step 4. Each cover has its own number, so `covered` never needs to be cleared.
                cover = query * len(covered) + candidate
                uncovered = True
                for column in range(antecedents.shape[1]):
                    uncovered &= covered[antecedents[rule, column]] != cover
                if uncovered:  # step 8: the best rule whose S lies within U
                    for column in range(antecedents.shape[1]):
                        covered[antecedents[rule, column]] = cover  # step 9
                    covered[PAD] = -1
                    scores[query, candidate] += extra_gains[rule]
                    if record and np.isfinite(scores[query, candidate]):
                        chosen.append((query, rule))
    return chosen


@njit(inline="always")
def _mark_fitting(
    context: np.ndarray, rules: LongRules, present: np.ndarray, fitting: np.ndarray
) -> None:
    """Set the bit in `fitting` of each rule whose antecedent lies within the context."""
    by_antecedent, groups, members, groups_of = rules[4:]
    present[context] = True
    for event in context:
        for group in range(groups_of[event], groups_of[event + 1]):
            fits = present[members[group, 1]]
            for column in range(2, members.shape[1] if fits else 0):
                fits &= present[members[group, column]]
            for place in range(groups[group], groups[group + 1] if fits else 0):
                number = by_antecedent[place]
                fitting[number >> 6] |= np.uint64(1) << np.uint64(number & 63)
    present[context] = False
