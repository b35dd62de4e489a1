"""The `tok2vec` network of spaCy's small pipelines, for prediction on a CPU.

It gives what thinc gives, up to rounding, in less than half the time: a word is embedded once, and
the convolutions work in place on blocks that stay in the processor's cache.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import NORM, ORTH, SPACY, intify_attr
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from narrative_spacy.parsing.fast.memo import Memo

_WORD_KEY = [ORTH, NORM, SPACY]
"""They decide all the attributes that are embedded."""
_BLOCK_WORDS = 384
_EPSILON = 1e-8
"""thinc's layer normalisation adds this to the variance."""


def has_known_encoder(pipeline: Language) -> bool:
    """Whether the pipeline's `tok2vec` has the architecture that `FastTok2Vec` computes."""
    model = pipeline.config["components"].get("tok2vec", {}).get("model", {})
    embed, encode = model.get("embed", {}), model.get("encode", {})
    return (
        embed.get("@architectures") == "spacy.MultiHashEmbed.v2"
        and {*embed["attrs"]} <= {"ORTH", "NORM", "PREFIX", "SUFFIX", "SHAPE", "SPACY", "IS_SPACE"}
        and encode.get("@architectures") == "spacy.MaxoutWindowEncoder.v2"
        and encode["window_size"] == 1
    )


class _MaxoutNorm:
    """thinc's maxout layer and the layer norm after it, on arrays with a column a word."""

    def __init__(self, maxout: Any, norm: Any) -> None:
        # The rows of each maxout piece in turn, with the bias as a last column.
        weights = np.dstack([maxout.get_param("W"), maxout.get_param("b")]).swapaxes(0, 1)
        self._weights = weights.reshape(-1, weights.shape[2])
        self._gain, self._bias = (norm.get_param(name)[:, None] for name in ("G", "b"))
        self._mean = np.full(len(self._gain), 1 / len(self._gain), np.float32)

    @classmethod
    def all_in(cls, model: Model) -> list["_MaxoutNorm"]:
        return list(map(cls, _layers(model, "maxout"), _layers(model, "layernorm")))

    def __call__(self, inputs: NDArray[np.float32]) -> NDArray[np.float32]:
        """(width, words) outputs for `inputs`, whose last row is all ones."""
        hidden, *others = (self._weights @ inputs).reshape(-1, len(self._gain), inputs.shape[1])
        for other in others:
            np.maximum(hidden, other, out=hidden)
        hidden -= self._mean @ hidden
        hidden *= 1 / np.sqrt(self._mean @ np.square(hidden) + _EPSILON)
        hidden *= self._gain
        hidden += self._bias
        return hidden


def _layers(model: Model, name: str) -> list[Any]:
    return [layer for layer in model.walk(order="dfs_pre") if layer.name == name]


class _Embedding:
    """Hash embeddings of a word's `attributes`, joined with its projected word vector."""

    def __init__(self, model: Model) -> None:
        self.attributes = _layers(model, "extract_features")[0].attrs["columns"]
        self._tables = [(t.get_param("E"), t.attrs["seed"]) for t in _layers(model, "hashembed")]
        self._projections = [layer.get_param("W") for layer in _layers(model, "static_vectors")]
        [self._output] = _MaxoutNorm.all_in(model)
        self._ops: Any = model.ops

    def __call__(self, orths: Any, attributes: Any, vectors: Any) -> NDArray[np.float32]:
        """(words, width) embeddings. `attributes` has a row for each of the `orths`."""
        parts = [
            self._ops.gather_add(table, self._ops.hash(values, seed) % len(table))
            for (table, seed), values in zip(self._tables, attributes.T.copy(), strict=True)
        ]
        for projection in self._projections:  # en_core_web_sm has none
            rows = vectors.find(keys=orths)
            parts.append(vectors.data[rows] @ projection.T * (rows >= 0)[:, None])
        parts.append(np.ones((len(orths), 1), np.float32))
        return self._output(np.concatenate(parts, axis=1).T).T.copy()


class FastTok2Vec:
    """Hash embeddings, then residual layers of a window of three, maxout and layer norm."""

    def __init__(self, pipeline: Language) -> None:
        model: Any = pipeline.get_pipe("tok2vec").model  # type: ignore[attr-defined]
        self._embed, self._embedded = _Embedding(model.get_ref("embed")), Memo()
        self._columns = [*_WORD_KEY, *map(intify_attr, self._embed.attributes)]
        self._layers = _MaxoutNorm.all_in(model.get_ref("encode"))

    def __call__(self, pieces: Sequence[Doc]) -> None:
        """Set the `tensor` of each of the `pieces`."""
        table: Any = np.concatenate([piece.to_array(self._columns) for piece in pieces])
        words, attributes = table[:, : len(_WORD_KEY)], table[:, len(_WORD_KEY) :]
        vectors = pieces[0].vocab.vectors
        embedded = self._embedded(
            words, lambda rows: self._embed(words[rows, 0], attributes[rows], vectors)
        )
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
        own = windows[width : 2 * width]
        own[:] = block
        for layer in self._layers:
            windows[:width, 1:], windows[2 * width : -1, :-1] = own[:, :-1], own[:, 1:]
            own += layer(windows)
        return own[:, len(self._layers) : -len(self._layers)]
