"""Find words that a hyphen cuts into tokens: "disap-peared" at a line's end, and "co-founded"."""

import re
from collections.abc import Container, Iterator, Sequence

from narrative_spacy.english.typography import plain
from narrative_spacy.english.verbs import HYPHENATED_PREFIXES
from narrative_spacy.parsing.dictionary import Dictionary

_BREAK = re.compile(r"([-\u00ad\u2010])(?<=[^\W\d_].)[ \t]*(?:\r\n?|\n)[ \t]*([^\W\d_]+)")
_HYPHEN = re.compile(r"[-\u2010\u2011](?<=[A-Za-z].)(?:[ \t]*\r?\n[ \t]*)?([a-z]+|[A-Z]+)(?![\w-])")
_FIRST_PART = re.compile(r"(?<![\w-])[A-Za-z]+$")
_LAST_WORD = re.compile(r"[^\W\d_]+$")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)?")
_LONGEST_WORD = 40
_SOFT_HYPHEN = "\u00ad"


def broken_words(text: str, dictionary: Container[str]) -> Sequence[tuple[int, int]]:
    """The start and the end of each broken word in `text`."""
    breaks = list(_BREAK.finditer(text))
    used = set(_WORD.findall(text.lower())) if breaks else set()
    found = []
    for match in breaks:
        first = _LAST_WORD.search(text, max(match.start() - _LONGEST_WORD, 0), match.start())
        if first is None or (match[2][0].isupper() and not first[0].isupper()):
            continue  # the hyphen before a new capital is part of the spelling
        left, right = plain(first[0]).lower(), plain(match[2]).lower()
        if match[1] == _SOFT_HYPHEN or _is_one_word(left, right, used, dictionary):
            found.append((first.start(), match.end()))
    return found


def _is_one_word(left: str, right: str, used: set[str], dictionary: Container[str]) -> bool:
    """Whether the halves join without a hyphen. The spellings `used` in the text decide first."""
    if f"{left}-{right}" in used:
        return False
    if left + right in used or left + right in dictionary:
        return True
    return left not in dictionary and right not in dictionary


def hyphenated_verbs(text: str, dictionary: Dictionary) -> Iterator[tuple[int, int]]:
    """The start and the end of each word such as "co-founded" or "double-checks"."""
    for match in _HYPHEN.finditer(text):
        if lemma := dictionary.verb_lemma(match[1].lower()):
            first = _FIRST_PART.search(text, max(match.start() - _LONGEST_WORD, 0), match.start())
            if first is None:
                continue
            prefix = first[0].lower()
            if prefix in HYPHENATED_PREFIXES or f"{prefix}-{lemma}" in dictionary.verbs:
                yield first.start(), match.end()
