"""The transformer encoder: en_core_web_trf's lower layers with adapters, and a ranker."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor, nn

from narrative_spacy.coref.dialogue.turns import Dialogue
from narrative_spacy.coref.encoder.antecedents import Antecedents, Distribution
from narrative_spacy.coref.encoder.backbone import WIDTH, WINDOW, Backbone, WordPieces
from narrative_spacy.coref.encoder.markables import Markables
from narrative_spacy.coref.encoder.ranker import (
    EARLIER,
    FIRST_ANTECEDENT,
    NEW,
    AntecedentRanker,
    Reach,
)
from narrative_spacy.outputs.weights import StoredWeights
from narrative_spacy.parsing.hardware import Hardware

_LEFT_CONTEXT, _RIGHT_CONTEXT = 96, 24
"""The word pieces that a window reads on each side of the words that it resolves."""
_LOOK_BACK = WINDOW
"""Antecedents are sought in the window and in this many word pieces before it, as in training."""
_MOST_KEPT, _LEAST_PROBABILITY = 48, 5e-4
"""Of an anaphor's antecedents."""


class _Window(NamedTuple):
    """Ranges of words."""

    read: range
    resolved: range


class TransformerEncoder:
    """Adds the `stored` adapters to the weights of `backbone`, and sets it up for `hardware`."""

    def __init__(
        self, backbone: Backbone, stored: StoredWeights, hardware: Hardware, fast_paths: bool
    ) -> None:
        self.backbone, self._ranker = backbone, AntecedentRanker(WIDTH).eval()
        for name, linear in backbone.adapted_layers().items():
            change = torch.from_numpy(stored[f"up/{name}"].T @ stored[f"down/{name}"])
            linear.weight = nn.Parameter(linear.weight.detach() + change.to(linear.weight), False)
        values = {name: torch.from_numpy(array) for name, array in stored.group("ranker/").items()}
        self._ranker.load_state_dict(values)
        self._ranker.to(backbone.device)
        self.precision = hardware.precision = backbone.tune(hardware.precision, fast_paths)
        self._hardware = hardware

    @torch.inference_mode()
    def antecedents(self, dialogue: Dialogue) -> Antecedents:
        """A distribution for each markable of the text. Time is linear in its length."""
        markables, pieces = Markables.of(dialogue), self.backbone.word_pieces(dialogue.tree)
        found: Antecedents = {}
        remembered, end = torch.zeros(0), 0  # the states of the markables just before `end`
        for read, resolved in _windows(pieces):
            anaphors = markables.between(resolved.start, resolved.stop)
            if not anaphors:
                continue
            window = markables.between(read.start, read.stop)
            with self._hardware.autocast():
                [vectors] = self.backbone.encode([(pieces, markables, read)])
            states = self._ranker.states(vectors.float(), markables.kind[window])
            first_word = pieces.word_at(pieces.starts[read.start] - _LOOK_BACK)
            reach = Reach(anaphors, markables.between(first_word, resolved.stop), window)
            earlier = _rows(remembered, end, range(reach.antecedents.start, window.start))
            own = states[: anaphors.stop - window.start]
            scores = self._ranker(torch.cat([*earlier, own]), markables, reach)
            found.update(_distributions(scores.softmax(dim=1), markables, reach, first_word))
            # An anaphor has more context here than it will have in the next window.
            before = _rows(remembered, end, range(reach.antecedents.start, anaphors.start))
            remembered = torch.cat([*before, own[anaphors.start - window.start :]])
            end = anaphors.stop
        return found


def _rows(states: Tensor, end: int, wanted: range) -> list[Tensor]:
    """The `wanted` markables' states, if any are wanted, from `states` that end at `end`."""
    first = end - len(states)
    return [states[wanted.start - first : wanted.stop - first]] if wanted else []


def _windows(pieces: WordPieces) -> Iterator[_Window]:
    """Overlapping windows, whose `resolved` ranges hold each word once."""
    start, words = 0, len(pieces.starts) - 1
    while start < words:
        first = pieces.word_at(pieces.starts[start] - _LEFT_CONTEXT)
        last = pieces.word_at(pieces.starts[first] + WINDOW)
        end = last if last == words else pieces.word_at(pieces.starts[last] - _RIGHT_CONTEXT)
        yield _Window(range(first, last), range(start, end))
        start = end


def _distributions(
    probabilities: Tensor, markables: Markables, reach: Reach, first_word: int
) -> Antecedents:
    best = probabilities[:, FIRST_ANTECEDENT:].topk(min(_MOST_KEPT, len(reach.antecedents)))
    rows = zip(
        reach.anaphors,
        probabilities[:, [NEW, EARLIER]].tolist(),
        (best.indices + reach.antecedents.start).tolist(),
        best.values.tolist(),
        strict=True,
    )
    items, found = markables.items, {}
    for anaphor, (new, earlier), numbers, values in rows:
        pairs = zip(numbers, values, strict=True)
        likely = [(items[number], value) for number, value in pairs if value >= _LEAST_PROBABILITY]
        found[items[anaphor]] = Distribution(new, earlier, likely, first_word)
    return found
