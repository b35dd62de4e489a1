"""The `learned` ranker."""

import json
from functools import cached_property
from typing import Any

import numpy as np

from narrative_spacy.model.queries import Queries
from narrative_spacy.model.settings import Settings
from narrative_spacy.model.statistics import Arrays, Statistics
from narrative_spacy.rankers.base import Ranker, Reasons
from narrative_spacy.rankers.learned.gaps import Gaps
from narrative_spacy.rankers.learned.lexicon import word_rows, word_tokens
from narrative_spacy.rankers.learned.network import EMPTY, REACH, TINY
from narrative_spacy.rankers.learned.predictor import Predictor, Study, totals

BATCH = 256


class LearnedRanker(Ranker):
    """P(e | the events around the gap, with their particles and argument words)."""

    needs_words = True
    gives_probabilities = True

    def __init__(self, statistics: Statistics, settings: Settings, arrays: Arrays) -> None:
        super().__init__(statistics, settings, arrays)
        weights = dict(arrays)
        lexicon = json.loads(weights.pop("lexicon").item())
        self.words: dict[str, int] = {word: row for row, word in enumerate(lexicon)}
        self.predictor = Predictor(weights, self.vocabulary, novel=settings.protocol == "novel")
        self._last: tuple[Queries, Study] | None = None

    @classmethod
    def fit(cls, statistics: Statistics, settings: Settings, **options: Any) -> Arrays:
        """The options are those of `fitting.fit`, which alone needs SciPy."""
        from narrative_spacy.rankers.learned.fitting import fit

        return fit(statistics, novel=settings.protocol == "novel", **options)

    @property
    def batch_size(self) -> int:
        return min(BATCH, super().batch_size)

    def score(self, queries: Queries) -> np.ndarray:
        odds, _ = self.predictor.odds(self._study(queries))
        odds *= 1 / totals(odds)[:, None]
        return odds

    def explain(self, queries: Queries, candidates: np.ndarray) -> Reasons:
        return self.predictor.evidence(self._study(queries), candidates)

    def surprise(self, chains: Queries) -> np.ndarray:
        """(events,) -log2 P(e | the events before it) for every event of the contexts."""
        rows, starts = np.arange(len(chains.events)), chains.offsets[chains.owners]
        words, later = self._word_rows(chains, rows), rows[rows > starts]
        bits = self._opening_surprise[chains.events]
        for first in range(0, len(later), self.batch_size):
            batch = later[first : first + self.batch_size]
            gaps = Gaps(chains.events, words, starts[batch], batch, batch, batch)
            own, total = self.predictor.log_odds(gaps, chains.events[batch])
            bits[batch] = (total - own) / np.log(2)
        return bits

    @cached_property
    def _opening_surprise(self) -> np.ndarray:
        """(vocabulary,) each event's surprise with nothing before it."""
        nothing = Queries(np.empty(0, np.int32), np.zeros(2, np.int64), np.zeros(1, np.int64))
        return -np.log2(self.score(nothing)[0] + TINY)

    def _study(self, queries: Queries) -> Study:
        """The last study is kept, since `explain` follows `score`."""
        last = self._last
        if last is None or last[0] is not queries:
            words = self._word_rows(queries, np.flatnonzero(np.abs(queries.distances) <= REACH))
            starts, ends = queries.offsets[:-1], queries.offsets[1:]
            places = starts + queries.positions
            gaps = Gaps(queries.events, words, starts, places, places, ends)
            last = self._last = queries, self.predictor.study(gaps)
        return last[1]

    def _word_rows(self, queries: Queries, read: np.ndarray) -> np.ndarray:
        """(events, fields) word rows, looked up only for the events that will be `read`."""
        if queries.words is None or not self.words:
            return np.empty((len(queries.events), 0), np.int32)
        tokens = word_tokens(self.vocabulary, queries.events[read], queries.words[read])
        rows = np.full(queries.words.shape, EMPTY, np.int32)
        rows[read] = word_rows(tokens, self.words).reshape(-1, queries.words.shape[1])
        return rows
