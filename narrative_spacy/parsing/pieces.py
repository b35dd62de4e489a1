"""Copy a text's tidied words into short `Doc`s, called pieces, which the parser then sees."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import NORM, ORTH, SENT_START
from spacy.strings import get_string_id
from spacy.tokens import Doc
from spacy.vocab import Vocab

from narrative_spacy.english.gaps import NAME_PLACEHOLDER
from narrative_spacy.english.orthography import CLITICS, NEGATIVE_CLITIC
from narrative_spacy.english.quotation import FOREIGN_MARKS
from narrative_spacy.parsing.annotations import BEGIN, ENTITY, INSIDE, copy_strings
from narrative_spacy.parsing.placeholders import CONTEXT, placeholder
from narrative_spacy.parsing.tidy import Tidy

PIECE_WORDS = 96
"""Sentences are packed up to this length, which about fills one window of en_core_web_trf."""
LONGEST_PIECE = 1000
"""Text with no full stop is cut here."""

_COLUMNS: list[Any] = [ORTH, NORM, SENT_START, *ENTITY]
_ORTH, _NORM, _SENT_START, _ENT_IOB, _ENT_TYPE = range(5)
_UNKNOWN, _STARTS = 0, 1
"""Values of SENT_START. The third, -1, says that no sentence starts at the token."""

_FULL_STOP = get_string_id(".")
_CLOSERS = frozenset(map(get_string_id, "\"'”’)]"))
# The small parsers learned contractions with a straight apostrophe, and only English marks.
_STRAIGHT_CLITICS = {
    get_string_id(clitic.replace("'", "’")): clitic for clitic in (*CLITICS, NEGATIVE_CLITIC)
}
_STRAIGHT_MARKS = {get_string_id(mark): straight for mark, straight in FOREIGN_MARKS.items()}
_CLOSERS_OF_LOW_MARKS = {
    get_string_id(low): {get_string_id(closer): FOREIGN_MARKS[low]} for low, closer in ("„“", "‚‘")
}


def cut(doc: Doc, words: Tidy, vocab: Vocab) -> Iterator[Doc]:
    """Pieces in `vocab` that hold each of the `words` once, in order, and end with each paragraph.

    They keep the sentence starts and the entities that are already set in `doc`.
    """
    if not len(words.index):
        return
    table: Any = _word_table(doc, words)
    if vocab is not doc.vocab:
        _change_vocabulary(table, doc.vocab, vocab)
    _respell(table, doc, words, vocab)
    orths, spaces = table[:, _ORTH].tolist(), words.spaced.tolist()
    paragraphs = [*np.flatnonzero(words.opens_paragraph).tolist(), len(orths)]
    starts = [
        start
        for first, end in pairwise(paragraphs)
        for start in _piece_starts(table[:, _SENT_START], orths, spaces, first, end)
    ]
    table[starts, _SENT_START] = _STARTS
    if table[:, _ENT_IOB].any():
        _begin_cut_entities(table, starts)
    else:
        table = table[:, :_ENT_IOB]
    for start, end in pairwise([*starts, len(orths)]):
        piece = Doc(vocab, orths[start:end], spaces[start:end])
        yield piece.from_array(_COLUMNS[_NORM : table.shape[1]], table[start:end, _NORM:])


def _word_table(doc: Doc, words: Tidy) -> NDArray[np.uint64]:
    """The `_COLUMNS` of each word."""
    tokens: Any = doc.to_array(_COLUMNS)
    if words.is_gap.any() and doc.has_annotation("DEP"):
        # A parser that saw the underscores may have ended a sentence among them.
        tokens[:, _SENT_START] = _UNKNOWN
    table = tokens[words.index]
    # A sentence start on whitespace passes to the next word.
    starts = np.searchsorted(words.index, np.flatnonzero(tokens[:, _SENT_START] == _STARTS))
    table[starts[starts < len(table)], _SENT_START] = _STARTS
    return table


def _change_vocabulary(table: NDArray[np.uint64], source: Vocab, target: Vocab) -> None:
    """Add the table's strings to `target`, and use its norms except where a token has its own."""
    copy_strings(table[:, [_ORTH, _NORM, *range(_ENT_TYPE, len(_COLUMNS))]], source, target)
    distinct, places = np.unique(table[:, _ORTH], return_inverse=True)
    old, new = (
        np.array([vocab[orth].norm for orth in distinct.tolist()], np.uint64)[places]
        for vocab in (source, target)
    )
    table[:, _NORM] = np.where(table[:, _NORM] == old, new, table[:, _NORM])


