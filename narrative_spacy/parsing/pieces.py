"""Cut a tidied copy of a text into pieces for the parser, and copy their annotations back."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import DEP, ENT_IOB, ENT_TYPE, HEAD, LEMMA, MORPH, NORM, ORTH, POS, SENT_START, TAG
from spacy.strings import get_string_id
from spacy.tokens import Doc

from narrative_spacy.parsing.tidy import GAP, GOES_WITH, Tidy, keep_words

PIECE_WORDS = 96
"""Sentences are packed up to this length, which about fills one window of en_core_web_trf."""
LONGEST_PIECE = 1000
"""Text with no full stop is cut here."""

ANNOTATIONS = [TAG, POS, MORPH, LEMMA, DEP, HEAD, ENT_IOB, ENT_TYPE]
_LEMMA, _DEP, _HEAD, _ENT_IOB = map(ANNOTATIONS.index, (LEMMA, DEP, HEAD, ENT_IOB))
_INSIDE, _OUTSIDE = 1, 2
_FULL_STOP = get_string_id(".")
_CLOSERS = frozenset(map(get_string_id, "\"'”’)]"))
# The small parsers learned contractions with a straight apostrophe.
_STRAIGHT = {
    get_string_id(clitic.replace("'", "’")): clitic for clitic in "n't 's 'm 're 've 'd 'll".split()
}

_WITH_ONE_OBJECT, _WITH_TWO_OBJECTS, _NOUN = ("watch", "watched"), ("send", "sent"), "Smith"
_ARTICLES = frozenset("a an the some".split())
_DETERMINERS = _ARTICLES | frozenset("my your his her our their".split())
_OBJECT_PRONOUNS = frozenset("me you him her us them".split())

_BEFORE_BASE_FORM = frozenset(
    "to will would can could shall should may might must do does did 'll 'd please".split()
)
_BEFORE_NOUN = frozenset(
    "the a an my your our their its of in at on from with mr. mrs. ms. dr. mr mrs miss".split()
)
_ADVERBS = frozenset("not never also then soon just always still now first even".split())


def cut(doc: Doc, words: Tidy) -> Iterator[Doc]:
    """Pieces that hold each of the `words` once, in order. None crosses a paragraph's end."""
    if not len(words.index):
        return
    tokens: Any = doc.to_array([ORTH, NORM, SENT_START])
    table = tokens[words.index]
    # Sentence starts that the user has set are kept; one on whitespace passes to the next word.
    preset = np.searchsorted(words.index, np.flatnonzero(tokens[:, 2] == 1))
    table[preset[preset < len(table)], 2] = 1
    for word, text in (words.recased | words.mended).items():
        lexeme = doc.vocab[_NOUN if words.is_blanked_name[word] else text]
        table[word, :2] = lexeme.orth, lexeme.norm
    for gap in np.flatnonzero(words.is_gap).tolist():
        before = [doc[i].norm_ for i in words.index[max(gap - 3, 0) : gap].tolist()]
        after = [doc[i].text for i in words.index[gap + 1 : gap + 4].tolist()]
        table[gap, :2] = doc.vocab.strings.add(placeholder(before, after))
    orths: list[Any] = [
        doc.vocab.strings.add(_STRAIGHT[orth]) if orth in _STRAIGHT else orth
        for orth in table[:, 0].tolist()
    ]
    spaces = words.spaced.tolist()
    paragraphs = [*np.flatnonzero(words.opens_paragraph).tolist(), len(orths)]
    starts = [
        start
        for first, end in pairwise(paragraphs)
        for start in _piece_starts(table[:, 2], orths, spaces, first, end)
    ]
    table[starts, 2] = 1
    for start, end in pairwise([*starts, len(orths)]):
        piece = Doc(doc.vocab, orths[start:end], spaces[start:end])
        yield piece.from_array([NORM, SENT_START], table[start:end, 1:])


