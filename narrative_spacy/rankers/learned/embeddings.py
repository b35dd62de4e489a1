"""Embedding tables under training, and the fixed features that they start from."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from thinc.api import NumpyOps

from narrative_spacy.english.inflection import regular_forms, third_person
from narrative_spacy.model.vocabulary import Vocabulary
from narrative_spacy.parsing.installed import mean_vectors
from narrative_spacy.rankers.learned.network import WIDTH

COMPONENTS = 128  # the principal components that are kept of a word vector
OPS = NumpyOps(use_blis=False)
_DECAY = 2.0**-20  # 1 - beta2 of Adam
_LOG_COUNT_SCALE = 8  # brings ln(count) to about the size of the other features


def event_features(vocabulary: Vocabulary, vectors: str | None) -> np.ndarray:
    """(events, features) the verb's vector, the same times the role, the role, and ln(count)."""
    verbs = [verb.partition("_")[0] for verb, _ in vocabulary.events]
    # The vector of "booked" is that of a verb, whereas that of "book" is mostly of a noun.
    vector = _reduced_vectors(
        [_cases(dict.fromkeys(regular_forms(verb))) for verb in verbs], vectors
    )
    role = np.where(vocabulary.deps == "nsubj", -0.5, 0.5)[:, None]
    frequency = np.log(vocabulary.counts)[:, None] / _LOG_COUNT_SCALE
    return np.hstack([vector, vector * role, role, frequency]).astype(np.float32)


def word_features(words: Sequence[str], vectors: str | None) -> np.ndarray:
    """(words, features) the vector of each argument word."""
    # A noun's regular plural is spelt by the same rule as a verb's third person.
    spellings = [_cases([word, third_person(word)]) for word in words]
    return _reduced_vectors(spellings, vectors).astype(np.float32)


def _cases(words: Iterable[str]) -> list[str]:
    """The words in lower, title and upper case.

    A pruned table maps most spellings to a similar word's vector, so a mean of several is better.
    """
    return [spelling for word in words for spelling in (word, word.title(), word.upper())]


def _reduced_vectors(groups: Sequence[Sequence[str]], vectors: str | None) -> np.ndarray:
    """Each group's mean word vector, on the principal components and scaled to unit length."""
    if vectors is None or not groups:
        return np.zeros((len(groups), 0))
    table = mean_vectors(str(vectors), groups).astype(np.float64)
    found = table.any(axis=1)
    table[found] -= table.sum(axis=0) / max(found.sum(), 1)
    table = table @ np.linalg.eigh(table.T @ table)[1][:, -COMPONENTS:]
    return table / (np.linalg.norm(table, axis=1, keepdims=True) + 1e-6)


class SparseAdagrad:
    """A table of `values` with an optimiser that updates only the rows that a batch used.

    It runs Thinc's Adam kernel with no momentum and almost no decay, which is Adagrad. The sums of
    squares start at 1, so that a rare row's first steps are in proportion to its gradient.
    """

    def __init__(self, values: np.ndarray, rate: float) -> None:
        self.values = values.astype(np.float32)
        self.squares = np.full_like(self.values, _DECAY)
        self.rate = rate * _DECAY**0.5

    def update(self, rows: np.ndarray, gradient: np.ndarray) -> None:
        """Take a step against the gradient of distinct `rows`, which it overwrites."""
        values, squares = self.values.take(rows, 0), self.squares.take(rows, 0)
        flat: Any = (part.ravel() for part in (values, gradient, np.zeros_like(values), squares))
        OPS.adam(*flat, 0.0, 1 - _DECAY, 0.0, self.rate)
        self.values[rows], self.squares[rows] = values, squares


class Embeddings:
    """Each row is a learned projection of its fixed features, plus a learned vector of its own."""

    def __init__(self, features: np.ndarray, rate: float, random: np.random.Generator) -> None:
        self.features, self._key = features, id(self)
        self.projection = random.normal(0, 0.1, (features.shape[1], WIDTH)).astype(np.float32)
        self.own = SparseAdagrad(random.normal(0, 0.01, (len(features), WIDTH)), rate)

    def __getitem__(self, rows: np.ndarray | slice) -> np.ndarray:
        return self.features[rows] @ self.projection + self.own.values[rows]

    def update(self, rows: np.ndarray, gradient: np.ndarray, adam: Callable) -> None:
        adam((self._key, "projection"), self.projection, self.features[rows].T @ gradient)
        self.own.update(rows, gradient)

    def start_from(self, table: np.ndarray, sources: np.ndarray) -> None:
        """Copy row `sources[i]` of a trained table to row `i`; -1 marks a row that it lacks.

        Those rows are predicted from their features, by a ridge regression on the copied rows.
        """
        known = sources >= 0
        features, values = self.features[known], table[sources[known]].astype(np.float32)
        gram = features.T @ features + np.eye(features.shape[1])
        self.projection[:] = np.linalg.solve(gram, features.T @ values)
        self.own.values[known] = values - features @ self.projection
