"""The frequency baseline."""

import numpy as np

from narrative_spacy.model.queries import Queries
from narrative_spacy.rankers.base import Ranker


class UnigramRanker(Ranker):
    """ln P(e), whatever the context (Pichotta and Mooney 2014)."""

    def score(self, queries: Queries) -> np.ndarray:
        return np.tile(np.log(self.vocabulary.probabilities), (len(queries), 1))
