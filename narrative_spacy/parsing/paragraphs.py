"""Find where paragraphs start, by telling the line ends that close one from those that wrap it."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from narrative_spacy.english.orthography import ABBREVIATED_TITLES
from narrative_spacy.english.quotation import FOREIGN_MARKS, QUOTATION_MARKS

_LINE = re.compile(r"\S(?:[^\n\r\f\v\u2028\u2029]*\S)?")
_LINE_END = re.compile(r"[\n\r\f\v\u2028\u2029]")
_BLANK_LINE = re.compile(r"\n[^\n]*\n|\r[^\n\r]*\r|[\f\u2029]")
_DOUBLE_MARKS = '"“”' + "".join(mark for mark, straight in FOREIGN_MARKS.items() if straight == '"')
_NOT_AFTER_TITLE = "".join(rf"(?<!\b{title})" for title in ABBREVIATED_TITLES)
_SENTENCE_END = re.compile(
    rf"(?:(?<!\b[A-Z]){_NOT_AFTER_TITLE}\.|(?<=[a-z] I)\.|[!?…:]|[-—][{QUOTATION_MARKS}])"
    rf"[{QUOTATION_MARKS})\]_*]*(?:\[\w+\])?$"
)
_SENTENCE_END_LENGTH = 12
"""The last characters of a line in which `_SENTENCE_END` is looked for."""
_LIST_MARK = re.compile(r"(?:[-*•]|\(?(?:[a-z]|[ivx]{2,4}|\d\d?)\)|\d\d?\.)\s")
_NOT_TITLE_CASE = re.compile(r"(?<![\w'’-])[a-z]{5}|\b[a-z]+$")
"""A long word in lower case, or any such word at the end of the line."""
_LONG_TITLE_WORDS = 5
"""A line in title case with this many words is a heading, even if it fills the width."""

_WRAPPED_SHARE = 1 / 3
"""In wrapped text about seven line ends in eight fall inside a sentence."""
_USUAL_WIDTHS = range(40, 101)
_LONGEST_SENTENCE = 200
"""A quotation that is open at the end of a longer line is taken to lack its closing mark."""
_SHORT = 0.75
"""A line was ended on purpose if it and the next word fill less than this share of the width."""
_WIDTH_PERCENTILE = 90
"""Wrapped text is as wide as this percentile of its lines, so that a few long ones do not count."""


class _Break(NamedTuple):
    """A line end with no blank line after it."""

    start: int
    """The offset of `line`."""
    following_start: int
    line: str
    following: str
    indent: int
    """Of the following line."""
    ends_sentence: bool

    @property
    def needed_width(self) -> int:
        """The width at which the next word would have stayed on the line."""
        return len(self.line) + 1 + len(self.following.partition(" ")[0])


def paragraph_starts(text: str) -> list[int]:
    """The offset of each paragraph but the first.

    A blank line always ends a paragraph, and so does a heading. Each item of a list starts one.
    Text that is not wrapped has a paragraph a line. Wrapped text without blank lines shows them by
    an indent or a short line.
    """
    if not _LINE_END.search(text):
        return []
    lines = list(_LINE.finditer(text))
    after_blank_lines, breaks = _line_ends(text, lines)
    if not breaks:
        return after_blank_lines
    width = max(max(len(end.line), len(end.following)) for end in breaks)
    marked = _headings(breaks, {lines[0].start(), *after_blank_lines}, width) | _list_items(breaks)
    breaks = [end for end in breaks if end.following_start not in marked]
    if _is_wrapped(breaks, width, bool(after_blank_lines)):
        others = _starts_in_wrapped_text(breaks, len(after_blank_lines))
    else:
        others = _starts_in_unwrapped_text(breaks)
    return sorted({*after_blank_lines, *marked, *others})


def _line_ends(text: str, lines: list[re.Match[str]]) -> tuple[list[int], list[_Break]]:
    """The offsets of the lines that follow a blank line, and all the other line ends."""
    after_blank_lines, breaks = [], []
    for line, following in pairwise(lines):
        start, space = following.start(), text[line.end() : following.start()]
        if _BLANK_LINE.search(space):
            after_blank_lines.append(start)
            continue
        indent = len(_LINE_END.split(space)[-1].expandtabs()) if len(space) > 1 else 0
        ends_sentence = _ends_sentence(line[0], following[0])
        breaks.append(_Break(line.start(), start, line[0], following[0], indent, ends_sentence))
    return after_blank_lines, breaks


def _ends_sentence(line: str, following: str) -> bool:
    if line[-1].isalpha() or following[0].islower():
        return False
    return bool(_SENTENCE_END.search(line[-_SENTENCE_END_LENGTH:]))


def _headings(breaks: list[_Break], starts: set[int], width: int) -> set[int]:
    """The offsets of the lines that follow a heading. A heading is at one of the `starts`, or after
    another heading.
    """
    found: set[int] = set()
    for end in breaks:
        if (end.start in starts or end.start in found) and _is_heading(end, width):
            found.add(end.following_start)
    return found


def _list_items(breaks: list[_Break]) -> set[int]:
    """The offsets of the lines that start with a list's mark, after a colon or another item."""
    return {
        end.following_start
        for end in breaks
        if _LIST_MARK.match(end.following) and (end.line[-1] in ":;" or _LIST_MARK.match(end.line))
    }


