"""The `learned` ranker."""

from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from narrative_spacy.errors import NarrativeError
from narrative_spacy.model.queries import Queries
from narrative_spacy.model.settings import Settings
from narrative_spacy.model.statistics import Statistics
from narrative_spacy.model.storage import Fitted, read_model
from narrative_spacy.rankers.base import Ranker, Reasons
from narrative_spacy.rankers.learned.arguments import ArgumentScorer
from narrative_spacy.rankers.learned.inputs import Gaps, word_rows, word_tokens
from narrative_spacy.rankers.learned.network import EMPTY, REACH, TINY
from narrative_spacy.rankers.learned.predictor import EncodedGaps, Predictor, totals
from narrative_spacy.rankers.learned.votes import REPETITION_REACH

BATCH = 256


class LearnedRanker(Ranker):
    """P(e | the events around the gap, with their particles and argument words)."""

    needs_words = True
    gives_probabilities = True
    reach = max(REACH, REPETITION_REACH + 2)

    def __init__(self, statistics: Statistics, settings: Settings, arrays: Fitted) -> None:
        super().__init__(statistics, settings, arrays)
        self.predictor = Predictor(arrays, self.vocabulary, novel=settings.protocol == "novel")
        self._last: tuple[Queries, EncodedGaps] | None = None

    @classmethod
    def fit(cls, statistics: Statistics, settings: Settings, **options: Any) -> Fitted:
        """The options are those of `training.fit`, with a model or its folder to `start_from`."""
        from narrative_spacy.rankers.learned.training import fit

        if isinstance(parent := options.get("start_from"), str | PathLike):
            counts, parent_settings, fitted = read_model(Path(parent))
            if "learned" not in fitted:
                raise NarrativeError(f"{parent}: has no learned ranker to start from")
            options["start_from"] = cls(counts, parent_settings, fitted["learned"]).predictor
        elif parent is not None:
            options["start_from"] = parent.ranker("learned").predictor
        return fit(statistics, novel=settings.protocol == "novel", **options)

    @property
    def batch_size(self) -> int:
        return min(BATCH, super().batch_size)

    def score(self, queries: Queries) -> np.ndarray:
        odds, _ = self.predictor.odds(self._encode(queries))
        odds *= 1 / totals(odds)[:, None]
        return odds

    def explain(self, queries: Queries, candidates: np.ndarray) -> Reasons:
        return self.predictor.evidence(self._encode(queries), candidates)

    def score_arguments(self, queries: Queries, words: np.ndarray) -> np.ndarray:
        return self._arguments.scores(queries, words)

    @cached_property
    def _arguments(self) -> ArgumentScorer:
        return ArgumentScorer(self.predictor)

    def surprise(self, chains: Queries) -> np.ndarray:
        """(events,) -log2 P(e | the events before it) for every event of the contexts."""
        rows, starts = np.arange(len(chains.events)), chains.offsets[chains.owners]
        words, later = self._word_rows(chains, rows), rows[rows > starts]
        bits = self._opening_surprise[chains.events]
        for first in range(0, len(later), self.batch_size):
            batch = later[first : first + self.batch_size]
            gaps = Gaps(chains.events, words, starts[batch], batch, batch, batch)
            of_answer, total = self.predictor.log_odds(gaps, chains.events[batch])
            bits[batch] = (total - of_answer) / np.log(2)
        return bits

    @cached_property
    def _opening_surprise(self) -> np.ndarray:
        """(vocabulary,) each event's surprise with nothing before it."""
        nothing = Queries(np.empty(0, np.int32), np.zeros(2, np.int64), np.zeros(1, np.int64))
        return -np.log2(self.score(nothing)[0] + TINY)

    def _encode(self, queries: Queries) -> EncodedGaps:
        """The network's reading of `queries`. The latest is cached, for `explain` after `score`."""
        last = self._last
        if last is None or last[0] is not queries:
            words = self._word_rows(queries, np.flatnonzero(np.abs(queries.distances) <= REACH))
            starts, ends = queries.offsets[:-1], queries.offsets[1:]
            places = starts + queries.positions
            gaps = Gaps(queries.events, words, starts, places, places, ends)
            last = self._last = queries, self.predictor.encode(gaps)
        return last[1]

    def _word_rows(self, queries: Queries, read: np.ndarray) -> np.ndarray:
        """(events, fields) word rows, looked up only for the events that will be `read`."""
        if queries.words is None or not self.predictor.words:
            return np.empty((len(queries.events), 0), np.int32)
        tokens = word_tokens(self.vocabulary, queries.events[read], queries.words[read])
        rows = np.full(queries.words.shape, EMPTY, np.int32)
        rows[read] = word_rows(tokens, self.predictor.words).reshape(-1, queries.words.shape[1])
        return rows
