"""Cache what spaCy's attribute ruler and lemmatizer give each word of a stock pipeline.

The ruler tries all of its 180 patterns at every token, which takes as long as all the networks do.
In the stock rules, a token's result depends only on its text, tag and dependency label, except next
to a few words. So both components run once for each such triple, and every time near those words.
Among the words that no rule names, the ruler runs once for each tag and label.
"""

import json
import re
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
_UNNAMED_WORD = "word"
"""The ruler sees this in place of a word that no rule names."""


class WordCache:
    """Stands in for the `COMPONENTS` of a stock `pipeline`, and calls them for new words."""

    def __init__(self, pipeline: Language) -> None:
        self._vocab, self._by_word, self._by_rules = pipeline.vocab, Memo(), Memo()
        ruler: Any = pipeline.get_pipe("attribute_ruler")
        self._ruler, self._lemmatizer = ruler, pipeline.get_pipe("lemmatizer")
        rules = json.dumps([rule["patterns"] for rule in ruler.patterns])
        self._named_words = set(re.findall("[a-z]+", rules))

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
            found[~needs_context] = self._by_word(alone, lambda rows: self._alone(alone[rows]))
        if needs_context.any():
            found[needs_context] = self._lemmatized(self._ruled(inputs[needs_context]))
        found[:, -1] = list(map(self._vocab.strings.add, found[:, -1]))
        outputs, ends = found.astype(np.uint64), np.cumsum([len(piece) + 1 for piece in pieces])
        return [outputs[end - len(p) - 1 : end - 1] for p, end in zip(pieces, ends, strict=True)]

    def _alone(self, inputs: Any) -> NDArray[np.object_]:
        """The `OUTPUTS` for rows of ORTH, TAG and DEP that are in no rule of two tokens."""
        texts = [self._vocab.strings[orth] for orth in inputs[:, 0].tolist()]
        keys = inputs.copy()
        keys[list(map(self._is_unnamed, texts)), 0] = self._vocab.strings.add(_UNNAMED_WORD)
        ruled: Any = self._by_rules(keys, lambda rows: self._ruled(keys[rows]).to_array(OUTPUTS))
        return self._lemmatized(Doc(self._vocab, texts).from_array(OUTPUTS, ruled))

    def _is_unnamed(self, word: str) -> bool:
        """Whether no rule of one token tests for `word`. Their regexes all need an apostrophe."""
        return word.isalpha() and word.lower() not in self._named_words

    def _ruled(self, inputs: Any) -> Doc:
        """A `Doc` of these rows of `_INPUTS`, after the attribute ruler."""
        doc = Doc(self._vocab, inputs[:, 0].tolist()).from_array([TAG, DEP], inputs[:, 1:3])
        return self._ruler(doc)

    def _lemmatized(self, doc: Doc) -> NDArray[np.object_]:
        """The `OUTPUTS` of `doc` after the lemmatizer.

        Lemmas are given as text, because a memory zone removes their hashes from the vocabulary.
        """
        outputs = self._lemmatizer(doc).to_array(OUTPUTS).astype(object)
        outputs[:, -1] = [token.lemma_ for token in doc]
        return outputs
