"""Scenes within narratives: acts of one participant that many documents tell close together."""

from collections.abc import Sequence

import networkx as nx
import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from narrative_spacy.analysis.scripts.clauses import Certainty, Clause, Episode
from narrative_spacy.analysis.scripts.clustering import (
    NONE,
    as_matrix,
    grouped,
    keeping,
    numbered,
    spread,
)
from narrative_spacy.analysis.scripts.situations import LEAST_DOCUMENTS
from narrative_spacy.english.routines import LIGHT_VERBS

# A verb with one noun is an act of its own if this many documents have it: "draw sword".
OWN_ACT = 8
WINDOW = 6  # in clauses
# The evidence is half the G statistic. At 6, chance links about one pair in 4,000.
LEAST_LIFT, LEAST_EVIDENCE = 2, 6
# Louvain's resolution is the square root of the number of links, over this.
SCENE_SCALE = 4


def scenes(documents: Sequence[Episode]) -> list[list[Episode]]:
    """The episodes of each scene: runs of clauses whose acts are linked within it."""
    clauses = [clause for document in documents for clause in document]
    if len(clauses) <= WINDOW:
        return []
    owners = np.array([clause.document for clause in clauses])
    acts = _acts(clauses, owners)
    meetings = _meetings(clauses, acts)
    graph = _links(np.sort(acts[meetings]), owners[meetings[:, 0]])
    if not graph:
        return []
    resolution = max(graph.number_of_edges() ** 0.5 / SCENE_SCALE, 1)
    communities = nx.community.louvain_communities(graph, resolution=resolution, seed=0)
    scene_of = {act: number for number, members in enumerate(communities) for act in members}
    # Any clause may show that two acts belong together, but only those that happened are cited.
    surer = np.sort(np.array([clause.certainty for clause in clauses])[meetings])
    meetings = meetings[(surer >= [Certainty.LIKELY, Certainty.REALIS]).all(axis=1)]
    pairs = acts[meetings].tolist()
    within = np.array([graph.has_edge(a, b) and scene_of[a] == scene_of[b] for a, b in pairs], bool)
    joins = coo_array((np.ones(within.sum()), meetings[within].T), (len(clauses),) * 2)
    runs = connected_components(joins, directed=False)[1]
    found: list[list[Episode]] = [[] for _ in communities]
    for run in grouped(range(len(clauses)), keeping(runs, np.bincount(runs) > 1)):
        found[scene_of[acts[run[0]]]].append([clauses[place] for place in run])
    return [episodes for episodes in found if len(episodes) >= LEAST_DOCUMENTS]


def _thing(clause: Clause) -> str | None:
    """The noun of the object, or else of an oblique or the subject, unless it is a person."""
    things = (
        filler.noun
        for role in ("dobj", "prep", "nsubj")
        for dep, _, filler in clause.arguments
        if dep.startswith(role) and filler.noun and not filler.is_person
    )
    return next(things, None)


def _acts(clauses: Sequence[Clause], owners: np.ndarray) -> np.ndarray:
    """(clauses,) a label for each verb with its noun where that is common, or else for the verb."""
    full = [(clause.verb, clause.phrasal_part, _thing(clause)) for clause in clauses]
    kinds = numbered(full)
    is_common = (spread(kinds, owners) >= OWN_ACT)[kinds].tolist()
    keys = [key if own else (*key[:2], None) for key, own in zip(full, is_common, strict=True)]
    is_empty = np.array([verb in LIGHT_VERBS and not thing for verb, _, thing in keys])
    acts = np.where(is_empty, NONE, numbered(keys))
    return keeping(acts, spread(acts, owners) >= LEAST_DOCUMENTS)


def _meetings(clauses: Sequence[Clause], acts: np.ndarray) -> np.ndarray:
    """(meetings, 2) the clauses of different acts that lie within a window and share a chain."""
    chains = as_matrix([{(c.document, a.chain): 1 for a in c.arguments} for c in clauses])
    found = []
    for distance in range(1, WINDOW + 1):
        first, second = acts[:-distance], acts[distance:]
        share = (chains[:-distance] * chains[distance:]).sum(axis=1) > 0
        places = np.flatnonzero(share & (first != second) & (first != NONE) & (second != NONE))
        found.append(np.column_stack([places, places + distance]))
    return np.concatenate(found)


def _links(pairs: np.ndarray, documents: np.ndarray) -> nx.Graph:
    """The pairs of acts that meet in more documents than by chance, weighted by their PMI."""
    size = pairs.max(initial=0) + 1
    codes, kinds = np.unique(pairs[:, 0] * size + pairs[:, 1], return_inverse=True)
    seen, (low, high) = spread(kinds, documents), np.divmod(codes, size)
    totals = np.bincount(low, seen, size) + np.bincount(high, seen, size)
    expected = totals[low] * totals[high] / totals.sum()
    evidence = seen * np.log(seen / expected) - seen + expected
    kept = (seen >= LEAST_DOCUMENTS) & (seen > LEAST_LIFT * expected) & (evidence >= LEAST_EVIDENCE)
    weights = np.log((seen + 1) / (expected + 1))
    graph = nx.Graph()
    graph.add_weighted_edges_from(
        zip(*(c[kept].tolist() for c in (low, high, weights)), strict=True)
    )
    return graph
