"""The interface of a ranker, and the baseline that every model has."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple

import numpy as np

from narrative_spacy.model.queries import Queries
from narrative_spacy.model.settings import Settings
from narrative_spacy.model.statistics import Statistics
from narrative_spacy.model.storage import Fitted

# Scores are computed for this many (query, candidate) cells at a time, so that they stay in cache.
BATCH_CELLS = 1 << 20


class Reasons(NamedTuple):
    """Evidence for candidates, one row a reason, in any order.

    candidates: (reasons,) indices into the flattened (queries, top) candidates.
    events: (reasons, width) the ids of the context events, padded with -1.
    weights: (reasons,) how much each raised its candidate.
    """

    candidates: np.ndarray
    events: np.ndarray
    weights: np.ndarray


class Ranker(ABC):
    """Scores every event of the vocabulary as the filler of a gap. Only `score` is required.

    `queries.context(i)` gives a context's event ids, and `queries.positions[i]` how many of them
    come before the gap. `self.statistics.pairs(self.settings)` gives the pair counts as a SciPy
    sparse array. With `reach`, `is_additive` or `reads_sets`, a test costs about the same however
    long its chain is.
    """

    needs_words: ClassVar[bool] = False
    """Whether it reads the events' forms, particles and arguments in `queries.words`."""
    gives_probabilities: ClassVar[bool] = False
    """Whether `score` returns P(e | context), so that multiple choice uses the lift."""
    reach: ClassVar[int | None] = None
    """The most events that `score` reads on each side of a gap, if it has such a limit."""
    is_additive: ClassVar[bool] = False
    """Whether a score is a sum of one term for each context event and its side of the gap."""

    def __init__(self, statistics: Statistics, settings: Settings, arrays: Fitted) -> None:
        self.statistics = statistics
        self.vocabulary = statistics.vocabulary
        self.settings = settings
        self.arrays = arrays

    @classmethod
    def fit(cls, statistics: Statistics, settings: Settings, **options: Any) -> Fitted:
        """Learn from `statistics.chains`, and return the values that become `self.arrays`.

        They are a dictionary of NumPy arrays and JSON-safe values, and are saved with the model. So
        is any table of counts that this method reads from `statistics`. A ranker that has a `fit`
        must be named to `train`.
        """
        return {}

    @abstractmethod
    def score(self, queries: Queries) -> np.ndarray:
        """(queries, vocabulary) floats, higher for likelier events, in a new array."""

    def explain(self, queries: Queries, candidates: np.ndarray) -> Reasons:
        """The evidence for (queries, top) candidate ids."""
        return Reasons(np.empty(0, np.int64), np.empty((0, 1), np.int64), np.empty(0))

    def score_arguments(self, queries: Queries, words: np.ndarray) -> np.ndarray:
        """(queries, choices) what each choice's arguments add to its log score, under `--mcnc`.

        `words` is (queries, choices, 5): each choice's words, as in `Queries.words`.
        """
        return np.zeros(words.shape[:2])

    def surprise(self, chains: Queries) -> np.ndarray | None:
        """(events,) -log2 P(e | the events before it), or None if the ranker cannot give it."""
        return None

    def prior_weights(self, positions: np.ndarray) -> np.ndarray:
        """(queries,) the factor of ln P(e) in the scores, for gaps at these `positions`.

        The multiple-choice test subtracts that term. For a probability's logarithm the factor is 1.
        """
        return np.full(len(positions), float(self.gives_probabilities))

    @property
    def reads_sets(self) -> bool:
        """Whether scores depend only on which events the context holds."""
        return False

    @property
    def batch_size(self) -> int:
        """The most queries that `score` is given at once."""
        return max(1, BATCH_CELLS // len(self.vocabulary))


class UnigramRanker(Ranker):
    """ln P(e), whatever the context (Pichotta and Mooney 2014)."""

    reach = 0

    def prior_weights(self, positions: np.ndarray) -> np.ndarray:
        return np.ones(len(positions))

    def score(self, queries: Queries) -> np.ndarray:
        return np.tile(np.log(self.vocabulary.probabilities), (len(queries), 1))
