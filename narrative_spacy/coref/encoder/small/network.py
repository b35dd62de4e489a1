"""The small encoder's network: a transformer whose positions are markables, not words.

Training runs the same forward pass on PyTorch tensors, by replacing the methods above `scores`.
"""

import numpy as np

from narrative_spacy.coref.encoder.small.band import Band
from narrative_spacy.coref.encoder.small.inputs import ATTRIBUTES
from narrative_spacy.networks.layers import Layers, normalised, softmax

LAYERS, HEADS = 3, 4


class SmallNetwork(Layers):
    normalised, softmax = staticmethod(normalised), staticmethod(softmax)
    array = staticmethod(np.asarray)

    def take(self, table: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return table.take(rows, axis=0)

    def scores(self, band: Band) -> tuple[np.ndarray, np.ndarray]:
        """(rows, 2) logits of a new and of an earlier entity, and (rows, columns) of each link."""
        weights, rows = self.weights, band.rows
        words, tags, labels = (self.take(weights[name], rows[name]) for name in ATTRIBUTES)
        state = self.linear("input", (words + tags + labels).reshape(len(rows), -1))
        state = self.block("first", state + self.take(weights["traits"], rows["traits"].T).sum(0))
        first, *others = (self.take(weights["pairs"], feature) for feature in band.features)
        biases, attends = sum(others, first), self.array(band.attends)[:, None]
        for layer in range(LAYERS):
            own = biases[..., layer * HEADS : (layer + 1) * HEADS].swapaxes(3, 2).swapaxes(2, 1)
            state = state + self._attend(f"{layer}.attention", state, band, own + attends)
            state = self.block(f"{layer}.block", state)
        state = self.normalised(state)
        return self.linear("unlinked", state), self._link_scores(state, band)

    def _attend(self, name: str, state: np.ndarray, band: Band, biases: np.ndarray) -> np.ndarray:
        """Multi-head attention within the band. `biases` is (blocks, heads, rows, columns)."""
        (blocks, _, rows, columns), inputs = biases.shape, self.normalised(state)
        queries = self.linear(f"{name}.query", inputs).reshape(blocks, rows, HEADS, -1)
        keys, values = (
            self.take(self.linear(f"{name}.{part}", inputs), band.columns)
            .reshape(blocks, columns, HEADS, -1)
            .swapaxes(1, 2)
            for part in ("key", "value")
        )
        shares = self.softmax(queries.swapaxes(1, 2) @ keys.swapaxes(2, 3) + biases)
        return self.linear(f"{name}.output", (shares @ values).swapaxes(1, 2).reshape(state.shape))

    def _link_scores(self, state: np.ndarray, band: Band) -> np.ndarray:
        """A dot product, plus the anaphor's own weight for the value of each pair feature."""
        blocks, rows, columns = band.links.shape
        anaphors = self.linear("anaphor", state).reshape(blocks, rows, -1)
        antecedents = self.take(self.linear("antecedent", state), band.columns)
        scores = anaphors @ antecedents.swapaxes(1, 2) + self.array(band.links)
        by_value = self.linear("by_value", self.linear("narrow", state))
        starts = np.arange(len(state)).reshape(blocks, rows, 1) * by_value.shape[1]
        for feature in band.features:
            scores = scores + self.take(by_value.reshape(-1), starts + feature)
        return scores.reshape(-1, columns)
