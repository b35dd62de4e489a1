"""The small encoder, which reads many short texts in one pass and a long one in parts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from narrative_spacy.coref.dialogue.turns import Dialogue
from narrative_spacy.coref.encoder.antecedents import Antecedents, Distribution, distributions
from narrative_spacy.coref.encoder.markables import Markable, Markables
from narrative_spacy.coref.encoder.small.band import AHEAD, BACK, make_band
from narrative_spacy.coref.encoder.small.inputs import ROW, Rows, read_rows
from narrative_spacy.coref.encoder.small.network import SmallNetwork
from narrative_spacy.coref.encoder.weights import SMALL_FORMAT
from narrative_spacy.networks.layers import softmax
from narrative_spacy.parsing.tidied import by_length

_PART = 1024
"""The most markables of one text that are resolved in one pass."""
_PASS = 256
"""Parts are read together until they hold this many markables."""


class _Part(NamedTuple):
    """A run of one text's markables. Those that are not `resolved` are read as context."""

    items: list[Markable]
    rows: Rows
    resolved: slice
    found: Antecedents
    """The distributions of the whole text, to which those of this part are added."""


class SmallEncoder:
    feature_weight = 1.5

    def __init__(self, weights: bytes) -> None:
        with SMALL_FORMAT.open(weights, "the saved encoder") as stored:
            self._network = SmallNetwork(stored.group("network/"))
            self._vocabulary = {
                name: dict(zip(values, range(len(values)), strict=True))
                for name, values in stored["vocabulary"].items()
            }

    def antecedents(self, dialogues: Sequence[Dialogue]) -> Iterator[Antecedents]:
        texts: list[Antecedents] = [{} for _ in dialogues]
        pairs = zip(dialogues, texts, strict=True)
        all_parts = (part for pair in pairs for part in self._parts(*pair))
        for parts in by_length(all_parts, _PASS, lambda part: len(part.rows)):
            rows, start = self._distributions(parts), 0
            for items, _, resolved, found in parts:
                own = rows[start : (start := start + len(items))]
                found.update(zip(items[resolved], own[resolved], strict=True))
        return iter(texts)

    def _parts(self, dialogue: Dialogue, found: Antecedents) -> Iterator[_Part]:
        markables = Markables.of(dialogue)
        rows = read_rows(dialogue, markables, self._vocabulary)
        for start in range(0, len(rows), _PART):
            before = min(start, BACK + AHEAD)
            read = slice(start - before, start + _PART + AHEAD)
            yield _Part(markables.items[read], rows[read], slice(before, before + _PART), found)

    def _distributions(self, parts: list[_Part]) -> list[Distribution]:
        """One for each markable that the parts read."""
        rows = np.frombuffer(b"".join(part.rows.data for part in parts), ROW)
        band, count = make_band(rows), len(rows)
        probabilities = softmax(np.hstack(self._network.scores(band))[:count])
        firsts = band.columns[:, 0].repeat(band.links.shape[1])
        in_reach = (np.arange(count) - rows["number"].clip(max=BACK)).clip(min=0)
        items = [item for part in parts for item in part.items]
        return distributions(probabilities, items, firsts, rows["word"][in_reach])
