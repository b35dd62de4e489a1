"""The network for next events in NumPy. It is `SceneNetwork` in training."""

import numpy as np

from narrative_spacy.model.statistics import Arrays
from narrative_spacy.networks.layers import Layers, normalised, softmax
from narrative_spacy.prediction.reader.scenes import MARKS, Scenes

HEADS, LATER_HEADS = 6, 2  # of the first reading of a scene, and of the second
PLACE_GAIN, MARK_GAIN = 4, 4  # these make the features' weights learn as fast as the others
HIDDEN = -1e4  # a logit that rules its choice out
ROLES = ("nsubj", "dobj")
"""An event's key is its verb's id times two, plus the index of its role here."""


class SceneLayers(Layers):
    """Attention heads pool a scene's words twice: by their features, then by the first reading.

    keys: the events that it can guess.
    """

    def __init__(self, weights: Arrays) -> None:
        super().__init__(weights)
        self.keys = weights["keys"]
        self._places = PLACE_GAIN * weights["places"]
        self._marks = MARK_GAIN * np.eye(MARKS, dtype=np.float32)

    def __call__(self, scenes: Scenes) -> np.ndarray:
        """(B, width) the state of each scene."""
        embedded = self.weights["words"].take(scenes.words, axis=0)
        count, length, size = embedded.shape
        marks = self._marks.take(scenes.features[0], axis=0)
        places = self._places.take(scenes.features, axis=0).sum(axis=0)
        places[~scenes.is_read] = HIDDEN

        def pooled(logits: np.ndarray) -> np.ndarray:
            attention = softmax(np.ascontiguousarray(logits.swapaxes(1, 2)))
            return np.concatenate([attention @ embedded, attention @ marks], 2).reshape(count, -1)

        salience = self.linear("salience", embedded.reshape(-1, size)).reshape(count, length, -1)
        state = self.block("first", self.linear("join", pooled(salience + places[:, :, :HEADS])))
        queries = self.linear("query", normalised(state)).reshape(count, LATER_HEADS, size)
        logits = embedded @ queries.swapaxes(1, 2) / size**0.5 + places[:, :, HEADS:]
        return normalised(self.block("second", state + self.linear("heard", pooled(logits))))

    def answers(self, rows: np.ndarray) -> np.ndarray:
        """(rows, width + 1) the output layer for these rows of `keys`, with the bias last.

        An event's logit is the product of its row with a row of `queries`.
        """
        verbs, is_passive = self.weights["verbs"][self.keys[rows] // 2], self.keys[rows] % 2 == 1
        verbs[is_passive] += self.linear("passive", verbs[is_passive])
        return np.column_stack([verbs, self.weights["bias"][rows]])

    def queries(self, states: np.ndarray) -> np.ndarray:
        return np.column_stack([self.linear("answer", states), np.ones(len(states), np.float32)])
