"""The `learned` ranker."""

import json
from typing import Any

import numpy as np

from narrative_spacy.model.queries import Queries
from narrative_spacy.model.settings import Settings
from narrative_spacy.model.statistics import Arrays, Statistics
from narrative_spacy.rankers.base import Ranker, Reasons
from narrative_spacy.rankers.learned.gaps import Gaps
from narrative_spacy.rankers.learned.lexicon import word_rows, word_tokens
from narrative_spacy.rankers.learned.network import EMPTY, REACH, TINY
from narrative_spacy.rankers.learned.predictor import Predictor

BATCH = 128


class LearnedRanker(Ranker):
    """P(e | the events around the gap, with their particles and argument words)."""

    needs_words = True

    def __init__(self, statistics: Statistics, settings: Settings, arrays: Arrays) -> None:
        super().__init__(statistics, settings, arrays)
        weights = dict(arrays)
        lexicon = json.loads(weights.pop("lexicon").item())
        self.words: dict[str, int] = {word: row for row, word in enumerate(lexicon)}
        self.predictor = Predictor(weights, self.vocabulary, novel=settings.protocol == "novel")

    @classmethod
    def fit(cls, statistics: Statistics, settings: Settings, **options: Any) -> Arrays:
        """The options are those of `fitting.fit`, which alone needs SciPy."""
        from narrative_spacy.rankers.learned.fitting import fit

        return fit(statistics, novel=settings.protocol == "novel", **options)

    @property
    def batch_size(self) -> int:
        return min(BATCH, super().batch_size)

    def score(self, queries: Queries) -> np.ndarray:
        odds, _ = self.predictor.odds(self._gaps(queries))
        odds *= 1 / (odds.sum(axis=1, keepdims=True) + TINY)
        return odds

    def explain(self, queries: Queries, candidates: np.ndarray) -> Reasons:
        return self.predictor.evidence(self._gaps(queries), candidates)

    def surprise(self, chains: Queries) -> np.ndarray:
        """(events,) -log2 P(e | the events before it) for every event of the contexts."""
        rows, bits = np.arange(len(chains.events)), np.empty(len(chains.events))
        words, starts = self._word_rows(chains, rows), chains.offsets[chains.owners]
        for first in range(0, len(rows), self.batch_size):
            batch = rows[first : first + self.batch_size]
            gaps = Gaps(chains.events, words, starts[batch], batch, batch, batch)
            own, total = self.predictor.log_odds(gaps, chains.events[batch])
            bits[batch] = (total - own) / np.log(2)
        return bits

    def _gaps(self, queries: Queries) -> Gaps:
        words = self._word_rows(queries, np.flatnonzero(np.abs(queries.distances) <= REACH))
        starts, ends = queries.offsets[:-1], queries.offsets[1:]
        places = starts + queries.positions
        return Gaps(queries.events, words, starts, places, places, ends)

    def _word_rows(self, queries: Queries, read: np.ndarray) -> np.ndarray:
        """(events, fields) word rows, looked up only for the events that will be `read`."""
        if queries.words is None or not self.words:
            return np.empty((len(queries.events), 0), np.int32)
        tokens = word_tokens(self.vocabulary, queries.events[read], queries.words[read])
        rows = np.full(queries.words.shape, EMPTY, np.int32)
        rows[read] = word_rows(tokens, self.words).reshape(-1, rows.shape[1])
        return rows
