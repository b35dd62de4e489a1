"""The queries and keys of those attention heads of en_core_web_trf that follow who is who.

The parser computes its middle layers anyway. Their outputs for nouns and pronouns go through these
heads' own projections once more, and wait here for the resolver.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import to_numpy

from narrative_spacy.english.dependencies import ARGUMENTS

PIPELINE = "core_web_trf", "3.8"
HEADS = {3: (3, 4), 4: (9, 11), 5: (4, 10), 6: (0, 8, 9), 7: (4, 9), 10: (3,)}
"""By layer, from 0. These had the largest weights in a linear probe on the training texts."""
HEAD_WIDTH = 64


class Attention(NamedTuple):
    words: NDArray[np.intp]
    vectors: NDArray[np.float16]
    """(words, query and key, heads, width)"""
    piece_starts: NDArray[np.intp]
    """Words in different pieces have not seen each other."""
    length: int


WAITING: WeakKeyDictionary[Doc, Attention] = WeakKeyDictionary()
"""From the parser to the resolver, which takes it away."""


def has_known_heads(pipeline: Language) -> bool:
    return (pipeline.meta["name"], pipeline.meta["version"].rpartition(".")[0]) == PIPELINE


class HeadReader:
    def __init__(self, pipeline: Language) -> None:
        from narrative_spacy.parsing.fast.transformer import curated_encoders

        transformer: Any = pipeline.get_pipe("transformer")
        transformer.all_layer_outputs = True
        [encoder] = curated_encoders(pipeline)
        self._projections = {}
        for layer, heads in HEADS.items():
            linear = encoder.layers[layer].mha.input
            weight, bias = (each.detach().float().cpu().numpy() for each in linear.parameters())
            rows = np.arange(len(bias)).reshape(3, -1, HEAD_WIDTH)[:2, heads].ravel()
            self._projections[layer] = weight[rows].T.copy(), bias[rows]

    def __call__(self, piece: Doc) -> Attention:
        """For a piece that has just been parsed."""
        outputs = piece._.trf_data.all_outputs
        kept = [t.i for t in piece if t.tag_[:2] in ("NN", "PR") or t.dep_ in ARGUMENTS]
        lengths = to_numpy(outputs[0].lengths)
        owner = np.repeat(np.arange(len(lengths)), lengths)
        means = np.equal.outer(kept, owner) / np.maximum(lengths[kept], 1)[:, None]
        parts = [
            (means.astype(np.float32) @ to_numpy(outputs[layer].dataXd) @ weight + bias).reshape(
                len(kept), 2, len(HEADS[layer]), HEAD_WIDTH
            )
            for layer, (weight, bias) in self._projections.items()
        ]
        vectors = np.concatenate(parts, axis=2, dtype=np.float16, casting="same_kind")
        return Attention(np.array(kept, np.intp), vectors, np.zeros(1, np.intp), len(piece))


def joined(pieces: Sequence[Attention]) -> Attention:
    *starts, length = np.cumsum([0, *(piece.length for piece in pieces)]).tolist()
    words = [piece.words + start for piece, start in zip(pieces, starts, strict=True)]
    vectors = np.concatenate([piece.vectors for piece in pieces])
    return Attention(np.concatenate(words), vectors, np.array(starts), length)
