"""Bigram probabilities."""

from scipy.sparse import csr_array

from narrative_spacy.rankers.conditional import LogTable, log_conditional
from narrative_spacy.rankers.pairwise import PairRanker


class BigramRanker(PairRanker):
    """Jans et al., section 3.3: ln P(e | c) for each earlier c, and ln P(c | e) for each later."""

    def terms(self, counts: csr_array) -> list[LogTable]:
        follows = log_conditional(counts, self.statistics, self.settings)
        return [follows, follows.transposed()]
