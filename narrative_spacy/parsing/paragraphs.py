"""Tell the line ends that close a paragraph from those that only wrap it."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

_LINE = re.compile(r"\S(?:[^\n\r\f\v\u2028\u2029]*\S)?")
_LINE_END = re.compile(r"[\n\r\f\v\u2028\u2029]")
_BLANK_LINE = re.compile(r"\n[^\n]*\n|\r[^\n\r]*\r|[\f\u2029]")
_SENTENCE_END = re.compile(
    r"(?:(?<!\b[A-Z])(?<!\b[MD][rs])(?<!\bMrs)(?<!\bSt)\.|(?<=[a-z] I)\.|[!?…:]|[-—][\"'”’])"
    r"[\"'”’)\]_*]*(?:\[\w+\])?$"
)
_LONG_LOWER_CASE_WORD = re.compile(r"(?<![\w'’-])[a-z]{5}|\b[a-z]+$")
_QUOTATION_MARKS = "\"'“”‘’"

_WRAPPED_SHARE = 1 / 3
"""In wrapped text about seven line ends in eight fall inside a sentence."""
_USUAL_WIDTHS = range(40, 101)
_LONGEST_SENTENCE = 200
"""After a longer line, an open quotation is a slip and not a text with a sentence a line."""
_SHORT = 0.75
"""A line was ended on purpose if it and the next word fill less than this share of the width."""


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
    def needed(self) -> int:
        """The width at which the next word would have stayed on the line."""
        return len(self.line) + 1 + len(self.following.partition(" ")[0])


def paragraph_starts(text: str) -> list[int]:
    """The offset of each paragraph but the first.

    A blank line always ends a paragraph, and so does a heading. Text that is not wrapped has a
    paragraph a line. Wrapped text without blank lines shows them by an indent or a short line.
    """
    if not _LINE_END.search(text):
        return []
    lines = list(_LINE.finditer(text))
    spaced, breaks = [], []
    for line, following in pairwise(lines):
        start, space = following.start(), text[line.end() : following.start()]
        if len(space) == 1 and space not in "\f\u2029":
            indent = 0
        elif _BLANK_LINE.search(space):
            spaced.append(start)
            continue
        else:
            indent = len(_LINE_END.split(space)[-1].expandtabs())
        own, next_line = line[0], following[0]
        ends = not (own[-1].isalpha() or next_line[0].islower()) and _SENTENCE_END.search(own[-12:])
        breaks.append(_Break(line.start(), start, own, next_line, indent, bool(ends)))
    if not breaks:
        return spaced

    width = max(max(len(end.line), len(end.following)) for end in breaks)
    headings = _headings(breaks, {lines[0].start(), *spaced}, width)
    breaks = [end for end in breaks if end.following_start not in headings]
    wrapped = _is_wrapped(breaks, width, bool(spaced))
    meant = _wrapped_ends(breaks, len(spaced)) if wrapped else _unwrapped_ends(breaks)
    return sorted({*spaced, *headings, *meant})


def _headings(breaks: list[_Break], starts: set[int], width: int) -> set[int]:
    """The offsets of the lines that follow a heading, which itself opens a paragraph."""
    found: set[int] = set()
    for end in breaks:
        if (end.start in starts or end.start in found) and _is_heading(end, width):
            found.add(end.following_start)
    return found


def _is_heading(end: _Break, width: int) -> bool:
    line = end.line
    if end.following[0].islower() or line[-1] in ",;-—" or line[0] in _QUOTATION_MARKS:
        return False
    short = end.needed < _SHORT * width
    if line.isupper():
        return (short or " " in line) and not end.following.isupper()
    if end.ends_sentence:
        return False
    if not _LONG_LOWER_CASE_WORD.search(line) and ". " not in line:  # "The Fox and the Grapes"
        return short or line.count(" ") > 3
    return end.needed < _SHORT * len(end.following)


def _is_wrapped(breaks: list[_Break], width: int, has_blank_lines: bool) -> bool:
    inside = [end for end in breaks if not end.ends_sentence]
    if inside:
        # Verse and lists also end lines inside a sentence, but far short of the longest line.
        full = sum(end.needed > width / 2 or end.following[0].islower() for end in inside)
        if full >= _WRAPPED_SHARE * len(breaks):
            return True
    # A short text can wrap at the ends of its sentences by chance.
    dialogue = any(end.following[0] in _QUOTATION_MARKS for end in breaks) and not has_blank_lines
    plausible = width in _USUAL_WIDTHS and (len(breaks) > 2 or not dialogue)
    return plausible and all(end.needed > width for end in breaks)


def _unwrapped_ends(breaks: list[_Break]) -> list[int]:
    """Every line is a paragraph, unless its sentence or its quotation goes on in the next."""
    found = []
    quoted, last = False, -1
    for end in breaks:
        marks = sum(map(end.line.count, '"“”'))
        quoted = (quoted and end.start == last) != bool(marks % 2)
        last = end.following_start
        reopens = end.following[0] in _QUOTATION_MARKS
        if quoted and not reopens and len(end.line) < _LONGEST_SENTENCE:
            continue
        if not end.following[0].islower() and end.line[-1] not in ",;":
            found.append(last)
            quoted = False
    return found


def _wrapped_ends(breaks: list[_Break], blank_lines: int) -> list[int]:
    inside = [end for end in breaks if not end.ends_sentence] or breaks
    if not inside:
        return []
    [(margin, _)] = Counter(end.indent for end in inside).most_common(1)
    width = sorted(len(end.line) for end in inside)[len(inside) * 9 // 10]
    found = [
        end.following_start
        for end in breaks
        if end.ends_sentence and (end.indent > margin or end.needed < _SHORT * width)
    ]
    # Where blank lines do the work, the few short or indented lines are verse.
    return found if len(found) >= blank_lines else []
