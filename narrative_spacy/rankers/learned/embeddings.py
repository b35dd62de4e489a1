"""Embedding tables under training, and the fixed features that they start from."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from thinc.api import NumpyOps

from narrative_spacy.model.vocabulary import Vocabulary
from narrative_spacy.parsing.installed import mean_vectors
from narrative_spacy.rankers.learned.network import WIDTH

COMPONENTS = 128
OPS = NumpyOps(use_blis=False)
_FORGETTING = 2.0**-20


def event_features(vocabulary: Vocabulary, vectors: str | None) -> np.ndarray:
    """(events, features) the verb's meaning, shared and by role, the role, and the frequency."""
    verbs = [verb.partition("_")[0] for verb, _ in vocabulary.events]
    meaning = _meanings([_cases(_inflections(verb)) for verb in verbs], vectors)
    role = np.where(vocabulary.deps == "nsubj", -0.5, 0.5)[:, None]
    frequency = np.log(vocabulary.counts)[:, None] / 8
    return np.hstack([meaning, meaning * role, role, frequency]).astype(np.float32)


def word_features(words: Sequence[str], vectors: str | None) -> np.ndarray:
    """(words, features) the meaning of each argument word."""
    return _meanings([_cases([word, f"{word}s"]) for word in words], vectors).astype(np.float32)


def _inflections(verb: str) -> list[str]:
    """Guesses at the verb's forms: "booked" tells the verb where "book" tells the noun."""
    stems = [verb.removesuffix("e"), verb + verb[-1:]]
    forms = [verb, f"{verb}s", *(stem + ending for stem in stems for ending in ("ed", "ing"))]
    return [*forms, f"{verb[:-1]}ied"] if verb.endswith("y") else forms


def _cases(words: Iterable[str]) -> list[str]:
    """A pruned table gives each spelling a neighbour's vector, so more spellings are less noisy."""
    return [spelling for word in words for spelling in (word, word.title(), word.upper())]


def _meanings(groups: Sequence[Sequence[str]], vectors: str | None) -> np.ndarray:
    """The groups' vectors on their principal components, at unit length."""
    if vectors is None or not groups:
        return np.zeros((len(groups), 0))
    table = mean_vectors(str(vectors), groups).astype(np.float64)
    found = table.any(axis=1)
    table[found] -= table.sum(axis=0) / max(found.sum(), 1)
    table = table @ np.linalg.eigh(table.T @ table)[1][:, -COMPONENTS:]
    return table / (np.linalg.norm(table, axis=1, keepdims=True) + 1e-6)


class Rows:
    """A table of which a step changes few rows.

    Thinc's Adam kernel runs on those rows alone. With no momentum and almost no forgetting it is
    Adagrad, whose sums start at 1, so that a rare row moves no further than its evidence warrants.
    """

    def __init__(self, values: np.ndarray, rate: float) -> None:
        self.values = values.astype(np.float32)
        self.squares = np.full_like(self.values, _FORGETTING)
        self.rate = rate * _FORGETTING**0.5

    def update(self, rows: np.ndarray, gradient: np.ndarray) -> None:
        """Take a step against the gradient of distinct `rows`, which it overwrites."""
        values, squares = self.values.take(rows, 0), self.squares.take(rows, 0)
        flat: Any = (part.ravel() for part in (values, gradient, np.zeros_like(values), squares))
        OPS.adam(*flat, 0.0, 1 - _FORGETTING, 0.0, self.rate)
        self.values[rows], self.squares[rows] = values, squares


class Embeddings:
    """Each row is a learned projection of its fixed features, plus a part of its own."""

    def __init__(self, features: np.ndarray, rate: float, random: np.random.Generator) -> None:
        self.features, self._key = features, id(self)
        self.projection = random.normal(0, 0.1, (features.shape[1], WIDTH)).astype(np.float32)
        self.own = Rows(random.normal(0, 0.01, (len(features), WIDTH)), rate)

    def __getitem__(self, rows: np.ndarray | slice) -> np.ndarray:
        return self.features[rows] @ self.projection + self.own.values[rows]

    def update(self, rows: np.ndarray, gradient: np.ndarray, adam: Callable) -> None:
        adam((self._key, "projection"), self.projection, self.features[rows].T @ gradient)
        self.own.update(rows, gradient)

    def start_from(self, table: np.ndarray, sources: np.ndarray) -> None:
        """Copy row `sources[i]` of a trained table to row `i`; -1 marks a row that it lacks.

        Those rows get what a ridge regression on the others expects of their features.
        """
        known = sources >= 0
        features, values = self.features[known], table[sources[known]].astype(np.float32)
        gram = features.T @ features + np.eye(features.shape[1])
        self.projection[:] = np.linalg.solve(gram, features.T @ values)
        self.own.values[known] = values - features @ self.projection