def _is_heading(end: _Break, width: int) -> bool:
    """Whether the line is in capitals, in title case, or short and without a final mark."""
    line = end.line
    if end.following[0].islower() or line[-1] in ",;-—" or line[0] in QUOTATION_MARKS:
        return False
    short = end.needed_width < _SHORT * width
    if line.isupper():
        return (short or " " in line) and not end.following.isupper()
    if end.ends_sentence:
        return False
    if not _NOT_TITLE_CASE.search(line) and ". " not in line:  # "The Fox and the Grapes"
        return short or line.count(" ") + 1 >= _LONG_TITLE_WORDS
    return end.needed_width < _SHORT * len(end.following)


def _is_wrapped(breaks: list[_Break], width: int, has_blank_lines: bool) -> bool:
    """Whether lines end because they reach the `width`, and not because a paragraph does."""
    inside = [end for end in breaks if not end.ends_sentence]
    if inside:
        # Verse and lists also end lines inside a sentence, but far short of the longest line.
        full = sum(end.needed_width > width / 2 or end.following[0].islower() for end in inside)
        if full >= _WRAPPED_SHARE * len(breaks):
            return True
    # A short text can wrap at the ends of its sentences by chance.
    dialogue = any(end.following[0] in QUOTATION_MARKS for end in breaks) and not has_blank_lines
    plausible = width in _USUAL_WIDTHS and (len(breaks) > 2 or not dialogue)
    return plausible and all(end.needed_width > width for end in breaks)


def _starts_in_unwrapped_text(breaks: list[_Break]) -> list[int]:
    """The offsets of the lines that do not continue the previous line's sentence or quotation."""
    found = []
    quoted, last = False, -1
    for end in breaks:
        marks = sum(map(end.line.count, _DOUBLE_MARKS))
        quoted = (quoted and end.start == last) != bool(marks % 2)
        last = end.following_start
        reopens = end.following[0] in QUOTATION_MARKS
        if quoted and not reopens and len(end.line) < _LONGEST_SENTENCE:
            continue
        if not end.following[0].islower() and end.line[-1] not in ",;":
            found.append(last)
            quoted = False
    return found


def _starts_in_wrapped_text(breaks: list[_Break], blank_lines: int) -> list[int]:
    """The offsets of the lines that start a sentence and are indented or follow a short line."""
    inside = [end for end in breaks if not end.ends_sentence] or breaks
    if not inside:
        return []
    [(margin, _)] = Counter(end.indent for end in inside).most_common(1)
    width = sorted(len(end.line) for end in inside)[len(inside) * _WIDTH_PERCENTILE // 100]
    found = [
        end.following_start
        for end in breaks
        if end.ends_sentence and (end.indent > margin or end.needed_width < _SHORT * width)
    ]
    # Where most paragraphs end in a blank line, the few short or indented lines are verse.
    return found if len(found) >= blank_lines else []
