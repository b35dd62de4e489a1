"""The `learned` ranker."""

import json
from typing import Any

import numpy as np

from narrative_spacy.model.queries import Queries
from narrative_spacy.model.ragged import places, ranges
from narrative_spacy.model.settings import Settings
from narrative_spacy.model.statistics import Arrays, Statistics
from narrative_spacy.rankers.base import Ranker, Reasons
from narrative_spacy.rankers.learned.lexicon import pointer_targets, word_rows, word_tokens
from narrative_spacy.rankers.learned.network import DISTANCES, EMPTY, REACH, TINY
from narrative_spacy.rankers.learned.predictor import Contexts, Predictor, surprisals

BATCH = 128


class LearnedRanker(Ranker):
    """P(e | the events around the gap, with their particles and argument words)."""

    needs_words = True

    def __init__(self, statistics: Statistics, settings: Settings, arrays: Arrays) -> None:
        super().__init__(statistics, settings, arrays)
        weights = dict(arrays)
        lexicon = json.loads(weights.pop("lexicon").item())
        self.words: dict[str, int] = {word: row for row, word in enumerate(lexicon)}
        self.novel = settings.protocol == "novel"
        targets = pointer_targets(self.vocabulary, repeats=not self.novel)
        self.predictor = Predictor(weights, targets)

    @classmethod
    def fit(cls, statistics: Statistics, settings: Settings, **options: Any) -> Arrays:
        """The options are those of `fitting.fit`, which alone needs SciPy."""
        from narrative_spacy.rankers.learned.fitting import fit

        return fit(statistics, novel=settings.protocol == "novel", **options)

    @property
    def batch_size(self) -> int:
        return min(BATCH, super().batch_size)

    def score(self, queries: Queries) -> np.ndarray:
        odds = self.predictor.odds(self._around_gaps(queries))
        if self.novel:
            odds[queries.owners, queries.events] = 0
        odds *= 1 / (odds.sum(axis=1, keepdims=True) + TINY)
        return odds

    def explain(self, queries: Queries, candidates: np.ndarray) -> Reasons:
        """The context events that raised each candidate's log odds, and by how much."""
        contexts = self._around_gaps(queries)
        events = contexts.slot_events()
        # An event that fills several slots is one reason, kept in the first of them.
        same = events[:, :, None] == events[:, None, :]
        merge = same.argmax(axis=2)[:, :, None] == np.arange(events.shape[1])
        weights = self.predictor.evidence(contexts, candidates) @ merge.astype(np.float32)
        query, candidate, slot = np.nonzero(weights > 0)
        return Reasons(
            query * candidates.shape[1] + candidate,
            events[query, slot, None],
            weights[query, candidate, slot],
        )

    def surprise(self, chains: Queries) -> np.ndarray:
        """(events,) -log2 P(e | the events before it) for every event of the contexts."""
        events, words = chains.events, self._word_rows(chains, slice(None))
        before, bits = places(chains.owners), np.empty(len(events))
        for start in range(0, len(events), self.batch_size):
            rows = np.arange(start, min(start + self.batch_size, len(events)))
            read = slice(max(start - REACH, 0), rows[-1] + 1)
            slots = rows[:, None] + DISTANCES[:REACH] - read.start
            slots[-DISTANCES[:REACH] > before[rows, None]] = EMPTY
            odds = self.predictor.odds(Contexts(events[read], words[read], slots))
            if self.novel:
                earlier = events[ranges(rows - before[rows], before[rows])]
                odds[np.repeat(rows - start, before[rows]), earlier] = 0
            bits[rows] = surprisals(odds, events[rows]) / np.log(2)
        return bits

    def _around_gaps(self, queries: Queries) -> Contexts:
        near = np.flatnonzero(np.abs(queries.distances) <= REACH)
        columns = np.searchsorted(DISTANCES, queries.distances[near])
        slots = np.full((len(queries), columns.max(initial=0) + 1), EMPTY)
        slots[queries.owners[near], columns] = np.arange(len(near))
        return Contexts(queries.events[near], self._word_rows(queries, near), slots)

    def _word_rows(self, queries: Queries, rows: np.ndarray | slice) -> np.ndarray:
        events = queries.events[rows]
        if queries.words is None or not self.words:
            return np.empty((len(events), 0), np.int32)
        tokens = word_tokens(self.vocabulary, events, queries.words[rows])
        return word_rows(tokens, self.words).reshape(len(events), queries.words.shape[1])
