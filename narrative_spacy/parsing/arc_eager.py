"""spaCy's dependency parser, run on many pieces in step.

This is the non-monotonic arc-eager system of Honnibal and Johnson (2015), with spaCy's weights and
its results. All pieces take their next transition at once, so a step is a few array operations.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import DEP, HEAD, SENT_START
from spacy.language import Language
from spacy.strings import get_string_id
from spacy.tokens import Doc

_SHIFT, _REDUCE, _LEFT, _RIGHT, _BREAK, _UNSHIFT = range(6)
_LETTERS = "SDLRB"
"""How spaCy names the first five. A word without a head is unshifted in place of being reduced."""
_B0, _B1, _S0, _S1, _S2, _B0_LEFT, _S0_LEFT, _S0_RIGHT = _FEATURES = range(8)
"""The words that the network sees: in the buffer, on the stack, and their latest dependents."""
_NEXT_S0 = np.array([_B0, _S1, _S1, _B0, _S0, _S1])
_NEXT_B0 = np.array([_B1, _B0, _B0, _B1, _B0, _S0])
"""For each move, which of those words comes to the top of the stack, and to the buffer's front."""
FEWEST_PIECES = 14
"""Steps that move fewer pieces than this are slower than spaCy's own loop."""


def has_known_parser(pipeline: Language) -> bool:
    block = pipeline.config["components"].get("parser", {})
    if block.get("factory") != "parser" or block["learn_tokens"]:
        return False
    model: Any = pipeline.get_pipe("parser").model  # type: ignore[attr-defined]
    lower = model.get_ref("lower")
    plain = model.attrs["has_upper"] and not model.attrs["unseen_classes"]
    return plain and lower.get_dim("nF") == len(_FEATURES) and lower.get_dim("nP") > 1


class ArcEager:
    def __init__(self, pipeline: Language) -> None:
        stock: Any = pipeline.get_pipe("parser")
        self._stock: Any = stock
        lower, upper = map(stock.model.get_ref, ("lower", "upper"))
        # (features, units, pieces, width), and a last input that says "there is no such word".
        weights = np.concatenate([lower.get_param("W"), lower.get_param("pad")[0, ..., None]], 3)
        self._pieces = weights.shape[2]
        self._lower = weights.transpose(2, 1, 0, 3).reshape(weights[0, ..., 0].size, -1)
        self._lower_bias = lower.get_param("b").T.reshape(-1, 1)
        self._upper = upper.get_param("W").T.copy()
        names = stock.move_names
        self._moves = np.array([_LETTERS.index(name[0]) for name in names])
        self._labels = np.array(
            [*(get_string_id(name[2:]) for name in names), get_string_id("ROOT")], np.uint64
        )
        # The output bias for each set of valid moves, which has a bit for each move.
        valid = np.arange(1 << len(_LETTERS))[:, None] >> self._moves & 1
        self._upper_bias = np.where(valid, upper.get_param("b"), -np.inf).astype(np.float32)

    def __call__(self, pieces: Sequence[Doc]) -> None:
        """Parse `pieces` that have their tensors. spaCy takes those that would run on alone."""
        pieces = sorted(pieces, key=len)
        lengths = np.array([0, *map(len, pieces)])
        count = int(np.argmax(np.cumsum(lengths) - FEWEST_PIECES * lengths))
        if count:
            self.parse_in_step(pieces[:count])
        for _ in self._stock.pipe(pieces[count:], batch_size=2 * FEWEST_PIECES):
            pass

    def parse_in_step(self, pieces: Sequence[Doc]) -> None:
        tensor = self._stock.model.get_ref("tok2vec").predict(pieces)
        vectors = np.zeros(np.add(tensor.shape, 1), np.float32)
        vectors[:-1, :-1], vectors[-1, -1] = tensor, 1
        ends = np.cumsum([len(piece) for piece in pieces])
        states = _States(ends, np.concatenate([piece.to_array(SENT_START) for piece in pieces]))
        while len(words := states.features()):
            hidden = self._lower @ vectors.take(words, axis=0).reshape(len(words), -1).T
            hidden += self._lower_bias
            scores = hidden.reshape(self._pieces, -1, len(words)).max(axis=0).T @ self._upper
            scores += self._upper_bias.take(states.valid(words), axis=0)
            actions = scores.argmax(axis=1)
            states.apply(words, self._moves[actions], actions)
        own, head = np.arange(ends[-1]), states.head[:-1]
        offsets = np.where(head == states.none, 0, head - own).astype(np.uint64)
        table: Any = np.stack([offsets, self._labels[states.action[:-1]]], axis=1)
        for piece, end in zip(pieces, ends.tolist(), strict=True):
            piece.from_array([HEAD, DEP], table[end - len(piece) : end])
            for postprocess in self._stock.postprocesses:
                postprocess(piece)


