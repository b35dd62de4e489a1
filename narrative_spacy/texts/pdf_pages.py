"""The lines of text on each page of a PDF file, with their places, as pdfminer finds them."""

import io
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from statistics import median_low
from typing import Any, NamedTuple

UNKNOWN_LETTER = "\ufffd"
"""Stands for a glyph whose font does not say which letter it is."""

_LARGE_TYPE = 1.15
"""Times the size of the running text."""
_PARAGRAPH_SPACING = 1.25
"""Times the usual distance between lines."""
_WIDEST_PITCH = 3
"""Times the size of the type. Double spacing stays below it."""
_LONGEST_STAMP = 400
"""In characters. With more sideways text than this, the page itself may be turned."""
_MOST_SKEW = 10
"""In degrees. The lines that OCR lays over a scan are not quite level."""


class PlacedLine(NamedTuple):
    """A line of text. Lengths are in points, from the page's bottom left corner."""

    text: str
    left: float
    bottom: float
    width: float
    size: float
    """The size of its type."""

    @property
    def level(self) -> int:
        """The height above the page's foot, which the lines of one row share."""
        return round(self.bottom)


class Page(NamedTuple):
    lines: list[PlacedLine]
    """In reading order."""
    height: float
    has_picture: bool


class BodyType(NamedTuple):
    """How the running text of a file is set. Lengths are in points."""

    size: float
    width: float
    """Of a full line."""
    pitch: float
    """The distance from one line to the next within a paragraph."""

    def is_large(self, line: PlacedLine) -> bool:
        """Whether `line` is in the larger type of a heading."""
        return line.size > _LARGE_TYPE * self.size

    def is_small(self, line: PlacedLine) -> bool:
        return line.size * _LARGE_TYPE < self.size

    def is_space(self, distance: float) -> bool:
        """Whether two lines at this distance are further apart than those of a paragraph."""
        return distance > _PARAGRAPH_SPACING * self.pitch


def body_type(pages: Iterable[Page]) -> BodyType:
    """Measure the running text of `pages`, which must hold at least one line."""
    lines = [line for page in pages for line in page.lines]
    size = median_low(line.size for line in lines for _ in line.text.split())
    width = sorted(line.width for line in lines)[len(lines) * 9 // 10]
    drops = [above.bottom - line.bottom for above, line in pairwise(lines)]
    pitch = median_low([drop for drop in drops if 0 < drop < _WIDEST_PITCH * size] or [size])
    return BodyType(size, width, pitch)


def read_pages(data: bytes) -> Iterator[Page]:
    """Yield each page with its level lines. Stamps and watermarks at an angle are left out."""
    from pdfminer.converter import PDFPageAggregator
    from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
    from pdfminer.pdfpage import PDFPage

    resources = PDFResourceManager()
    device = PDFPageAggregator(resources)
    device.handle_undefined_char = lambda font, cid: UNKNOWN_LETTER  # type: ignore[method-assign]
    interpreter = PDFPageInterpreter(resources, device)
    for page in PDFPage.get_pages(io.BytesIO(data)):
        interpreter.process_page(page)
        if turn := _turn_needed(_glyphs(device.get_result())):
            page.rotate = (page.rotate + turn) % 360
            interpreter.process_page(page)
        yield _laid_out(device.get_result())


def _glyphs(container: Iterable[Any]) -> list[Any]:
    from pdfminer.layout import LTChar

    return [item for item in _items(container) if isinstance(item, LTChar)]


def _items(container: Iterable[Any]) -> Iterator[Any]:
    """Yield the glyphs, images and drawn shapes of a page, with those inside its figures."""
    from pdfminer.layout import LTFigure

    for item in container:
        if isinstance(item, LTFigure):
            yield from _items(item)
        else:
            yield item


def _direction(glyph: Any) -> int | None:
    """Return 0, 90, 180 or 270 degrees anticlockwise, or None for a diagonal glyph."""
    angle = math.degrees(math.atan2(glyph.matrix[1], glyph.matrix[0]))
    nearest = 90 * round(angle / 90)
    return nearest % 360 if abs(angle - nearest) <= _MOST_SKEW else None


def _turn_needed(glyphs: list[Any]) -> int:
    """Return the clockwise turn, in degrees, that makes a page's main text level."""
    counts = Counter(map(_direction, glyphs))
    commonest = max((0, 90, 180, 270), key=counts.__getitem__)
    is_stamp = counts[0] and counts[commonest] <= _LONGEST_STAMP
    return 0 if is_stamp else commonest


def _laid_out(drawn: Any) -> Page:
    """Group the level glyphs of a page into lines."""
    from pdfminer.layout import LAParams, LTChar, LTPage, LTTextBox

    page = LTPage(drawn.pageid, drawn.bbox)
    page.extend(glyph for glyph in _glyphs(drawn) if _direction(glyph) == 0)
    # The margins keep a justified line, and a double-spaced column, in one piece.
    page.analyze(LAParams(char_margin=3.0, line_margin=1.6))
    lines = []
    for line in (line for box in page if isinstance(box, LTTextBox) for line in box):
        if text := " ".join(line.get_text().replace("\0", "").split()):
            size = median_low(glyph.size for glyph in line if isinstance(glyph, LTChar))
            lines.append(PlacedLine(text, line.x0, line.y0, line.width, size))
    has_picture = not all(isinstance(item, LTChar) for item in _items(drawn))
    return Page(lines, page.height, has_picture)
