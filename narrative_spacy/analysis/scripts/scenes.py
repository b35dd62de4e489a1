"""Scenes: actions of one participant that many documents tell close together."""

from collections.abc import Sequence

import networkx as nx
import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from narrative_spacy.analysis.scripts.clauses import Clause, Episode
from narrative_spacy.analysis.scripts.clustering import (
    NONE,
    as_matrix,
    distinct_counts,
    grouped,
    keep_clusters,
    numbered,
)
from narrative_spacy.analysis.scripts.script import LEAST_DOCUMENTS
from narrative_spacy.english.routines import LIGHT_VERBS, REPORTING_VERBS, REQUESTING_VERBS

# These need a noun to be an action, or any two people who talk would make a scene.
WEAK_VERBS = LIGHT_VERBS | REPORTING_VERBS | REQUESTING_VERBS
# A verb with a noun, such as "draw sword", is an action of its own if this many documents have it.
OWN_ACTION = 8
# Two clauses are close together if they are at most this many clauses apart.
WINDOW = 10
# Half the G statistic that links two actions. At 6, chance links about one pair in 4,000.
LEAST_EVIDENCE = 6
# Louvain's resolution is the square root of the number of links, divided by this.
SCENE_SCALE = 4


def find_scenes(documents: Sequence[Episode]) -> list[list[Episode]]:
    """The episodes of each scene. A scene is a Louvain community in the graph of linked actions."""
    clauses = [clause for document in documents for clause in document]
    if len(clauses) <= WINDOW:
        return []
    document_of = np.array([clause.document for clause in clauses])
    actions = _actions(clauses, document_of)
    pairs = _close_pairs(clauses, actions)
    graph = _links(np.sort(actions[pairs]), document_of[pairs[:, 0]])
    if not graph:
        return []
    resolution = max(graph.number_of_edges() ** 0.5 / SCENE_SCALE, 1)
    communities = nx.community.louvain_communities(graph, resolution=resolution, seed=0)
    scene_of = np.full(actions.max() + 1, NONE)
    for scene, community in enumerate(communities):
        scene_of[list(community)] = scene
    # Any clause may show that two actions belong together, but an episode must have happened.
    pairs = pairs[np.array([clause.happened for clause in clauses])[pairs].all(axis=1)]
    first, second = scene_of[actions[pairs]].T
    pairs = pairs[(first == second) & (first != NONE)]
    scenes: list[list[Episode]] = [[] for _ in communities]
    for members in _connected_clauses(pairs, len(clauses)):
        scenes[scene_of[actions[members[0]]]].append([clauses[member] for member in members])
    return [episodes for episodes in scenes if len(episodes) >= LEAST_DOCUMENTS]


def _connected_clauses(pairs: np.ndarray, count: int) -> list[list[int]]:
    """The groups of two or more clauses that `pairs` connect, among `count` clauses."""
    graph = coo_array((np.ones(len(pairs)), pairs.T), (count, count))
    _, components = connected_components(graph, directed=False)
    return grouped(range(count), keep_clusters(components, np.bincount(components) > 1))


def _main_thing(clause: Clause) -> str | None:
    """The noun of the object, or else of an oblique or the subject, unless it is a person."""
    things = (
        filler.noun
        for role in ("dobj", "prep", "nsubj")
        for dep, _, filler in clause.arguments
        if dep.startswith(role) and filler.noun and not filler.is_person
    )
    return next(things, None)


def _actions(clauses: Sequence[Clause], documents: np.ndarray) -> np.ndarray:
    """(clauses,) a label for each verb, with its noun if that pair is common.

    A rare action gets NONE, and so does one of the `WEAK_VERBS` without such a noun.
    """
    full = [(clause.verb, clause.phrasal_part, _main_thing(clause)) for clause in clauses]
    labels = numbered(full)
    is_common = (distinct_counts(labels, documents) >= OWN_ACTION)[labels].tolist()
    keys = [
        key if common else (*key[:2], None) for key, common in zip(full, is_common, strict=True)
    ]
    is_weak = np.array([verb in WEAK_VERBS and not thing for verb, _, thing in keys])
    actions = np.where(is_weak, NONE, numbered(keys))
    return keep_clusters(actions, distinct_counts(actions, documents) >= LEAST_DOCUMENTS)


def _close_pairs(clauses: Sequence[Clause], actions: np.ndarray) -> np.ndarray:
    """(pairs, 2) the clauses of different actions that lie within `WINDOW` and share a chain."""
    chains = as_matrix([{(c.document, a.chain): 1 for a in c.arguments} for c in clauses])
    pairs = []
    for distance in range(1, WINDOW + 1):
        first, second = actions[:-distance], actions[distance:]
        share_chain = (chains[:-distance] * chains[distance:]).sum(axis=1) > 0
        at = np.flatnonzero(share_chain & (first != second) & (first != NONE) & (second != NONE))
        pairs.append(np.column_stack([at, at + distance]))
    return np.concatenate(pairs)


def _links(pairs: np.ndarray, documents: np.ndarray) -> nx.Graph:
    """A graph of the pairs of actions that more documents have than by chance, weighted by PMI."""
    size = pairs.max(initial=0) + 1
    codes, labels = np.unique(pairs[:, 0] * size + pairs[:, 1], return_inverse=True)
    seen, (low, high) = distinct_counts(labels, documents), np.divmod(codes, size)
    totals = np.bincount(low, seen, size) + np.bincount(high, seen, size)
    expected = totals[low] * totals[high] / totals.sum()
    evidence = seen * np.log(seen / expected) - seen + expected
    kept = (seen >= LEAST_DOCUMENTS) & (seen > expected) & (evidence >= LEAST_EVIDENCE)
    weights = np.log((seen + 1) / (expected + 1))
    graph = nx.Graph()
    graph.add_weighted_edges_from(
        zip(*(column[kept].tolist() for column in (low, high, weights)), strict=True)
    )
    return graph
