from itertools import pairwise

import networkx as nx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from narrative_spacy.analysis.scripts.ordering import in_order, precedes
from narrative_spacy.analysis.scripts.script import Script, Step
from narrative_spacy.display.script_graphs import drawings

counts = st.integers(1, 7).flatmap(lambda n: arrays(float, (n, n), elements=st.integers(0, 30)))


def script(counts):
    steps = [Step("x" * 5 * n, (str(n), "nsubj"), None, ()) for n in range(len(counts))]
    return Script("", 0, (), *in_order(steps, np.array(counts)))


def test_a_close_count_leaves_a_pair_unordered():
    found = script([[0, 9, 9, 5], [1, 0, 6, 5], [0, 5, 0, 5], [5, 5, 5, 0]])
    assert str(found) == "0/nsubj > 1/nsubj, 2/nsubj; any time: 3/nsubj"
    assert [edge.steps for edge in found.edges] == [(0, 1), (0, 2)]


def test_a_circle_breaks_at_its_weakest_pair():
    assert set(precedes(np.array([[0, 9, 0], [0, 0, 8], [4, 0, 0]])).edges) == {(0, 1), (1, 2)}


@given(counts)
def test_the_order_is_strict_and_its_edges_and_stages_agree(counts):
    found = script(counts)
    graph = nx.DiGraph(edge.steps for edge in found.edges)
    for edge in found.edges:
        first, second = edge.steps
        assert first < second and found.steps[first].stage < found.steps[second].stage
        assert edge.count == counts[int(edge.before[0]), int(edge.after[0])] > edge.reverse_count
        assert len(list(nx.all_simple_paths(graph, first, second))) == 1
    assert {n for n, step in enumerate(found.steps) if step.stage is not None} == set(graph)


@given(counts)
def test_boxes_lie_apart_within_the_drawing(counts):
    [drawing] = drawings([script(counts)])
    spans = sorted((box.y, box.x - box.width / 2, box.x + box.width / 2) for box in drawing.boxes)
    assert all(
        left > 0 and right < drawing.width and y < drawing.height for y, left, right in spans
    )
    assert all(a[0] < b[0] or a[2] < b[1] for a, b in pairwise(spans))
