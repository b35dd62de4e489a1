"""`induce_scripts`: groups of events, each put in a partial order."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from narrative_spacy import defaults
from narrative_spacy.analysis import grouping
from narrative_spacy.analysis.rules import matching
from narrative_spacy.corpus.schema import EventKey
from narrative_spacy.errors import NarrativeError
from narrative_spacy.model.vocabulary import Vocabulary
from narrative_spacy.prediction.script_model import ScriptModel
from narrative_spacy.rankers.filters import STOP_VERBS

SIZES = range(grouping.LEAST_EVENTS, 21)
MOST_ABOUT = 4

# In standard deviations of a fair coin: a one-sided sign test at about the 10% level.
LEAST_EVIDENCE = 1.28


@dataclass(frozen=True, slots=True)
class Edge:
    """`before` came first `count` times, and second `reverse_count` times."""

    before: EventKey
    after: EventKey
    count: int
    reverse_count: int


@dataclass(frozen=True, slots=True)
class Script:
    """Events of one participant that belong together, in a partial order.

    `edges` are the order, less what other edges imply. `stages` lay it out from first to last,
    and `unordered` holds the events that the counts place neither before nor after any other.
    """

    score: float
    events: tuple[EventKey, ...]
    stages: tuple[tuple[EventKey, ...], ...]
    unordered: tuple[EventKey, ...]
    edges: tuple[Edge, ...]

    def __str__(self) -> str:
        stages = " > ".join(map(_listed, self.stages))
        loose = f"any time: {_listed(self.unordered)}" if self.unordered else ""
        return "; ".join(filter(None, [stages, loose]))


def _listed(events: Iterable[EventKey]) -> str:
    return ", ".join(map("/".join, events))


def induce_scripts(
    model: ScriptModel | str | Path = defaults.BUNDLED_MODEL,
    *,
    about: str | Iterable[str] = (),
    top: int = 30,
    size: int = 7,
) -> list[Script]:
    """The `top` scripts of a model, of three to `size` events, best first.

    Each holds all the events in `about`, written "verb/dep" or "verb". Besides those, a script
    shares at most a third of its events with the better ones.
    """
    if top < 1 or size not in SIZES:
        raise NarrativeError(
            f"top must be at least 1 and size from {SIZES[0]} to {SIZES[-1]}, not {top} and {size}"
        )
    if not isinstance(model, ScriptModel):
        model = ScriptModel.load(model)
    vocabulary = model.vocabulary
    wanted = [matching(name, vocabulary) for name in ([about] if isinstance(about, str) else about)]
    if len(wanted) > MOST_ABOUT:
        raise NarrativeError(f"about takes at most {MOST_ABOUT} events, not {len(wanted)}")
    try:
        counts, itemsets = model.statistics.pairs(model.settings), model.itemsets
    except NarrativeError as error:
        raise NarrativeError(
            "scripts need itemsets and ordered counts: train with the rankers arm and bigram"
        ) from error
    light = {event for verb in STOP_VERBS for event in vocabulary.by_verb.get(verb, ())}
    links = grouping.associations(counts, vocabulary, light.difference(*wanted))
    groups = grouping.groups(links, itemsets, vocabulary, about=wanted, size=size, top=top)
    return [_ordered(members, score, counts, vocabulary) for members, score in groups]


def _ordered(members: list[int], score: float, counts: csr_array, vocabulary: Vocabulary) -> Script:
    events, among = (
        [vocabulary[member] for member in members],
        counts[members][:, members].toarray(),
    )
    order = precedes(among)
    stages = tuple(tuple(events[place] for place in stage) for stage in in_stages(order))
    placed = tuple(event for stage in stages for event in stage)
    unordered = tuple(event for event in events if event not in placed)
    edges = [
        Edge(events[a], events[b], int(among[a, b]), int(among[b, a]))
        for a, b in np.argwhere(direct(order))
    ]
    edges.sort(key=lambda edge: (placed.index(edge.before), placed.index(edge.after)))
    return Script(score, placed + unordered, stages, unordered, tuple(edges))


def precedes(counts: np.ndarray) -> np.ndarray:
    """(events, events) a strict partial order, where `counts[a, b]` is how often a came first.

    Pairs with a clear majority are fixed, the clearest first, unless that would close a circle
    (Tideman's ranked pairs).
    """
    evidence = (counts - counts.T) / np.sqrt(np.maximum(counts + counts.T, 1))
    reaches = np.eye(len(counts), dtype=bool)
    for cell in np.argsort(-evidence, axis=None, kind="stable"):
        first, second = divmod(cell, len(counts))
        if evidence[first, second] >= LEAST_EVIDENCE and not reaches[second, first]:
            reaches |= np.outer(reaches[:, first], reaches[second])
    return reaches & ~np.eye(len(counts), dtype=bool)


def direct(order: np.ndarray) -> np.ndarray:
    """The pairs of a partial order that no others imply."""
    return order & ~(order @ order)


def in_stages(order: np.ndarray) -> list[list[int]]:
    """The ordered events in groups, each after all that precede it, midway in its range."""
    earliest, latest = np.zeros(len(order), int), np.zeros(len(order), int)
    for _ in order:
        earliest = np.where(order, earliest[:, None] + 1, 0).max(axis=0)
        latest = np.where(order, latest - 1, 0).min(axis=1)
    places, ordered = (earliest + latest) // 2, (order | order.T).any(axis=0)
    return [np.flatnonzero(ordered & (places == p)).tolist() for p in np.unique(places[ordered])]
