"""Tell "disap-/peared", which the printer broke at a line's end, from "well-/known"."""

import re
from collections.abc import Container, Sequence
from functools import cached_property

from spacy.lang.en.stop_words import STOP_WORDS
from spacy.lookups import Lookups

from narrative_spacy.english.typography import plain

_BREAK = re.compile(r"([-\u00ad\u2010])(?<=[^\W\d_].)[ \t]*(?:\r\n?|\n)[ \t]*([^\W\d_]+)")
_LAST_WORD = re.compile(r"[^\W\d_]+$")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)?")
_LONGEST_WORD = 40


class Dictionary:
    """The inflected words that a rule-based lemmatizer's tables know."""

    def __init__(self, lookups: Lookups) -> None:
        self._lookups = lookups

    @cached_property
    def _forms(self) -> tuple[set[str], list[tuple[str, str]]]:
        words, endings = set(STOP_WORDS), [("", "")]
        for pos in ("noun", "verb", "adj", "adv"):
            for table in ("lemma_index", "lemma_exc"):
                words.update(self._lookups.get_table(table, {}).get(pos, ()))
            endings += self._lookups.get_table("lemma_rules", {}).get(pos, ())
        return words, endings

    def __contains__(self, word: object) -> bool:
        words, endings = self._forms
        return isinstance(word, str) and any(
            word.endswith(ending) and word.removesuffix(ending) + base in words
            for ending, base in endings
        )


def broken_words(text: str, dictionary: Container[str]) -> Sequence[tuple[int, int]]:
    """The offsets of each broken word. The text's own spelling elsewhere outranks `dictionary`."""
    breaks = list(_BREAK.finditer(text))
    used = set(_WORD.findall(text.lower())) if breaks else set()
    found = []
    for match in breaks:
        first = _LAST_WORD.search(text, max(match.start() - _LONGEST_WORD, 0), match.start())
        if first is None or (match[2][0].isupper() and not first[0].isupper()):
            continue
        left, right = plain(first[0]).lower(), plain(match[2]).lower()
        if match[1] == "\u00ad" or (
            f"{left}-{right}" not in used
            and (
                left + right in used
                or left + right in dictionary
                or not (left in dictionary or right in dictionary)
            )
        ):
            found.append((first.start(), match.end()))
    return found
