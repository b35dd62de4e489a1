"""Run a pipeline's attribute ruler and lemmatizer once for each distinct word."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import DEP, LEMMA, LOWER, MORPH, ORTH, POS, TAG
from spacy.language import Language
from spacy.pipeline import AttributeRuler
from spacy.strings import get_string_id
from spacy.tokens import Doc

from narrative_spacy.parsing.pieces import ANNOTATIONS

COMPONENTS = ("attribute_ruler", "lemmatizer")
_READ = [ANNOTATIONS.index(name) for name in (TAG, DEP)]
_WRITTEN = [POS, MORPH, LEMMA]
_WRITTEN_COLUMNS = [ANNOTATIONS.index(name) for name in _WRITTEN]


class WordRules:
    """In spaCy's own pipelines these two cost as much as the network, yet nearly all their rules
    read only a token's text, tag and dependency. The few that span two tokens run on the pieces.
    """

    def __init__(self, pipeline: Language) -> None:
        ruler, self._lemmatizer = (pipeline.get_pipe(name) for name in COMPONENTS)
        self._vocab = pipeline.vocab
        self._single, self._several = AttributeRuler(self._vocab), AttributeRuler(self._vocab)
        self._triggers: set[int] = set()
        for rule in ruler.patterns:  # type: ignore[attr-defined]
            if all(len(pattern) == 1 for pattern in rule["patterns"]):
                self._single.add(**rule)
                continue
            self._several.add(**rule)
            # Each of these patterns names a word or a dependency outright.
            named = (t.get(key) for p in rule["patterns"] for t in p for key in ("LOWER", "DEP"))
            self._triggers |= {get_string_id(name) for name in named if isinstance(name, str)}

    def annotate(self, pieces: Sequence[Doc]) -> NDArray[np.uint64]:
        """The `ANNOTATIONS` of all the words of tagged and parsed `pieces`."""
        for piece in pieces:
            if not self._triggers.isdisjoint(piece.to_array([LOWER, DEP]).ravel().tolist()):
                self._several(piece)
        table: Any = np.concatenate([piece.to_array([*ANNOTATIONS, ORTH]) for piece in pieces])
        rows, keys = table[:, :-1], np.ascontiguousarray(table[:, [-1, *_READ]])
        _, first, kind = np.unique(keys.view("V24"), return_index=True, return_inverse=True)
        distinct = Doc(self._vocab, keys[first, 0].tolist())
        distinct.from_array([TAG, DEP], table[first][:, _READ])
        found = self._lemmatizer(self._single(distinct)).to_array(_WRITTEN)[kind.ravel()]
        already = rows[:, _WRITTEN_COLUMNS]
        rows[:, _WRITTEN_COLUMNS] = np.where(already, already, found)
        return rows
