"""Steps put in a partial order, from how often each was told before each other."""

from collections.abc import Sequence
from dataclasses import replace

import networkx as nx
import numpy as np

from narrative_spacy.analysis.scripts.script import Edge, Step

# In standard deviations of a fair coin: a one-sided sign test at about the 10% level.
LEAST_EVIDENCE = 1.28


def in_order(
    steps: Sequence[Step], counts: np.ndarray, positions: np.ndarray | None = None
) -> tuple[tuple[Step, ...], tuple[Edge, ...]]:
    """The steps, sorted and with their stages, and the edges. `counts[a, b]` counts a before b.

    Steps that the partial order does not compare are sorted by `positions`, or else by stage.
    """
    graph = nx.transitive_reduction(precedes(counts))
    stage = stages(graph)
    keys = [stage.get(step, len(steps)) for step in graph] if positions is None else positions
    listed = list(nx.lexicographical_topological_sort(graph, keys.__getitem__))
    pairs = sorted((listed.index(a), listed.index(b)) for a, b in graph.edges)
    ordered = tuple(replace(steps[number], stage=stage.get(number)) for number in listed)
    counts = counts[listed][:, listed]
    return ordered, tuple(
        Edge(ordered[a].event, ordered[b].event, int(counts[a, b]), int(counts[b, a]), (a, b))
        for a, b in pairs
    )


def precedes(counts: np.ndarray) -> nx.DiGraph:
    """An acyclic graph with an edge from a to b if a is told first significantly more often.

    Edges are added from the most significant down, and one that would close a cycle is dropped
    (Tideman's ranked pairs).
    """
    evidence = (counts - counts.T) / np.sqrt(np.maximum(counts + counts.T, 1))
    graph = nx.empty_graph(len(counts), nx.DiGraph)
    for cell in np.argsort(-evidence, axis=None, kind="stable").tolist():
        first, second = divmod(cell, len(counts))
        if evidence[first, second] >= LEAST_EVIDENCE and not nx.has_path(graph, second, first):
            graph.add_edge(first, second)
    return graph


def stages(graph: nx.DiGraph) -> dict[int, int]:
    """The stage of each step that has an edge: midway between its earliest and latest possible."""
    earliest, from_last = _depths(graph), _depths(graph.reverse())
    middle = {s: (earliest[s] - from_last[s]) // 2 for s, degree in graph.degree if degree}
    used = sorted(set(middle.values()))
    return {step: used.index(place) for step, place in middle.items()}


def _depths(graph: nx.DiGraph) -> dict[int, int]:
    """The length of the longest path that leads to each step."""
    generations = enumerate(nx.topological_generations(graph))
    return {step: depth for depth, steps in generations for step in steps}
