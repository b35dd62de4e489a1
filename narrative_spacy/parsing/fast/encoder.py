"""The `tok2vec` network of spaCy's small pipelines, for prediction on a CPU.

It gives what thinc gives, up to rounding, in less than half the time: a word is embedded once, and
the convolutions work in place on blocks that stay in the processor's cache.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import NORM, ORTH, SPACY
from spacy.language import Language
from spacy.tokens import Doc

from narrative_spacy.parsing.fast.memo import Memo

_BLOCK_WORDS = 384
_EPSILON = 1e-8
"""thinc's layer normalisation adds this to the variance."""


def has_known_encoder(pipeline: Language) -> bool:
    """Whether the pipeline's `tok2vec` has the architecture that `Encoder` computes."""
    model = pipeline.config["components"].get("tok2vec", {}).get("model", {})
    embed, encode = model.get("embed", {}), model.get("encode", {})
    return (
        embed.get("@architectures") == "spacy.MultiHashEmbed.v2"
        and {*embed["attrs"]} <= {"ORTH", "NORM", "PREFIX", "SUFFIX", "SHAPE", "SPACY", "IS_SPACE"}
        and encode.get("@architectures") == "spacy.MaxoutWindowEncoder.v2"
        and encode["window_size"] == 1
    )


class Encoder:
    """Hash embeddings, then residual layers of a window of three, maxout and layer norm."""

    def __init__(self, pipeline: Language) -> None:
        model: Any = pipeline.get_pipe("tok2vec").model  # type: ignore[attr-defined]
        self._embed, self._embedded = model.get_ref("embed"), Memo()
        nodes = list(model.get_ref("encode").walk(order="dfs_pre"))
        maxouts, norms = ([n for n in nodes if n.name == name] for name in ("maxout", "layernorm"))
        self._layers = []
        for maxout, norm in zip(maxouts, norms, strict=True):
            # The rows of each maxout piece in turn, with the bias as a last column.
            weights = np.dstack([maxout.get_param("W"), maxout.get_param("b")]).swapaxes(0, 1)
            gain, bias = (norm.get_param(name)[:, None] for name in ("G", "b"))
            self._layers.append((weights.reshape(-1, weights.shape[2]), gain, bias))

    def __call__(self, pieces: Sequence[Doc]) -> None:
        """Set the `tensor` of each of the `pieces`."""
        words: Any = np.concatenate([piece.to_array([ORTH, NORM, SPACY]) for piece in pieces])

        def embed(rows: list[int]) -> NDArray[np.float32]:
            new = words[rows]
            doc = Doc(pieces[0].vocab, new[:, 0].tolist(), new[:, 2].astype(bool).tolist())
            return self._embed.predict([doc.from_array([NORM], new[:, 1:2])])[0]

        embedded = self._embedded(words, embed)
        # As in thinc, one zero vector for each layer lies between two pieces.
        reach, lengths = len(self._layers), np.array([len(piece) for piece in pieces])
        ends = np.cumsum(lengths + reach)
        padded = np.zeros((ends[-1] + reach, embedded.shape[1]), np.float32)
        zeros_before = reach * np.repeat(np.arange(len(pieces)) + 1, lengths)
        padded[np.arange(len(words)) + zeros_before] = embedded
        encoded = np.empty_like(padded)
        for start in range(reach, ends[-1], _BLOCK_WORDS):
            end = min(start + _BLOCK_WORDS, ends[-1])
            encoded[start:end] = self._encode(padded[start - reach : end + reach].T.copy()).T
        for piece, end in zip(pieces, ends.tolist(), strict=True):
            piece.tensor = encoded[end - len(piece) : end]

    def _encode(self, block: NDArray[np.float32]) -> NDArray[np.float32]:
        """Encode a (width, words) block. Each layer makes the result a word shorter at each end."""
        width, count = block.shape
        windows = np.empty((3 * width + 1, count), np.float32)
        windows[-1] = 1
        windows[:width, 0] = windows[2 * width : -1, -1] = 0
        mean = np.full(width, 1 / width, np.float32)
        own = windows[width : 2 * width]
        own[:] = block
        for weights, gain, bias in self._layers:
            windows[:width, 1:], windows[2 * width : -1, :-1] = own[:, :-1], own[:, 1:]
            hidden, *others = (weights @ windows).reshape(-1, width, count)
            for other in others:
                np.maximum(hidden, other, out=hidden)
            hidden -= mean @ hidden
            hidden *= 1 / np.sqrt(mean @ np.square(hidden) + _EPSILON)
            hidden *= gain
            hidden += bias
            own += hidden
        return own[:, len(self._layers) : -len(self._layers)]
