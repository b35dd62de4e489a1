"""Pointwise mutual information, unordered and ordered."""

import numpy as np
from scipy.sparse import csr_array

from narrative_spacy.rankers.conditional import LogTable, log_conditional
from narrative_spacy.rankers.pairwise import PairRanker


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
