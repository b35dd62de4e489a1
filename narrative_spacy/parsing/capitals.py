"""Spell headlines in ordinary case, since a parser takes most words in capitals for nouns."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

_WORD = re.compile(r"[^\W\d_]+")
_FEWEST_WORDS = 4
"""A shorter line in capitals is a title or a signature."""


def recased(
    text: str, paragraphs: Sequence[int], dictionary: Container[str]
) -> Iterator[tuple[int, str]]:
    """The offset and the usual spelling of each word of the paragraphs that are all in capitals.

    `paragraphs` are the offsets of all but the first. The rest of the text shows how a word is
    spelt; failing that, the words of `dictionary` are in lower case and the others are names.
    """
    extents = list(pairwise([0, *paragraphs, len(text)]))
    capitals = {(start, end) for start, end in extents if text[start:end].isupper()}
    lines = [list(_WORD.finditer(text, *extent)) for extent in sorted(capitals)]
    lines = [line for line in lines if sum(len(word[0]) > 1 for word in line) >= _FEWEST_WORDS]
    if not lines:
        return
    used = {word for span in extents if span not in capitals for word in _WORD.findall(text, *span)}
    for line in lines:
        for word in line:
            yield word.start(), _usual_spelling(word[0], used, dictionary, is_first=word is line[0])


def _usual_spelling(
    word: str, used: Container[str], dictionary: Container[str], *, is_first: bool
) -> str:
    lower, title = word.lower(), word.title()
    default = lower if lower in dictionary else title
    spelling = next((form for form in (lower, title, word) if form in used), default)
    return title if lower == "i" or (is_first and spelling == lower) else spelling
