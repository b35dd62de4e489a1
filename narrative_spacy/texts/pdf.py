"""The words of a PDF file. It holds only placed lines, so paragraphs are told by their layout."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from narrative_spacy.errors import NarrativeError
from narrative_spacy.texts.headings import ends_sentence

LAST_LINE_WIDTH = 0.85
"""The share of a full line that ends a paragraph, if it ends a sentence."""
TITLE_WIDTH = 0.6
"""The share of a full line that ends a paragraph in any case."""
PARAGRAPH_SPACING = 1.25
"""Times the usual distance between lines."""

_DIGITS = re.compile(r"\d+")
_PAGE_NUMBER = re.compile(r"\W*(?:page )?\d+(?: ?(?:of|/) ?\d+)?\W*", re.IGNORECASE)


class _PlacedLine(NamedTuple):
    text: str
    left: float
    bottom: float
    width: float
    height: float


def pdf_text(data: bytes) -> str:
    lines = list(_without_running_heads([page for page in _pages(data) if page]))
    if not lines:
        raise NarrativeError("the PDF holds no text; a scan needs OCR first")
    full = sorted(line.width for line in lines)[len(lines) * 9 // 10]
    drops = [a.bottom - b.bottom for a, b in pairwise(lines) if a.bottom > b.bottom]
    pitch = median_low(drops or [0])
    pieces = [lines[0].text]
    for above, line in pairwise(lines):
        pieces += ["\n\n" if _opens_paragraph(above, line, full, pitch) else "\n", line.text]
    return "".join(pieces)


def _pages(data: bytes) -> Iterator[list[_PlacedLine]]:
    from pdfminer.high_level import extract_pages
    from pdfminer.layout import LAParams, LTFigure, LTTextBox

    def lines(container: object) -> Iterator[_PlacedLine]:
        for part in container:  # type: ignore[attr-defined]
            if isinstance(part, LTFigure):
                yield from lines(part)
            elif isinstance(part, LTTextBox):
                for line in part:
                    if text := " ".join(line.get_text().replace("\0", "").split()):
                        yield _PlacedLine(text, line.x0, line.y0, line.width, line.height)

    # The margins keep a justified line, and a double-spaced column, in one piece.
    layout = LAParams(char_margin=3.0, line_margin=1.6, all_texts=True)
    for page in extract_pages(io.BytesIO(data), laparams=layout):
        yield list(lines(page))


def _without_running_heads(pages: list[list[_PlacedLine]]) -> Iterator[_PlacedLine]:
    """A page's top or bottom line goes if it is a number, or recurs there on many pages."""

    def key(line: _PlacedLine) -> tuple[str, int]:
        return _DIGITS.sub("0", line.text), round(line.bottom)

    def edges(page: list[_PlacedLine]) -> set[_PlacedLine]:
        levels = [round(line.bottom) for line in page]
        outermost = min(levels), max(levels)
        return {line for line in page if round(line.bottom) in outermost}

    counts = Counter(key(line) for page in pages for line in edges(page))
    often = min(max(2, len(pages) // 3), 5)
    for page in pages:
        heads = {
            e for e in edges(page) if counts[key(e)] >= often or _PAGE_NUMBER.fullmatch(e.text)
        }
        yield from (line for line in page if line not in heads)


def _opens_paragraph(above: _PlacedLine, line: _PlacedLine, full: float, pitch: float) -> bool:
    if line.text[0].islower():
        return False
    drop = above.bottom - line.bottom  # negative at the top of a page or column
    if above.width < TITLE_WIDTH * full:
        return True
    indented = drop > 0 and line.left > above.left + line.height / 2
    set_off = indented or drop > PARAGRAPH_SPACING * pitch or above.width < LAST_LINE_WIDTH * full
    return set_off and ends_sentence(above.text)