def _piece_starts(
    preset: NDArray[np.uint64], orths: list[int], spaces: list[bool], first: int, end: int
) -> list[int]:
    if end - first <= PIECE_WORDS:
        return [first]
    flags = preset[first:end].astype(np.int64).tolist()
    sentences = [
        word
        for word, flag in enumerate(flags, first)
        if flag == 1 or (flag == 0 and spaces[word - 1] and _follows_full_stop(orths, word))
    ]
    starts = [first]
    for sentence, sentence_end in pairwise([*sentences, end]):
        if sentence > starts[-1] and sentence_end - starts[-1] > PIECE_WORDS:
            starts.append(sentence)
    return [cut for a, b in pairwise([*starts, end]) for cut in range(a, b, LONGEST_PIECE)]


def _follows_full_stop(orths: list[int], word: int) -> bool:
    last = word - 2 if orths[word - 1] in _CLOSERS else word - 1
    return orths[last] == _FULL_STOP


def copy_back(doc: Doc, words: Tidy, rows: NDArray[np.uint64], *, entities: bool) -> None:
    """Annotate `doc` from `rows`, the `ANNOTATIONS` of its `words`."""
    if not len(rows):
        return
    keep_words(doc, words)
    rows[words.is_gap | words.is_blanked_name, _LEMMA] = doc.vocab.strings.add(GAP)
    if len(rows) < len(doc):
        rows = _spread(doc, words, rows)
    kept = len(ANNOTATIONS) if entities else _ENT_IOB
    doc.from_array(ANNOTATIONS[:kept], rows[:, :kept])  # type: ignore[arg-type]


def _spread(doc: Doc, words: Tidy, rows: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """One row a token. The tokens that are no words hang on the word before them."""
    index = words.index
    table = np.zeros((len(doc), rows.shape[1]), np.uint64)
    table[index] = rows
    offsets = table[:, _HEAD].view(np.int64)
    offsets[index] = index[np.arange(len(index)) + offsets[index]] - index
    others = np.setdiff1d(np.arange(len(doc)), index, assume_unique=True)
    following = np.searchsorted(index, others)
    orth, is_space = doc.to_array([ORTH, "IS_SPACE"])[others].T
    add, morph = doc.vocab.strings.add, doc.vocab.morphology.add("")
    mark = [add("NFP"), add("PUNCT"), morph, 0, add("punct"), 0, _OUTSIDE, 0]
    space = [add("_SP"), add("SPACE"), morph, 0, add("dep"), 0, _OUTSIDE, 0]
    table[others] = np.array([mark, space], np.uint64)[is_space]
    table[others, _LEMMA] = orth
    offsets[others] = index[np.maximum(following - 1, 0)] - others
    for word in np.flatnonzero((words.end > index + 1) & ~words.is_blanked_name).tolist():
        table[index[word] + 1 : words.end[word], _DEP] = add(GOES_WITH)
    # A line break inside a name belongs to the name.
    inside = np.append(rows[:, _ENT_IOB] == _INSIDE, False)[following]
    table[others[inside], _ENT_IOB:] = rows[following[inside], _ENT_IOB:]
    return table


def placeholder(before: Sequence[str], after: Sequence[str]) -> str:
    """A word that fits between the normalised words `before` and the words `after`."""
    if before and before[-1] in _BEFORE_NOUN:
        return _NOUN
    last = next((word for word in reversed(before) if word not in _ADVERBS), "")
    base, past = _WITH_TWO_OBJECTS if _opens_two_objects(*after) else _WITH_ONE_OBJECT
    return base if last in _BEFORE_BASE_FORM else past


def _opens_two_objects(first: str = "", second: str = "", third: str = "") -> bool:
    """ "her a ring", "Ida a ring", "the boy a cake"."""
    if second in _ARTICLES:
        return first in _OBJECT_PRONOUNS or first.istitle()
    return first in _DETERMINERS and second.isalpha() and third in _ARTICLES
