"""Which of a text's tokens are words, whatever its layout."""

import re
from collections.abc import Container
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import DEP, IDX, IS_SPACE, ORTH, SPACY
from spacy.strings import get_string_id
from spacy.tokens import Doc

from narrative_spacy.english import word_set
from narrative_spacy.english.nouns import TITLES
from narrative_spacy.english.typography import UNUSUAL, plain
from narrative_spacy.parsing.broken_words import broken_words
from narrative_spacy.parsing.capitals import recased
from narrative_spacy.parsing.paragraphs import paragraph_starts
from narrative_spacy.parsing.spellings import spellings
from narrative_spacy.parsing.typography import MAY_HOLD_NOTE, NOTE

GAP = "___"
GOES_WITH = "goeswith"
"""The dependency label, from Universal Dependencies, of a broken word's later tokens."""

_GOES_WITH = np.uint64(get_string_id(GOES_WITH))
_UNDERSCORE = np.uint64(get_string_id("_"))
_HYPHEN, _DOUBLE_HYPHEN, _DASH = (np.uint64(get_string_id(mark)) for mark in ("-", "--", "—"))
_LINE_BREAK = re.compile(r"-?\s+")
# Some tokenizers cut "king’s" in three.
_LOOSE_CLITIC = re.compile(r"['’](?:(?<=\w.)|(?<=\w .)) (?:s|ll|ve|re|d|m)(?![\w'’.-])")
_DETERMINERS = word_set("the a an this that my your his her our their old young")
# These are whole subjects as often as titles: "Mother ___ the door".
_TITLES_ALONE = word_set("""
    father mother brother sister uncle aunt auntie cousin grandma grandpa granny master coach don
""")


@dataclass(frozen=True)
class Tidy:
    """The tokens of a `Doc` less its whitespace, its notes and the underscores of _italics_.

    A run of three or more underscores is one word, and so is a word broken at a line's end. Each is
    kept as its first token. Every array has one entry for each word.
    """

    index: NDArray[np.intp]
    """The word's first token in the `Doc`."""
    end: NDArray[np.intp]
    """The token after its last."""
    spaced: NDArray[np.bool_]
    """Whether a space would follow it if the text were not wrapped."""
    opens_paragraph: NDArray[np.bool_]
    is_gap: NDArray[np.bool_]
    is_blanked_name: NDArray[np.bool_]
    """As in "Mrs. ____" and "Lord B____"."""
    mended: dict[int, str]
    """The text of each word that is not spelt as its first token is."""
    recased: dict[int, str]
    """For the parser alone, the words of headlines in ordinary case."""


def tidy(doc: Doc, dictionary: Container[str] | None = None) -> Tidy:
    """With a `dictionary`, broken words are found. Without, they are read from the parse."""
    table: Any = doc.to_array([ORTH, IS_SPACE, SPACY, IDX, DEP]).reshape(-1, 5)
    text = _text(doc, table[:, :3:2])
    orth, offset = table[:, 0], table[:, 3].astype(np.intp)
    blank, spaced = table[:, 1].astype(bool), table[:, 2].astype(bool)
    dropped = blank.copy()
    spelling: dict[int, str] = {}
    # Words of several tokens, from the first token to the one after the last.
    joined: dict[int, int] = {}

    if not text.isascii():
        for token in _tokens_at(offset, [match.start() for match in UNUSUAL.finditer(text)]):
            spelling[token] = plain(doc[token].text)
            dropped[token] |= not spelling[token]
    if dictionary is not None:
        clitics = (match.span() for match in _LOOSE_CLITIC.finditer(text))
        for start, stop in (*broken_words(text, dictionary), *clitics):
            first, last = _tokens_at(offset, [start]) + _tokens_at(offset, [stop - 1])
            joined[first] = last + 1
    else:
        joined = _marked_broken(table[:, 4] == _GOES_WITH)
    for first, after in joined.items():
        spelling[first] = plain(_LINE_BREAK.sub("", doc[first:after].text.replace("\u2010", "-")))

    gap, name = np.zeros((2, len(doc)), bool)
    if "_" in text:
        underscore = orth == _UNDERSCORE
        dropped |= underscore
        for first, after in _underscore_runs(underscore, spaced) if GAP in text else ():
            initial = first > 0 and not spaced[first - 1] and _is_initial(doc[first - 1].text)
            first -= initial
            dropped[first] = False
            if initial or _follows_title(doc, first):
                name[first], joined[first], spelling[first] = True, after, doc[first:after].text
            else:
                gap[first] = True
    for first, after in joined.items():
        dropped[first + 1 : after] = True
        spaced[first : after - 1] = blank[first:after] = False
    if MAY_HOLD_NOTE.search(text):
        for note in NOTE.finditer(text):
            first, after = np.searchsorted(offset, note.span()).tolist()
            if first < after and doc[after - 1].idx + len(doc[after - 1]) <= note.end():
                dropped[first:after] = True

    index = np.flatnonzero(~dropped)
    end = index + 1
    for first, after in joined.items():
        if not dropped[first]:
            end[np.searchsorted(index, first)] = after
    opens_paragraph = np.zeros(len(index) + 1, bool)
    opens_paragraph[0] = True
    paragraphs = paragraph_starts(text)
    if blank.any():
        opens_paragraph[np.searchsorted(offset[index], paragraphs)] = True
        spaced |= _unwrapped_spaces(orth, blank, spaced)
    spaced = np.logical_or.reduceat(spaced, index) if len(index) else spaced[:0]
    spaced[opens_paragraph[1:]] = True
    spaced[-1:] = False
    mended = {
        int(np.searchsorted(index, token)): word
        for token, word in spelling.items()
        if not dropped[token]
    }
    cased = {}
    for start, word in recased(text, paragraphs, dictionary) if dictionary is not None else ():
        [token] = _tokens_at(offset, [start])
        if not dropped[token] and doc[token].text == word.upper():
            cased[int(np.searchsorted(index, token))] = word
    return Tidy(index, end, spaced, opens_paragraph[:-1], gap[index], name[index], mended, cased)


