"""Probabilities from trained weights, with NumPy alone."""

from typing import NamedTuple

import numpy as np

from narrative_spacy.model.statistics import Arrays
from narrative_spacy.rankers.learned.network import (
    EMPTY,
    NEVER,
    TINY,
    Reading,
    contributions,
    exponentiate,
    read,
)


class Contexts(NamedTuple):
    """Context events, and where each lies among the slots of the B gaps that read it."""

    events: np.ndarray  # (events,) vocabulary ids
    words: np.ndarray  # (events, fields) word rows, or EMPTY
    slots: np.ndarray  # (B, S) indices into the above, or EMPTY

    def slot_events(self) -> np.ndarray:
        """(B, S) vocabulary ids, or EMPTY."""
        return np.append(self.events, EMPTY)[self.slots]


class Predictor:
    """The network with its tables: `events`, `words`, and the `answers` with their `bias`."""

    def __init__(self, weights: Arrays, targets: np.ndarray) -> None:
        self.weights = {name: array.astype(np.float32) for name, array in weights.items()}
        self.targets = targets
        self._answers = np.vstack([self.weights["answers"].T, self.weights["bias"]])

    def read(self, contexts: Contexts) -> Reading:
        inputs = np.zeros((len(contexts.events) + 1, self.weights["events"].shape[1]), np.float32)
        inputs[:-1] = self.weights["events"][contexts.events]
        for column in contexts.words.T:
            rows = np.flatnonzero(column != EMPTY)
            inputs[rows] += self.weights["words"][column[rows]]
        return read(self.weights, inputs, contexts.slots)

    def odds(self, contexts: Contexts) -> np.ndarray:
        """(B, vocabulary) the probabilities before they are divided by their sum."""
        reading = self.read(contexts)
        odds = np.pad(reading.state, ((0, 0), (0, 1)), constant_values=1) @ self._answers
        targets = self.targets[contexts.slot_events()].transpose(0, 2, 1)
        cast = targets != EMPTY
        votes = exponentiate(odds, np.where(cast, reading.votes, NEVER))
        cells = targets + odds.shape[1] * np.arange(len(odds))[:, None, None]
        np.add.at(odds.ravel(), cells[cast], votes[cast])
        return odds

    def evidence(self, contexts: Contexts, candidates: np.ndarray) -> np.ndarray:
        """(B, top, S) how much each slot adds to the log odds of (B, top) candidates."""
        reading, answers = self.read(contexts), self.weights["answers"][candidates]
        parts = contributions(self.weights, reading, answers)
        logits = (answers @ reading.state[:, :, None])[:, :, 0] + self.weights["bias"][candidates]
        for pointer, targets in enumerate(self.targets[contexts.slot_events()].transpose(2, 0, 1)):
            gap, candidate, slot = np.nonzero(targets[:, None] == candidates[:, :, None])
            lead = reading.votes[gap, pointer, slot] - logits[gap, candidate]
            parts[gap, candidate, slot] += np.logaddexp(0, lead)
        return parts


def surprisals(odds: np.ndarray, events: np.ndarray) -> np.ndarray:
    """(B,) -ln P of one event for each row of `odds`."""
    return np.log(odds.sum(axis=1) + TINY) - np.log(odds[np.arange(len(odds)), events] + TINY)
