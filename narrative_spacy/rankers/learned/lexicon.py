"""The events and words that the network reads, as rows of its tables."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import Any

import numpy as np

from narrative_spacy.model.vocabulary import Vocabulary
from narrative_spacy.rankers.learned.network import EMPTY

MOST_WORDS = 10_000
LEAST_WORD_COUNT = 3


def word_tokens(vocabulary: Vocabulary, events: np.ndarray, words: np.ndarray) -> list[str | None]:
    """`Chains.words` as a flat list, with each particle joined to its verb: "give up"."""
    tokens = words.ravel().tolist()
    for row in np.flatnonzero(words[:, 0]).tolist():
        tokens[row * words.shape[1]] = f"{vocabulary[events[row]][0]} {words[row, 0]}"
    return tokens


def common_words(tokens: Sequence[str | None]) -> list[str]:
    """The words that occur often enough to be given an embedding."""
    counts = Counter(filter(None, tokens))
    ranked = sorted((-count, word) for word, count in counts.items() if count >= LEAST_WORD_COUNT)
    return [word for _, word in ranked[:MOST_WORDS]]


def word_rows(tokens: Sequence[str | None], rows: Mapping[Any, int]) -> np.ndarray:
    """Each token's row, or EMPTY."""
    return np.fromiter(map(rows.get, tokens, repeat(EMPTY)), np.int32, len(tokens))


def pointer_targets(vocabulary: Vocabulary, *, repeats: bool) -> np.ndarray:
    """(events + 1, 2) what each event's pointers vote for: itself, and its verb's other role.

    EMPTY stands for no vote, and the last row for an EMPTY slot.
    """
    targets = np.full((len(vocabulary) + 1, 2), EMPTY)
    if repeats:
        targets[:-1, 0] = np.arange(len(vocabulary))
    targets[:-1, 1] = vocabulary.encode(
        (verb, "dobj" if dep == "nsubj" else "nsubj") for verb, dep in vocabulary.events
    )
    return targets
