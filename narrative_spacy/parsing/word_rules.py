"""The attribute rules and the lemmatizer of spaCy's own pipelines, run once for a kind of word."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import DEP, IS_SPACE, LEMMA, LOWER, MORPH, ORTH, POS, TAG
from spacy.language import Language
from spacy.lookups import Table
from spacy.pipeline import AttributeRuler
from spacy.strings import get_string_id
from spacy.tokens import Doc

from narrative_spacy.parsing.memo import Memo
from narrative_spacy.parsing.pieces import ANNOTATIONS

WORD_COMPONENTS = ("attribute_ruler", "lemmatizer")
_COLUMNS = [*ANNOTATIONS, ORTH, LOWER, IS_SPACE]
_TAG, _DEP, _ORTH, _LOWER, _IS_SPACE = map(_COLUMNS.index, (TAG, DEP, ORTH, LOWER, IS_SPACE))
_SPELT = ("LOWER", "DEP")
_WRITTEN = [POS, MORPH, LEMMA]
_WRITTEN_COLUMNS = [ANNOTATIONS.index(name) for name in _WRITTEN]


def has_known_rules(pipeline: Language) -> bool:
    """False where a user has added a rule that `WordRules` would not follow."""
    if any(pipeline.pipe_factories.get(name) != name for name in WORD_COMPONENTS):
        return False
    ruler: Any = pipeline.get_pipe("attribute_ruler")
    return all(_is_known(rule["patterns"]) for rule in ruler.patterns)


def _is_known(patterns: Sequence[Sequence[dict[str, Any]]]) -> bool:
    if any(len(pattern) > 1 for pattern in patterns):
        return None not in map(_trigger, patterns)
    items = [item for [token] in patterns for item in token.items()]
    operators = {name for _, value in items if isinstance(value, dict) for name in value}
    keys = {key for key, _ in items}
    return keys <= {*_SPELT, "TAG", "IS_SPACE"} and operators <= {"IN", "NOT_IN", "REGEX"}


def _trigger(pattern: Sequence[dict[str, Any]]) -> int | None:
    """The first word or dependency that every match of `pattern` holds."""
    values = (token.get(key) for token in pattern if "OP" not in token for key in _SPELT)
    return next((get_string_id(value) for value in values if isinstance(value, str)), None)


class WordRules:
    """These two cost more than the network, yet nearly all their rules read only a token's text,
    tag and dependency. The few that span two tokens run on the pieces that they may match.
    """

    def __init__(self, pipeline: Language) -> None:
        ruler, lemmatizer = (pipeline.get_pipe(name) for name in WORD_COMPONENTS)
        self._vocab, self._lemmatizer = pipeline.vocab, _with_index_as_sets(lemmatizer)
        self._single, self._several = AttributeRuler(self._vocab), AttributeRuler(self._vocab)
        named: list[str] = []
        self._triggers: set[int | None] = set()
        for rule in ruler.patterns:  # type: ignore[attr-defined]
            if all(len(pattern) == 1 for pattern in rule["patterns"]):
                self._single.add(**rule)
                named += (name for [token] in rule["patterns"] for name in _names(token))
            else:
                self._several.add(**rule)
                self._triggers.update(map(_trigger, rule["patterns"]))
        self._named = re.compile("|".join(dict.fromkeys(named)))
        self._kinds, self._attributes, self._lemmas = Memo(), Memo(), Memo()

    def annotate(self, pieces: Sequence[Doc]) -> NDArray[np.uint64]:
        """The `ANNOTATIONS` of all the words of tagged and parsed `pieces`."""
        for piece in pieces:
            if not self._triggers.isdisjoint(piece.to_array([LOWER, DEP]).ravel().tolist()):
                self._several(piece)
        table: Any = np.concatenate([piece.to_array(_COLUMNS) for piece in pieces])

        def words(rows: list[int]) -> Doc:
            return Doc(self._vocab, table[rows, _ORTH].tolist())

        def apply_rules(rows: list[int]) -> Any:
            doc = words(rows).from_array([TAG, DEP], table[rows][:, [_TAG, _DEP]])
            return self._single(doc).to_array(_WRITTEN)

        def lemmatize(rows: list[int]) -> Any:
            doc = self._lemmatizer(words(rows).from_array(_WRITTEN, found[rows]))
            return np.array([token.lemma_ for token in doc], object)

        # To the rules, all the words and dependencies that none of them names are alike.
        kinds = table[:, [_LOWER, _DEP, _TAG, _IS_SPACE]]
        names = kinds[:, :2].reshape(-1, 1)
        is_named = self._kinds(names, lambda rows: self._is_named(names[rows, 0]))
        kinds[:, :2] *= is_named.reshape(-1, 2)
        found: Any = self._attributes(kinds, apply_rules)
        # Lemmas are kept as text, because a memory zone takes strings out of the vocabulary.
        lemmas = self._lemmas(np.column_stack([table[:, _ORTH], found]), lemmatize)
        found[:, -1] = list(map(self._vocab.strings.add, lemmas))
        already = table[:, _WRITTEN_COLUMNS]
        table[:, _WRITTEN_COLUMNS] = np.where(already, already, found)
        return table[:, : len(ANNOTATIONS)]

    def _is_named(self, keys: NDArray[np.uint64]) -> NDArray[np.bool_]:
        strings = self._vocab.strings
        return np.array([self._named.match(strings[key]) is not None for key in keys.tolist()])


def _names(token: dict[str, Any]) -> Iterator[str]:
    """A regular expression for each word and dependency that a token's pattern tells apart."""
    for value in (token[key] for key in _SPELT if key in token):
        spec = value if isinstance(value, dict) else {"IN": [value]}
        yield from (
            f"{re.escape(name)}$" for name in (*spec.get("IN", ()), *spec.get("NOT_IN", ()))
        )
        if "REGEX" in spec:
            yield f"(?s:.*?)(?:{spec['REGEX']})"


def _with_index_as_sets(lemmatizer: Any) -> Any:
    """A copy that need not search lists of 50,000 words. The original can still be saved."""
    quick = type(lemmatizer)(lemmatizer.vocab, None, mode=lemmatizer.mode)
    tables = lemmatizer.lookups
    for name in tables.tables:
        quick.lookups.set_table(name, tables.get_table(name))
    index = {pos: frozenset(words) for pos, words in tables.get_table("lemma_index", {}).items()}
    quick.lookups.set_table("lemma_index", Table(data=index))
    return quick
