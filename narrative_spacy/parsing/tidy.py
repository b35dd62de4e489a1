"""Which of a text's tokens are words, whatever its layout."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import IS_SPACE, ORTH, SPACY
from spacy.strings import get_string_id
from spacy.tokens import Doc

GAP = "___"
_UNDERSCORE = np.uint64(get_string_id("_"))
_INVISIBLE = np.array([get_string_id(mark) for mark in "\ufeff\u200b"], np.uint64)
_HYPHENS = np.array([get_string_id(mark) for mark in ("-", "--", "—")], np.uint64)
_BLANK_LINE = re.compile(r"\n[^\n]*\n|\r[^\n\r]*\r|[\f\u2029]")


@dataclass(frozen=True)
class Tidy:
    """The tokens of a `Doc` less its whitespace and the underscores of _italics_.

    A run of three or more underscores is a gap, kept as its first token. Every array has one entry
    for each kept token.
    """

    index: NDArray[np.intp]
    """The token's place in the `Doc`."""
    spaced: NDArray[np.bool_]
    """Whether a space would follow it if the text were not wrapped."""
    opens_paragraph: NDArray[np.bool_]
    is_gap: NDArray[np.bool_]


def tidy(doc: Doc) -> Tidy:
    orth, is_space, space_after = doc.to_array([ORTH, IS_SPACE, SPACY]).reshape(-1, 3).T
    blank, spaced = is_space.astype(bool), space_after.astype(bool)
    underscore = orth == _UNDERSCORE
    dropped = blank | underscore | (orth[:, None] == _INVISIBLE).any(axis=1)
    gap = np.zeros(len(doc), bool)
    if underscore.any():
        continued = np.append(False, underscore[:-1] & ~spaced[:-1]) & underscore
        gap[:-2] = underscore[:-2] & ~continued[:-2] & continued[1:-1] & continued[2:]
    index = np.flatnonzero(gap | ~dropped)
    opens_paragraph = np.zeros(len(index) + 1, bool)
    opens_paragraph[0] = True
    if blank.any():
        kinds = np.unique(orth[blank]).tolist()
        breaks = [kind for kind in kinds if _BLANK_LINE.search(doc.vocab.strings[kind])]
        is_break = np.isin(orth, np.array(breaks, np.uint64))
        opens_paragraph[np.searchsorted(index, np.flatnonzero(is_break))] = True
        # "well-\nknown" was "well-known" before it was wrapped.
        joined = ~spaced & ~blank & ~np.append(blank[1:], True)  # to the next token
        hyphen = np.isin(orth, _HYPHENS)
        after_hyphen = np.roll(hyphen & np.roll(joined, 1), 1)
        spaced |= blank & ~after_hyphen & ~np.roll(hyphen & joined, -1)
    spaced = np.logical_or.reduceat(spaced, index) if len(index) else spaced[:0]
    spaced[opens_paragraph[1:]] = True
    spaced[-1:] = False
    return Tidy(index, spaced, opens_paragraph[:-1], gap[index])
