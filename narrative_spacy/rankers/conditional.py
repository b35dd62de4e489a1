"""Smoothed conditional probabilities of one event given another."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from narrative_spacy.model.ragged import owners
from narrative_spacy.model.settings import Settings
from narrative_spacy.model.statistics import Statistics


class LogTable(NamedTuple):
    """A dense (events, events) table kept as `rows[a] + columns[b] + gains[a, b]`.

    `gains` is sparse: it is what a counted pair adds to the value of a pair never seen.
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
    """The count that a pair needs: t_sup under the back-off, which by default is the rules' own."""
    if settings.smoothing != "backoff" or not settings.prune_support:
        return 1
    return settings.min_support or int(statistics.itemsets(settings).min_support)
