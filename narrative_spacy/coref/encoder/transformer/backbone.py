"""The lower layers of en_core_web_trf's RoBERTa, which turn a text's words into vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Any
from zlib import crc32

import numpy as np
import torch
from spacy.language import Language
from torch import Tensor, nn

from narrative_spacy.coref.encoder.markables import Integers, Markables
from narrative_spacy.english.typography import with_keyboard_marks
from narrative_spacy.parsing.fast.transformer import curated_encoders, tune_encoder, untuned_copy
from narrative_spacy.parsing.tree import Tree

LAYERS_READ = (6, 9)
"""The outputs that make a word's vector, where 0 is the embeddings. Higher layers are dropped."""
FROZEN_LAYERS = 3
"""The layers above these have adapters."""
WIDTH = 768 * len(LAYERS_READ)
WINDOW = 384
"""The most word pieces that are encoded together."""
_MOST_PIECES_A_WORD = 8
_START, _PADDING, _END = range(3)
"""RoBERTa's ids of <s>, <pad> and </s>."""
_CHECKSUM = 1235437723
"""Of the last bias in the layers that are read."""


@dataclass(frozen=True)
class WordPieces:
    """A text as RoBERTa's word pieces, with a line break before each later paragraph."""

    ids: Integers
    starts: Integers
    """(words + 1,) the first piece of each word, and then the number of pieces."""

    def of_words(self, words: range) -> Integers:
        return self.ids[self.starts[words.start] : self.starts[words.stop]]

    def word_at(self, piece: int) -> int:
        """The last word that starts at or before `piece`. Past the end, the number of words."""
        return max(int(np.searchsorted(self.starts, piece, "right")) - 1, 0)


class Backbone:
    """A copy of the transformer in `pipeline`, which shares its weights and leaves it unchanged."""

    def __init__(self, pipeline: Language) -> None:
        self.network = untuned_copy(curated_encoders(pipeline)[0])
        del self.network.layers[max(LAYERS_READ) :]
        self.network.eval()
        transformer: Any = pipeline.get_pipe("transformer")
        self._splitter = transformer.model.get_ref("piece_encoder").attrs["byte_bpe_processor"]

    @property
    def is_stock(self) -> bool:
        """Whether it has the very weights that the adapters were trained on."""
        values = self.network.layers[-1].ffn.output.bias.detach().float().cpu().numpy()
        return crc32(values.tobytes()) == _CHECKSUM

    @property
    def device(self) -> torch.device:
        return next(self.network.parameters()).device

    def adapted_layers(self) -> dict[str, nn.Linear]:
        """The linear layers that have adapters, by name."""
        return {
            f"{number}.{name}": module
            for number, layer in enumerate(self.network.layers)
            for name, module in layer.named_modules()
            if number >= FROZEN_LAYERS and isinstance(module, nn.Linear)
        }

    def tune(self, precision: str, fast_paths: bool) -> str:
        """Set it up for `precision`, which may be "auto", and return the one that it runs in."""
        if self.device.type != "cpu":
            return "float32"
        precision = tune_encoder(self.network, precision, fast_paths=fast_paths)
        if precision == "bfloat16":  # otherwise the weights are converted for each window
            for module in self.network.modules():
                if isinstance(module, nn.Linear):
                    module.weight = nn.Parameter(module.weight.detach().bfloat16(), False)
        return precision

    def word_pieces(self, tree: Tree) -> WordPieces:
        @cache
        def split(word: str) -> list[int]:
            return self._splitter.encode_as_ids(with_keyboard_marks(word))[:_MOST_PIECES_A_WORD]

        words: list[list[int]] = []
        line_break = split("\n")
        for number, word in enumerate(tree.text):
            if number and tree.paragraph[number] != tree.paragraph[number - 1]:
                words[-1] = words[-1] + line_break
                words.append(split(word))
            else:
                words.append(split(f" {word}" if number and tree.spaced[number - 1] else word))
        ids = np.fromiter(chain.from_iterable(words), np.intp)
        return WordPieces(ids, np.cumsum([0, *map(len, words)]))

    def encode(self, windows: Sequence[tuple[WordPieces, Markables, range]]) -> list[Tensor]:
        """For each window of words, (markables, WIDTH) vectors of the markables that end in it."""
        rows = [[_START, *pieces.of_words(words).tolist(), _END] for pieces, _, words in windows]
        device = self.device
        ids = [torch.tensor(row, device=device) for row in rows]
        padded = nn.utils.rnn.pad_sequence(ids, batch_first=True, padding_value=_PADDING)
        outputs = self.network(padded, None, None).all_outputs
        vectors = torch.cat([outputs[layer] for layer in LAYERS_READ], dim=-1)
        return [
            own[torch.as_tensor(_places(*window), device=device)].mean(dim=0)
            for own, window in zip(vectors, windows, strict=True)
        ]


def _places(pieces: WordPieces, markables: Markables, words: range) -> Integers:
    """(2, markables) where each markable's first and last word start in the window's row."""
    inside = markables.between(words.start, words.stop)
    both = np.stack([markables.first[inside], markables.last[inside]]).clip(min=words.start)
    return pieces.starts[both] - pieces.starts[words.start] + 1
