"""Find the words that a cast file's row for one passage is about."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate

from spacy.attrs import ORTH
from spacy.tokens import Doc

from narrative_spacy.coref.cast.cast_table import CastRow, spelling
from narrative_spacy.errors import NarrativeError
from narrative_spacy.parsing.tree import Tree

_BRACKETS = re.compile(r"\[([^\[\]]+)\]")
_ELLIPSIS = re.compile(r"\s*(?:\.\.\.|…)\s*")


class PassageFinder:
    """Compares passages by their `spelling`, and returns ranges of the words of `tree`."""

    def __init__(self, doc: Doc, tree: Tree) -> None:
        keys, strings = doc.to_array(ORTH).tolist(), doc.vocab.strings
        spellings = {key: spelling(strings[key]) for key in set(keys)}
        tokens = [spellings[key] for key in keys]
        self._tree, self._letters = tree, "".join(tokens)
        self._starts = [0, *accumulate(map(len, tokens))]
        """The number of letters before each token."""

    def occurrences(self, passage: str) -> list[range]:
        """The letters of each occurrence that starts and ends at the edge of a token."""
        return list(self._occurrences(spelling(passage), range(len(self._letters))))

    def _occurrences(self, letters: str, within: range) -> Iterator[range]:
        start = within.start - 1
        while letters and (start := self._letters.find(letters, start + 1, within.stop)) >= 0:
            end = start + len(letters)
            if all(self._starts[bisect_left(self._starts, at)] == at for at in (start, end)):
                yield range(start, end)

    def words(self, letters: range) -> range:
        """The words that hold these letters."""
        first, last = (bisect_right(self._starts, at) - 1 for at in (letters[0], letters[-1]))
        return range(bisect_right(self._tree.end, first), bisect_right(self._tree.index, last))

    def alias(self, row: CastRow, passage: range) -> range:
        """The words of the row's alias, in the occurrence of its passage at these letters."""
        if marked := bracketed(row.passage, row.alias):
            return self.words(passage[marked.start : marked.stop])
        found = list(self._occurrences(spelling(row.alias), passage))
        if len(found) != 1:
            advice = f"put the one that you mean in brackets, as [{row.alias}]"
            fault = f"has {row.alias!r} {len(found)} times; {advice}"
            raise passage_error(row, fault if found else f"lacks the word {row.alias!r}")
        return self.words(found[0])

    def end_after(self, passage: str, start: range) -> range | None:
        """The letters of the first occurrence of `passage` that follows the letters `start`."""
        rest = range(start.stop, len(self._letters))
        return next(self._occurrences(spelling(passage), rest), None)


def passage_kind(row: CastRow) -> str:
    """What a row corrects: "speaker", "narrator" or "mention". "[speaker]" is a mention."""
    alias = spelling(row.alias)
    is_part = alias in ("speaker", "narrator") and not bracketed(row.passage, row.alias)
    return alias if is_part else "mention"


def bracketed(passage: str, alias: str | None = None) -> range | None:
    """The letters of `passage` in its first brackets, or in the first that hold `alias`."""
    for match in _BRACKETS.finditer(passage):
        inside = spelling(match[1])
        if inside and (alias is None or inside == spelling(alias)):
            start = len(spelling(passage[: match.start()]))
            return range(start, start + len(inside))
    return None


def opening_and_closing(passage: str) -> tuple[str, str]:
    """The words before and after the ellipsis of "I was born ... and so I left", or all and ""."""
    opening, *others = _ELLIPSIS.split(passage.strip(". …"))
    return opening, others[-1] if others else ""


def passage_error(row: CastRow, fault: str) -> NarrativeError:
    return NarrativeError(f"the cast file's passage {row.passage!r} {fault}")
