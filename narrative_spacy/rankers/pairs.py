"""The rankers that add one term for each context event: bigram probabilities and PMI."""

from abc import abstractmethod
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from narrative_spacy.corpus.ragged import offsets_of, owners
from narrative_spacy.model.queries import Queries
from narrative_spacy.model.settings import Settings
from narrative_spacy.model.statistics import Arrays, Statistics
from narrative_spacy.rankers.base import Ranker, Reasons
from narrative_spacy.rankers.sparse_rows import distinct, look_up, sum_rows, unsigned


class LogTable(NamedTuple):
    """A dense (events, events) table, stored as `rows[a] + columns[b] + gains[a, b]`.

    `gains` is sparse. It is what a counted pair adds to the value of an unseen pair.
    """

    rows: np.ndarray
    columns: np.ndarray
    gains: csr_array

    def transposed(self) -> "LogTable":
        return LogTable(self.columns, self.rows, self.gains.T.tocsr())


def log_conditional(counts: csr_array, statistics: Statistics, settings: Settings) -> LogTable:
    """ln P(b | a) = ln C(a, b) / D(a), smoothed.

    D(a) is C(a) for skip-grams (Jans et al., section 3.3) and the marginal C(a, *) for chain
    counts (Belyy and Van Durme, section 3).
    """
    vocabulary, size = statistics.vocabulary, len(statistics.vocabulary)
    marginal = settings.counting == "chains"
    totals = counts.sum(axis=1) if marginal else vocabulary.counts.astype(np.float64)
    if settings.smoothing == "unigram":
        # (C(a, b) + s B(b)) / (D(a) + s), with B(b) what C(a, b) / D(a) is for unrelated events.
        pairs_per_event = counts.sum() / totals.sum() if counts.nnz else 1.0
        pseudo = settings.strength * pairs_per_event * vocabulary.probabilities
        rows, columns = -np.log(totals + settings.strength), np.log(pseudo)
        gains = np.log1p(counts.data / pseudo[counts.indices])
    elif settings.smoothing == "floor":
        # An unseen pair has a count of `floor`.
        rows, columns = np.log(settings.floor / np.maximum(totals, 1)), np.zeros(size)
        gains = np.log(counts.data / settings.floor)
    else:
        # Section 5.2: a pair below t_ARM has the probability 1 / (|E| + 1).
        probabilities = counts.data / totals[owners(counts.indptr)]
        kept = (counts.data >= backoff_support(statistics, settings)) & (
            probabilities >= (settings.min_interest if settings.prune_interest else 0)
        )
        rows, columns = np.full(size, -np.log(size + 1)), np.zeros(size)
        gains = np.where(kept, np.log(probabilities) + np.log(size + 1), 0)
    table = csr_array((gains, counts.indices.copy(), counts.indptr.copy()), counts.shape)
    table.eliminate_zeros()
    return LogTable(rows, columns, table)


def backoff_support(statistics: Statistics, settings: Settings) -> int:
    """The least count at which a pair is kept: t_sup under `backoff` smoothing, and otherwise 1.

    If the settings give no `min_support`, t_sup is the support at which the itemsets were mined.
    """
    if settings.smoothing != "backoff" or not settings.prune_support:
        return 1
    return settings.min_support or int(statistics.itemsets(settings).min_support)


class PairRanker(Ranker):
    """Scores e as the sum over the context of a term for (c, e)."""

    ordered: ClassVar[bool] = True
    is_additive = True

    @property
    def reads_sets(self) -> bool:
        return not self.ordered and self.settings.counting == "chains"

    @classmethod
    def fit(cls, statistics: Statistics, settings: Settings, **options: Any) -> Arrays:
        statistics.pair_arrays(settings, ordered=cls.ordered)
        backoff_support(statistics, settings)
        return {}

    @abstractmethod
    def terms(self, counts: csr_array) -> list[LogTable]:
        """Tables by (c, e). If `ordered` there are two: for c before the gap, and c after it."""

    @cached_property
    def _table(self) -> LogTable:
        """The `terms` stacked. Row c + |E| is for c after the gap; `columns` has a row per side."""
        sides = self.terms(self.statistics.pairs(self.settings, ordered=self.ordered))
        rows, columns, gains = zip(*sides, strict=True)
        return LogTable(np.concatenate(rows), np.stack(columns), vstack(gains, format="csr"))

    def _rows(self, queries: Queries) -> tuple[np.ndarray, np.ndarray]:
        """The query and the table row of each term."""
        size = len(self.vocabulary)
        if self.ordered:
            return queries.owners, queries.events + size * (queries.distances > 0)
        if self.reads_sets:
            return distinct(queries.owners, queries.events, size)
        return queries.owners, queries.events.astype(np.int64)

    def score(self, queries: Queries) -> np.ndarray:
        owners, rows = self._rows(queries)
        offsets = offsets_of(np.bincount(owners, minlength=len(queries)))
        constants, columns, gains = self._table
        cells = owners * len(columns) + rows // len(self.vocabulary)
        terms = np.bincount(cells, minlength=len(queries) * len(columns)).astype(np.float64)
        weights = terms.reshape(len(queries), len(columns))
        return sum_rows(rows, offsets, constants, columns, weights, *unsigned(gains))

    def explain(self, queries: Queries, candidates: np.ndarray) -> Reasons:
        """Each context event that was counted with the candidate, weighted by what that added."""
        owners, rows = self._rows(queries)
        size, top = len(self.vocabulary), candidates.shape[1]
        gains = look_up(*unsigned(self._table.gains), rows, owners, candidates)
        keys, merged = np.unique(owners * size + rows % size, return_inverse=True)
        cells = (merged[:, None] * top + np.arange(top)).ravel()
        weights = np.bincount(cells, np.nan_to_num(gains).ravel(), len(keys) * top)
        found = np.flatnonzero(weights)
        owners, events = np.divmod(keys[found // top], size)
        return Reasons(owners * top + found % top, events[:, None], weights[found])


class BigramRanker(PairRanker):
    """Jans et al., section 3.3: ln P(e | c) for each earlier c, and ln P(c | e) for each later."""

    def terms(self, counts: csr_array) -> list[LogTable]:
        follows = log_conditional(counts, self.statistics, self.settings)
        return [follows, follows.transposed()]

    def prior_weights(self, positions: np.ndarray) -> np.ndarray:
        """One ln P(e) for each earlier event, since only the terms ln P(e | c) contain it."""
        return positions.astype(np.float64)


class OrderedPmiRanker(PairRanker):
    """Jans et al., section 3.3: the PMI of (c, e) for each earlier c, and (e, c) for each later."""

    def terms(self, counts: csr_array) -> list[LogTable]:
        pairs = counts.sum()
        return [self._pmi(counts.T.tocsr(), pairs), self._pmi(counts, pairs)]

    def _pmi(self, counts: csr_array, pairs: float) -> LogTable:
        """ln P(c, e) / P(c) P(e) from counts by (e, c), as ln P(c | e) and a term for c alone.

        With chain counts that term is left out, as in Belyy and Van Durme's Eq. 4.
        """
        table = log_conditional(counts, self.statistics, self.settings).transposed()
        if self.settings.counting == "chains":
            return table
        scale = self.vocabulary.counts.sum() / pairs
        return table._replace(rows=table.rows + np.log(scale / self.vocabulary.probabilities))


class PmiRanker(OrderedPmiRanker):
    """Chambers and Jurafsky (2008): PMI with C(a, b) + C(b, a), wherever the gap is."""

    ordered = False

    def terms(self, counts: csr_array) -> list[LogTable]:
        return [self._pmi(counts, counts.sum() / 2)]