_PARSED: WeakKeyDictionary[Doc, tuple[bytes, Tidy]] = WeakKeyDictionary()


def keep_words(doc: Doc, words: Tidy) -> None:
    """Note the `words` that `doc` was parsed as, which spares its first reader from tidying."""
    _PARSED[doc] = doc.to_array(ORTH).tobytes(), words


def parsed_words(doc: Doc) -> Tidy:
    """`tidy(doc)` for a parsed `doc`."""
    tokens, words = _PARSED.pop(doc, (None, None))
    return words if words and tokens == doc.to_array(ORTH).tobytes() else tidy(doc)


def _text(doc: Doc, table: NDArray[np.uint64]) -> str:
    """`doc.text` without making a `Token` for each word, from the columns ORTH and SPACY."""
    orths, spaces = table.T.tolist()
    name = spellings(doc.vocab.strings, orths)
    return "".join([name(orth) + " " * space for orth, space in zip(orths, spaces, strict=True)])


def _tokens_at(offset: NDArray[np.intp], characters: list[int]) -> list[int]:
    return sorted(set((np.searchsorted(offset, characters, "right") - 1).tolist()))


def _runs(flags: NDArray[np.bool_]) -> list[list[int]]:
    """The start and the end of each run of true `flags`."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist()


def _marked_broken(continues: NDArray[np.bool_]) -> dict[int, int]:
    runs = _runs(continues) if continues.any() else ()
    return {start - 1: end for start, end in runs if start}


def _underscore_runs(
    underscore: NDArray[np.bool_], spaced: NDArray[np.bool_]
) -> list[tuple[int, int]]:
    continues = np.append(False, underscore[:-1] & ~spaced[:-1]) & underscore
    return [(start - 1, end) for start, end in _runs(continues) if end - start >= len(GAP) - 1]


def _is_initial(text: str) -> bool:
    return len(text) == 1 and text.isupper() and text != "I"


def _follows_title(doc: Doc, token: int) -> bool:
    """ "Colonel ____" is a name, but "the Colonel ____ him" has a gap."""
    before = [word.text for word in doc[max(token - 4, 0) : token] if not word.is_space]
    article, title = ["", "", *before][-2:]
    bare = title.lower().removesuffix(".")
    if not title.istitle() or bare not in TITLES or bare in _TITLES_ALONE:
        return False
    return title.endswith(".") or article.lower() not in _DETERMINERS


def _unwrapped_spaces(
    orth: NDArray[np.uint64], blank: NDArray[np.bool_], spaced: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """The whitespace tokens that stand for a space: not the one that wraps "well-known"."""
    touches_next = ~spaced & ~blank & ~np.append(blank[1:], True)
    hyphen = (orth == _HYPHEN) | (orth == _DOUBLE_HYPHEN) | (orth == _DASH)
    after_hyphen = np.roll(hyphen & np.roll(touches_next, 1), 1)
    return blank & ~after_hyphen & ~np.roll(hyphen & touches_next, -1)
