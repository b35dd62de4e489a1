"""The transformer encoder: en_core_web_trf's lower layers with adapters, and a ranker."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from narrative_spacy.coref.dialogue.turns import Dialogue
from narrative_spacy.coref.encoder.antecedents import Antecedents, distributions
from narrative_spacy.coref.encoder.markables import Markables
from narrative_spacy.coref.encoder.transformer.backbone import WIDTH, WINDOW, Backbone, WordPieces
from narrative_spacy.coref.encoder.transformer.ranker import AntecedentRanker, Reach
from narrative_spacy.outputs.weights import StoredWeights
from narrative_spacy.parsing.hardware import Hardware
from narrative_spacy.parsing.tidied import by_length

_LOOK_BACK = WINDOW
"""Antecedents are sought in the window and in this many word pieces before it, as in training."""
_BATCH_PIECES = WINDOW
"""Windows are encoded together until they hold this many word pieces."""


class _Window(NamedTuple):
    """`read` and `resolved` are ranges of words."""

    pieces: WordPieces
    markables: Markables
    read: range
    resolved: range


class TransformerEncoder:
    """Adds the `stored` adapters to the weights of `backbone`, and sets it up for `hardware`."""

    feature_weight = 1.0
    context = (96, 24)
    """The word pieces that a window reads before and after the words that it resolves."""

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

    def antecedents(self, dialogues: Sequence[Dialogue]) -> Iterator[Antecedents]:
        texts = [list(self._windows(dialogue)) for dialogue in dialogues]
        vectors = self._encode(window for windows in texts for window in windows)
        for windows in texts:
            yield self._rank(windows, vectors)

    def _windows(self, dialogue: Dialogue) -> Iterator[_Window]:
        """The windows that have markables to resolve."""
        markables, pieces = Markables.of(dialogue), self.backbone.word_pieces(dialogue.tree)
        for read, resolved in _word_ranges(pieces, *self.context):
            if markables.between(resolved.start, resolved.stop):
                yield _Window(pieces, markables, read, resolved)

    def _encode(self, windows: Iterable[_Window]) -> Iterator[Tensor]:
        """The vectors of each window's markables."""
        for batch in by_length(windows, _BATCH_PIECES, lambda w: len(w.pieces.of_words(w.read))):
            with self._hardware.autocast(), torch.inference_mode():
                encoded = self.backbone.encode([window[:3] for window in batch])
            yield from encoded

    @torch.inference_mode()
    def _rank(self, windows: list[_Window], vectors: Iterator[Tensor]) -> Antecedents:
        """The distributions of one text, whose windows' vectors come next in `vectors`."""
        found: Antecedents = {}
        remembered, end = torch.zeros(0), 0  # the states of the markables just before `end`
        for pieces, markables, read, resolved in windows:
            anaphors = markables.between(resolved.start, resolved.stop)
            window = markables.between(read.start, read.stop)
            states = self._ranker.states(next(vectors).float(), markables.kind[window])
            first_word = pieces.word_at(pieces.starts[read.start] - _LOOK_BACK)
            reach = Reach(anaphors, markables.between(first_word, resolved.stop), window)
            earlier = _rows(remembered, end, range(reach.antecedents.start, window.start))
            own = states[: anaphors.stop - window.start]
            scores = self._ranker(torch.cat([*earlier, own]), markables, reach)
            starts = (np.full(len(anaphors), at) for at in (reach.antecedents.start, first_word))
            rows = distributions(scores.softmax(dim=1).cpu().numpy(), markables.items, *starts)
            found.update(zip(markables.items[anaphors.start : anaphors.stop], rows, strict=True))
            # An anaphor has more context here than it will have in the next window.
            before = _rows(remembered, end, range(reach.antecedents.start, anaphors.start))
            remembered = torch.cat([*before, own[anaphors.start - window.start :]])
            end = anaphors.stop
        return found


def _word_ranges(pieces: WordPieces, before: int, after: int) -> Iterator[tuple[range, range]]:
    """The words that each window reads, and those that it resolves. Each word is resolved once."""
    start, words = 0, len(pieces.starts) - 1
    while start < words:
        first = pieces.word_at(pieces.starts[start] - before)
        last = pieces.word_at(pieces.starts[first] + WINDOW)
        end = last if last == words else pieces.word_at(pieces.starts[last] - after)
        yield range(first, last), range(start, end)
        start = end


def _rows(states: Tensor, end: int, wanted: range) -> list[Tensor]:
    """The `wanted` markables' states, if any are wanted, from `states` that end at `end`."""
    first = end - len(states)
    return [states[wanted.start - first : wanted.stop - first]] if wanted else []
