"""Fixed descriptions of events and words, from word vectors."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from narrative_spacy.model.vocabulary import Vocabulary

# For each group of spellings, the mean of their unit vectors, or zeros if none has one.
WordVectors = Callable[[Sequence[Sequence[str]]], np.ndarray]

COMPONENTS = 128


def event_features(vocabulary: Vocabulary, vectors: WordVectors | None) -> np.ndarray:
    """(events, features) the verb's meaning, shared and by role, the role, and the frequency."""
    verbs = [verb.partition("_")[0] for verb, _ in vocabulary.events]
    meaning = _meanings([_cases(_inflections(verb)) for verb in verbs], vectors)
    role = np.where(vocabulary.deps == "nsubj", -0.5, 0.5)[:, None]
    frequency = np.log(vocabulary.counts)[:, None] / 8
    return np.hstack([meaning, meaning * role, role, frequency]).astype(np.float32)


def word_features(words: Sequence[str], vectors: WordVectors | None) -> np.ndarray:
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


def _meanings(groups: Sequence[Sequence[str]], vectors: WordVectors | None) -> np.ndarray:
    """The groups' vectors on their principal components, at unit length."""
    if vectors is None or not groups:
        return np.zeros((len(groups), 0))
    table = vectors(groups).astype(np.float64)
    found = table.any(axis=1)
    table[found] -= table.sum(axis=0) / max(found.sum(), 1)
    table = table @ np.linalg.eigh(table.T @ table)[1][:, -COMPONENTS:]
    return table / (np.linalg.norm(table, axis=1, keepdims=True) + 1e-6)
