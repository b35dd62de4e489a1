"""Find words that are broken at a line's end, such as "disap-peared" but not "well-known"."""

import re
from collections.abc import Container, Sequence
from functools import cached_property

from spacy.lang.en.stop_words import STOP_WORDS
from spacy.language import Language
from spacy.lookups import Lookups

from narrative_spacy.english.typography import plain

_BREAK = re.compile(r"([-\u00ad\u2010])(?<=[^\W\d_].)[ \t]*(?:\r\n?|\n)[ \t]*([^\W\d_]+)")
_LAST_WORD = re.compile(r"[^\W\d_]+$")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)?")
_LONGEST_WORD = 40
_SOFT_HYPHEN = "\u00ad"


class Dictionary:
    """The stop words, and the words in the tables of a pipeline's lemmatizer with their endings."""

    def __init__(self, pipeline: Language) -> None:
        lemmatizer = dict(pipeline.pipeline).get("lemmatizer")
        self._lookups = getattr(lemmatizer, "lookups", Lookups())

    @cached_property
    def _forms(self) -> tuple[set[str], list[tuple[str, str]]]:
        """The known words, and each inflected ending with the ending of its base form."""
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
