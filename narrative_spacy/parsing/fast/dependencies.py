"""spaCy's greedy dependency parser, with the scores of its moves computed by NumPy.

The states, their features and the moves are spaCy's own. Its loop calls BLAS once for each feature
of each state, and this one a few times for all states.
"""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.ml.parser_model import ParserStepModel
from spacy.tokens import Doc

_UNSEEN_SCORE = -1e9
"""Of a move that training never saw. spaCy gives it the lowest score."""


def has_known_parser(pipeline: Language) -> bool:
    """Whether the pipeline's `parser` has the architecture that `DependencyParser` computes."""
    model = pipeline.config["components"]["parser"]["model"]
    shape = model.get("@architectures"), model.get("maxout_pieces"), model.get("use_upper")
    return shape == ("spacy.TransitionBasedParser.v2", 2, True)


class DependencyParser:
    """A sum over a state's feature tokens, a maxout of two pieces, and a linear layer."""

    def __init__(self, pipeline: Language) -> None:
        parser: Any = pipeline.get_pipe("parser")
        self._parser, model = parser, parser.model
        lower, upper = model.get_ref("lower"), model.get_ref("upper")
        self._features = lower.get_dim("nF")
        # In (input, feature, piece, unit) order, so that each maxout piece is one slice.
        weights = lower.get_param("W").transpose(3, 0, 2, 1)
        self._weights = np.ascontiguousarray(weights).reshape(len(weights), -1)
        self._padding = lower.get_param("pad")[0].swapaxes(1, 2).ravel()
        self._bias = lower.get_param("b").T.ravel()
        self._upper, self._upper_bias = upper.get_param("W").T.copy(), upper.get_param("b").copy()
        unseen = list(model.attrs["unseen_classes"])
        self._upper[:, unseen], self._upper_bias[unseen] = 0, _UNSEEN_SCORE

    def __call__(self, pieces: Sequence[Doc]) -> None:
        """Parse the `pieces`, whose `tensor` is set."""
        parser, features, width = self._parser, self._features, len(self._upper)
        table = self._feature_table(pieces)
        # A token's number of -1 stands for none, and picks the table's last rows.
        columns, ones = np.arange(features), np.ones(features, np.float32)
        step_model = SimpleNamespace(state2vec=SimpleNamespace(nF=features))
        states = parser.moves.init_batch(pieces)
        unfinished = [state for state in states if not state.is_final()]
        while unfinished:
            tokens = ParserStepModel.get_token_ids(step_model, unfinished)
            summed = ones @ table[tokens, columns]
            scores = np.maximum(summed[:, :width], summed[:, width:]).dot(self._upper)
            scores += self._upper_bias
            unfinished = parser.transition_states(unfinished, scores)
        parser.set_annotations(pieces, states)

    def _feature_table(self, pieces: Sequence[Doc]) -> np.ndarray:
        """(tokens + 1, features, 2 * units) each token's hidden values as each feature."""
        vectors = self._parser.model.get_ref("tok2vec").predict(pieces)
        table = np.empty((len(vectors) + 1, self._weights.shape[1]), np.float32)
        np.matmul(vectors, self._weights, out=table[:-1])
        table[-1] = self._padding
        table[:, : len(self._bias)] += self._bias
        return table.reshape(len(table), self._features, -1)
