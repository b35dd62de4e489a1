from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from narrative_spacy.analysis.scripts import direct, in_stages, precedes

counts = st.integers(1, 7).flatmap(lambda n: arrays(float, (n, n), elements=st.integers(0, 30)))


def pairs(order):
    return set(map(tuple, np.argwhere(order).tolist()))


def test_a_close_count_leaves_a_pair_unordered():
    order = precedes(np.array([[0, 9, 9, 5], [1, 0, 6, 5], [0, 5, 0, 5], [5, 5, 5, 0]]))
    assert pairs(order) == {(0, 1), (0, 2)}
    assert in_stages(order) == [[0], [1, 2]]


def test_a_circle_breaks_at_its_weakest_pair():
    order = precedes(np.array([[0, 9, 0], [0, 0, 8], [4, 0, 0]]))
    assert pairs(direct(order)) == {(0, 1), (1, 2)}


@given(counts)
def test_the_order_is_strict_and_its_edges_and_stages_agree(counts):
    order = precedes(counts)
    before, events = pairs(order), range(len(counts))
    implied = {(a, c) for a, b, c in product(events, repeat=3) if {(a, b), (b, c)} <= before}
    assert implied <= before and not order.diagonal().any()
    assert pairs(direct(order)) == before - implied
    assert all(counts[a, b] > counts[b, a] for a, b in before - implied)
    stage = {event: number for number, group in enumerate(in_stages(order)) for event in group}
    assert all(stage[a] < stage[b] for a, b in before)
