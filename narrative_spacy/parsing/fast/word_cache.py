"""Cache what spaCy's attribute ruler and lemmatizer give each word of a stock pipeline.

The ruler tries all of its 180 patterns at every token, which takes as long as all the networks do.
In the stock rules, a token's result depends only on its text, tag and dependency label, except next
to a few words. So both components run once for each such triple, and every time near those words.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import DEP, LEMMA, LOWER, MORPH, ORTH, POS, TAG
from spacy.language import Language
from spacy.strings import get_string_id
from spacy.tokens import Doc

from narrative_spacy.english.orthography import WORDS_OF_TWO_TOKEN_RULES
from narrative_spacy.parsing.fast.memo import Memo

COMPONENTS = ("attribute_ruler", "lemmatizer")
OUTPUTS = [POS, MORPH, LEMMA]
"""All that they set for a token that is no whitespace."""

_INPUTS: list[Any] = [ORTH, TAG, DEP, LOWER]
_BETWEEN_PIECES = np.array([list(map(get_string_id, (".", ".", "punct", ".")))], np.uint64)
"""A full stop, so that no rule matches across the end of a piece."""
_TWO_TOKEN_RULES = np.array([*map(get_string_id, (*WORDS_OF_TWO_TOKEN_RULES, "expl"))], np.uint64)
"""Every match of two tokens has one of these as a LOWER or a DEP."""


class WordCache:
    """Stands in for the `COMPONENTS` of a stock `pipeline`, and calls them for new words."""

    def __init__(self, pipeline: Language) -> None:
        self._vocab, self._memo = pipeline.vocab, Memo()
        self._components = [pipeline.get_pipe(name) for name in COMPONENTS]

    def __call__(self, pieces: Sequence[Doc]) -> list[NDArray[np.uint64]]:
        """The `OUTPUTS` of the tokens of each of the tagged and parsed `pieces`."""
        parts: Any = [
            rows for piece in pieces for rows in (piece.to_array(_INPUTS), _BETWEEN_PIECES)
        ]
        inputs = np.concatenate(parts)
        is_in_rule = (inputs[:, 2:, None] == _TWO_TOKEN_RULES).any(axis=(1, 2))
        needs_context = np.convolve(is_in_rule, [True, True, True])[1:-1]
        alone = inputs[~needs_context, :3]
        found = np.empty((len(inputs), len(OUTPUTS)), object)
        if len(alone):
            found[~needs_context] = self._memo(alone, lambda rows: self._run(alone[rows]))
        if needs_context.any():
            found[needs_context] = self._run(inputs[needs_context])
        found[:, -1] = list(map(self._vocab.strings.add, found[:, -1]))
        outputs, ends = found.astype(np.uint64), np.cumsum([len(piece) + 1 for piece in pieces])
        return [outputs[end - len(p) - 1 : end - 1] for p, end in zip(pieces, ends, strict=True)]

    def _run(self, inputs: Any) -> NDArray[np.object_]:
        """The `OUTPUTS` for rows of `_INPUTS`, run as one `Doc`.

        Lemmas are given as text, because a memory zone removes their hashes from the vocabulary.
        """
        doc = Doc(self._vocab, inputs[:, 0].tolist()).from_array([TAG, DEP], inputs[:, 1:3])
        for component in self._components:
            doc = component(doc)
        outputs = doc.to_array(OUTPUTS).astype(object)
        outputs[:, -1] = [token.lemma_ for token in doc]
        return outputs
