"""How well the arguments of a candidate event suit a context, by the network's own embeddings."""

import numpy as np

from narrative_spacy.model.queries import ARGUMENTS, Queries
from narrative_spacy.rankers.learned.inputs import word_rows
from narrative_spacy.rankers.learned.network import EMPTY, TINY
from narrative_spacy.rankers.learned.predictor import Predictor

# Chosen on the development parts of Wikinews and of Lang's tales.
WORDS_WEIGHT, EVENTS_WEIGHT = 2.0, 6.0


class ArgumentScorer:
    """An argument scores if it is like the context's arguments, and if it predicts its events."""

    def __init__(self, predictor: Predictor) -> None:
        self._rows, self._answers = predictor.words, predictor.weights["answers"]
        words = predictor.weights["words"]
        centred = words - words.sum(axis=0) / max(len(words), 1)
        # Each table gets a last row of zeros, for EMPTY.
        self._words = np.pad(words, ((0, 1), (0, 0)))
        self._directions = np.pad(_unit(centred), ((0, 1), (0, 0)))

    def scores(self, queries: Queries, words: np.ndarray) -> np.ndarray:
        """(queries, choices) the log odds that (queries, choices, WORD_FIELDS) `words` add.

        An argument that the context already names adds nothing, since it is trivially like itself.
        """
        assert queries.words is not None
        named, offered = (self._argument_rows(each) for each in (queries.words, words))
        found = np.zeros(words.shape[:2])
        for query, arguments in enumerate(offered):
            context = slice(*queries.offsets[query : query + 2])
            new = np.where(np.isin(arguments, named[context]), EMPTY, arguments)
            topic = _unit(self._directions[named[context].ravel()].sum(axis=0))
            events = self._answers[queries.events[context]]
            likeness = self._directions[new] @ topic
            logits = self._words[new] @ events.sum(axis=0) / max(len(events), 1)
            found[query] = (WORDS_WEIGHT * likeness + EVENTS_WEIGHT * logits).sum(axis=1)
        return found

    def _argument_rows(self, words: np.ndarray) -> np.ndarray:
        arguments = words[..., ARGUMENTS]
        return word_rows(arguments.ravel().tolist(), self._rows).reshape(arguments.shape)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + TINY)
