"""Read the annotations of parsed pieces as a table with a row a word, and copy it to the `Doc`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import (
    DEP,
    ENT_ID,
    ENT_IOB,
    ENT_KB_ID,
    ENT_TYPE,
    HEAD,
    IDX,
    IS_SPACE,
    LEMMA,
    MORPH,
    ORTH,
    POS,
    TAG,
)
from spacy.tokens import Doc
from spacy.vocab import Vocab

from narrative_spacy.errors import NarrativeError
from narrative_spacy.parsing.tidy import GAP, GOES_WITH, Tidy, runs

ENTITY = [ENT_IOB, ENT_TYPE, ENT_ID, ENT_KB_ID]
ANNOTATIONS: list[Any] = [TAG, POS, MORPH, LEMMA, DEP, HEAD, *ENTITY]
"""The table's columns. One more at its end is 1 for a word that was merged with the one before."""
INSIDE, OUTSIDE, BEGIN = 1, 2, 3
"""The values of ENT_IOB."""

_LEMMA, _DEP, _HEAD, _IOB, _TYPE = map(ANNOTATIONS.index, (LEMMA, DEP, HEAD, ENT_IOB, ENT_TYPE))
_MERGED = len(ANNOTATIONS)
_STRINGS = [column for column, name in enumerate(ANNOTATIONS) if name not in (POS, HEAD, ENT_IOB)]


def word_rows(parsed: Doc, offsets: NDArray[np.uint64] | None = None) -> NDArray[np.uint64]:
    """The table of a `parsed` piece. If tokens may have been merged, give their earlier IDX."""
    rows: Any = parsed.to_array([*ANNOTATIONS, IDX])
    if offsets is not None and rows[:, -1].tobytes() != offsets.tobytes():
        return _rows_of_merged(rows, offsets)
    rows[:, _MERGED] = False
    return rows


def _rows_of_merged(tokens: NDArray[np.uint64], offsets: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Each word gets the row of its token. A token's later words depend on its first."""
    if not np.isin(tokens[:, -1], offsets).all():
        raise NarrativeError(
            "a component of the parser's pipeline splits tokens, which narrative_parser cannot "
            "copy back: put that component before narrative_parser instead"
        )
    words, firsts = np.arange(len(offsets)), np.searchsorted(offsets, tokens[:, -1])
    token_of = np.searchsorted(firsts, words, "right") - 1
    heads = firsts[np.arange(len(tokens)) + tokens[:, _HEAD].astype(np.int64)]
    rows, is_later = tokens[token_of], firsts[token_of] != words
    rows[:, _HEAD] = np.where(is_later, firsts[token_of], heads[token_of]) - words
    rows[is_later & (rows[:, _TYPE] != 0), _IOB] = INSIDE
    rows[:, _MERGED] = is_later
    return rows


def copy_strings(hashes: NDArray[np.uint64], source: Vocab, target: Vocab) -> None:
    """Add the strings behind `hashes` to `target`."""
    for key in set(hashes.ravel().tolist()):
        target.strings.add(source.strings[key])


def copy_back(
    doc: Doc, words: Tidy, rows: NDArray[np.uint64], vocab: Vocab, *, entities: bool
) -> None:
    """Annotate `doc` from `rows`, the table of its `words`, whose strings are in `vocab`."""
    if not len(rows):
        return
    if vocab is not doc.vocab:
        copy_strings(rows[:, _STRINGS], vocab, doc.vocab)
    rows[words.is_gap | words.is_blanked_name, _LEMMA] = doc.vocab.strings.add(GAP)
    for word, prefix in words.prefixes.items():
        rows[word, _LEMMA] = doc.vocab.strings.add(prefix + vocab.strings[int(rows[word, _LEMMA])])
    table = _token_rows(doc, words, rows) if len(rows) < len(doc) else rows
    if entities:
        _restore_preset_entities(doc, words, table)
    columns = len(ANNOTATIONS) if entities else _IOB
    doc.from_array(ANNOTATIONS[:columns], table[:, :columns])  # type: ignore[arg-type]
    if merged := runs(rows[:, _MERGED] != 0):
        with doc.retokenize() as retokenizer:
            for second, end in merged:
                tokens = doc[int(words.index[second - 1]) : int(words.end[end - 1])]
                retokenizer.merge(tokens, {"LEMMA": int(rows[second - 1, _LEMMA])})


def _token_rows(doc: Doc, words: Tidy, rows: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The table with a row a token. A token that is no word depends on the word before it."""
    index = words.index
    table = np.zeros((len(doc), rows.shape[1]), np.uint64)
    table[index] = rows
    offsets = table[:, _HEAD].view(np.int64)
    offsets[index] = index[np.arange(len(index)) + offsets[index]] - index

    others = np.setdiff1d(np.arange(len(doc)), index, assume_unique=True)
    next_word = np.searchsorted(index, others)
    orth, is_space = doc.to_array([ORTH, IS_SPACE])[others].T
    add, morph = doc.vocab.strings.add, doc.vocab.morphology.add("")
    mark = [add("NFP"), add("PUNCT"), morph, 0, add("punct"), 0, OUTSIDE]
    space = [add("_SP"), add("SPACE"), morph, 0, add("dep"), 0, OUTSIDE]
    table[others, :_TYPE] = np.array([mark, space], np.uint64)[is_space]
    table[others, _LEMMA] = orth
    offsets[others] = index[np.maximum(next_word - 1, 0)] - others
    for word in np.flatnonzero((words.end > index + 1) & ~words.is_blanked_name).tolist():
        table[index[word] + 1 : words.end[word], _DEP] = add(GOES_WITH)
    # A line break inside an entity belongs to the entity.
    inside = np.append(rows[:, _IOB] == INSIDE, False)[next_word]
    table[others[inside], _IOB:] = rows[next_word[inside], _IOB:]
    return table


def _restore_preset_entities(doc: Doc, words: Tidy, table: NDArray[np.uint64]) -> None:
    """Give the entities of `doc` their whole extent again, if their words have kept the label.

    In the pieces, an entity lacks its tokens that are no words, and can be cut in two.
    """
    preset: Any = doc.to_array(ENTITY)
    for entity in doc.ents:
        tokens = slice(entity.start, entity.end)
        first, after = np.searchsorted(words.index, [entity.start, entity.end])
        has_label = (table[words.index[first:after], _TYPE] == entity.label).all()
        if has_label and (table[tokens, _IOB] != preset[tokens, 0]).any():
            table[tokens, _IOB:_MERGED] = preset[tokens]
