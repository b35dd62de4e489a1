"""Removing the running heads, footers and page numbers of a PDF file. A doubtful line is kept."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from narrative_spacy.texts.headings import division_named, is_sentence
from narrative_spacy.texts.pdf_pages import BodyType, Page, PlacedLine

_OUTER_SHARE = 0.25
"""The share of a page's height, at its top and at its foot, where these lines are looked for."""
_INCH = 72
_MOST_ROWS = 2
"""Of a running head or a footer."""
_ENOUGH_PAGES = 5
"""A line recurs if it is on a third of the pages, and on two at least, or on this many."""

_PAGE_NUMBER = re.compile(r"\W*(?:(?i:page )?\d{1,5}(?: ?(?:of|/) ?\d+)?|[ivx]{1,6})\W*")
_YEAR = re.compile(r"\d{4}")
_NUMBER = re.compile(r"(?<!\d)\d{1,5}(?!\d)")


def without_margins(pages: Sequence[Page], body: BodyType) -> Iterator[Page]:
    """Yield each page without its running head, its footer and its number."""
    often = min(max(2, len(pages) // 3), _ENOUGH_PAGES)
    divisions: dict[str, str] = {}  # the number of the current chapter, part and so on
    for page, counts in zip(pages, _recurrences(pages), strict=True):
        outer = _lines_apart(page, body) | _tight_margins(page, body, counts)
        recurring = {line for line, count in counts.items() if count >= often}
        dropped = _page_numbers(page, outer, recurring)
        numbered_rows = {line.level for line in dropped}
        begun = {*divisions.items(), *_divisions(set(page.lines) - outer)}
        for line in outer:
            # "Chapter 3" is a heading where it first stands, and a running head after that.
            division = division_named(line.text)
            repeats = division in begun if division else line in recurring
            if repeats or line.level in numbered_rows:
                dropped.add(line)
        kept = [line for line in page.lines if line not in dropped or body.is_large(line)]
        divisions.update(_divisions(kept))
        yield page._replace(lines=kept)


def _page_numbers(
    page: Page, outer: set[PlacedLine], recurring: set[PlacedLine]
) -> set[PlacedLine]:
    """Return the bare numbers that recur on other pages, or stand apart at the foot of this one."""
    at_foot = {line for line in outer if line.bottom < _OUTER_SHARE * page.height}
    at_foot = {line for line in at_foot if not _YEAR.search(line.text)}
    return {line for line in recurring | at_foot if _PAGE_NUMBER.fullmatch(line.text)}


def _recurrences(pages: Sequence[Page]) -> list[dict[PlacedLine, int]]:
    """Return, for each page's lines near its top or foot, the number of pages that have them."""
    keys = [
        {line: _keys(line, number) for line in page.lines if _may_be_margin(line, page)}
        for number, page in enumerate(pages)
    ]
    counts = Counter(key for page in keys for key in set().union(*page.values()))
    return [{line: max(counts[key] for key in own) for line, own in page.items()} for page in keys]


def _keys(line: PlacedLine, page_number: int) -> set[tuple[int, str | int]]:
    """Return what a line must share with one on another page to count as the same.

    That is its height, with either its text or a number that rises in step with the pages. A bare
    number can only rise, and a sentence can only repeat.
    """
    steps = [int(number) - page_number for number in _NUMBER.findall(line.text)]
    if steps and _PAGE_NUMBER.fullmatch(line.text):
        return {(line.level, step) for step in steps}
    if is_sentence(line.text):
        return {(line.level, line.text)}
    return {(line.level, line.text), *((line.level, step) for step in steps)}


def _may_be_margin(line: PlacedLine, page: Page) -> bool:
    """Whether a line is near the top or the foot. A sentence must lie within an inch of it."""
    from_edge = min(line.bottom, page.height - line.bottom)
    return from_edge < (_INCH if is_sentence(line.text) else _OUTER_SHARE * page.height)


def _lines_apart(page: Page, body: BodyType) -> set[PlacedLine]:
    """Return the rows at the top and at the foot that a space parts from the rest of the page."""
    levels = sorted({line.level for line in page.lines})
    if len(levels) == 1:  # such as a stamp on a scan, or the number of an empty page
        return {line for line in page.lines if page.has_picture or not is_sentence(line.text)}
    outer = {*_before_space(levels, body), *_before_space(levels[::-1], body)}
    return {line for line in page.lines if line.level in outer and _may_be_margin(line, page)}


def _tight_margins(page: Page, body: BodyType, counts: dict[PlacedLine, int]) -> set[PlacedLine]:
    """Return the lines of the top and bottom rows that are on many pages, or small and on two."""
    levels = [line.level for line in page.lines]
    return {
        line
        for line, count in counts.items()
        if line.level in (min(levels), max(levels))
        and count >= (2 if body.is_small(line) else _ENOUGH_PAGES)
    }


def _before_space(levels: list[int], body: BodyType) -> list[int]:
    """Return the first rows of `levels` if a space follows them, and otherwise none."""
    for count, (level, following) in enumerate(pairwise(levels[: _MOST_ROWS + 1]), 1):
        if body.is_space(abs(level - following)):
            return levels[:count]
    return []


def _divisions(lines: Iterable[PlacedLine]) -> Iterator[tuple[str, str]]:
    return filter(None, (division_named(line.text) for line in lines))