class _States:
    """A stack and a buffer for each unfinished piece, as linked lists of words.

    Words are numbered through all the pieces, and the number after the last stands for none.
    """

    def __init__(self, ends: NDArray[np.intp], sentence_starts: NDArray[Any]) -> None:
        self.none = none = int(ends[-1])
        self._s0, self._b0 = np.full(len(ends), none), np.append(0, ends[:-1])
        self._after = np.arange(1, none + 2)
        self._after[ends - 1] = self._after[none] = none
        self.head, self._below, self._left, self._right, self._earlier_right = np.full(
            (5, none + 1), none
        )
        self.action = np.full(none + 1, -1)
        """The one that gave each word its head."""
        preset = sentence_starts.astype(np.int64)
        self._may_attach = np.append(preset != 1, False)
        self._may_start = np.append(preset != -1, True)
        self._may_shift = np.ones(none + 1, bool)

    def features(self) -> NDArray[np.intp]:
        """(unfinished pieces, `_FEATURES`)"""
        unfinished = np.minimum(self._s0, self._b0) != self.none
        s0, b0 = self._s0[unfinished], self._b0[unfinished]
        s1 = self._below[s0]
        buffer, stack = (b0, self._after[b0]), (s0, s1, self._below[s1])
        return np.array([*buffer, *stack, self._left[b0], self._left[s0], self._right[s0]]).T

    def valid(self, words: NDArray[np.intp]) -> NDArray[np.intp]:
        """For each piece, a bit for each move that it may make."""
        b0, b1 = words[:, _B0], words[:, _B1]
        _, has_b1, has_s0, has_s1 = words.T[: _S1 + 1] != self.none
        arc = has_s0 & self._may_attach[b0]
        shift = ~has_s0 | (arc & has_b1 & self._may_shift[b0])
        reduce = has_s0 & (has_s1 | self._may_start[b0])
        split = (b1 == b0 + 1) & self._may_attach[b1] & self._may_start[b1]
        return np.packbits([shift, reduce, arc, arc, split], axis=0, bitorder="little")[0]

    def apply(
        self, words: NDArray[np.intp], moves: NDArray[np.intp], actions: NDArray[np.intp]
    ) -> None:
        b0, b1, s0, s1 = words.T[: _S1 + 1]
        chosen = np.flatnonzero(moves == _LEFT)
        child, head = s0[chosen], b0[chosen]
        self._right[self.head[child]] = self._earlier_right[child]  # it may have had a head
        self.head[child], self.action[child] = head, actions[chosen]
        self._left[head], self._may_shift[head] = child, True

        chosen = np.flatnonzero(moves == _RIGHT)
        child, head = b0[chosen], s0[chosen]
        self._earlier_right[child] = self._right[head]
        self.head[child], self.action[child], self._right[head] = head, actions[chosen], child

        chosen = np.flatnonzero(
            (moves == _REDUCE) & (self.head[s0] == self.none) & (s1 != self.none)
        )
        moves[chosen], word = _UNSHIFT, s0[chosen]
        self._after[word], self._may_shift[word] = b0[chosen], False

        self._may_attach[b1[moves == _BREAK]] = False
        self._below[b0] = s0  # read only once the word has been pushed
        self._below[self.none] = self.none
        each = np.arange(len(words))
        self._s0, self._b0 = words[each, _NEXT_S0[moves]], words[each, _NEXT_B0[moves]]