def _respell(table: NDArray[np.uint64], doc: Doc, words: Tidy, vocab: Vocab) -> None:
    """Replace words by their corrected spellings, placeholders and straight marks."""
    spellings = _straight_marks(table[:, _ORTH].tolist()) | words.recased | words.respelt
    for word, prefix in words.prefixes.items():
        spellings[word] = spellings[word][len(prefix) :].lower()
    for word, text in spellings.items():
        lexeme = vocab[NAME_PLACEHOLDER if words.is_blanked_name[word] else text]
        table[word, _ORTH], table[word, _NORM] = lexeme.orth, lexeme.norm
    for word, orth in enumerate(table[:, _ORTH].tolist()):
        if orth in _STRAIGHT_CLITICS:
            table[word, _ORTH] = vocab.strings.add(_STRAIGHT_CLITICS[orth])
    for gap in np.flatnonzero(words.is_gap).tolist():
        before = [doc[i].norm_ for i in words.index[max(gap - CONTEXT, 0) : gap].tolist()]
        after = [doc[i].text for i in words.index[gap + 1 : gap + 1 + CONTEXT].tolist()]
        table[gap, [_ORTH, _NORM]] = vocab.strings.add(placeholder(before, after))


def _straight_marks(orths: list[int]) -> dict[int, str]:
    """By word number, the straight mark for each quotation mark of another convention."""
    used = _STRAIGHT_MARKS.keys() & orths
    if not used:
        return {}
    marks = dict(_STRAIGHT_MARKS)
    for mark in used:
        marks |= _CLOSERS_OF_LOW_MARKS.get(mark, {})
    return {word: marks[orth] for word, orth in enumerate(orths) if orth in marks}


def _begin_cut_entities(table: NDArray[np.uint64], starts: list[int]) -> None:
    """Make an entity begin anew where its previous token is in another piece or is no word."""
    is_cut = table[:, _ENT_TYPE] != np.roll(table[:, _ENT_TYPE], 1)
    is_cut[starts] = True
    table[is_cut & (table[:, _ENT_IOB] == INSIDE), _ENT_IOB] = BEGIN


def _piece_starts(
    preset: NDArray[np.uint64], orths: list[int], spaces: list[bool], first: int, end: int
) -> list[int]:
    """The first word of each piece of the paragraph from word `first` up to word `end`."""
    if end - first <= PIECE_WORDS:
        return [first]
    sentences = [
        word
        for word, flag in enumerate(preset[first:end].tolist(), first)
        if flag == _STARTS or (flag == _UNKNOWN and _follows_full_stop(orths, spaces, word))
    ]
    starts = [first]
    for sentence, sentence_end in pairwise([*sentences, end]):
        if sentence > starts[-1] and sentence_end - starts[-1] > PIECE_WORDS:
            starts.append(sentence)
    return [cut for a, b in pairwise([*starts, end]) for cut in range(a, b, LONGEST_PIECE)]


def _follows_full_stop(orths: list[int], spaces: list[bool], word: int) -> bool:
    """Whether a full stop, perhaps a closing mark, and a space come before `word`."""
    last = word - 2 if orths[word - 1] in _CLOSERS else word - 1
    return orths[last] == _FULL_STOP and spaces[word - 1]
