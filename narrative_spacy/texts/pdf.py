"""The text of a PDF file. It holds only placed lines, so paragraphs are told by their layout.

The signs are indents, spacing and short last lines. A file is refused, as needing OCR, if it has
two pages with only a picture for each page of text, or if its fonts give no letter for over a fifth
of its characters.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from narrative_spacy.english.function_words import CONNECTIVES
from narrative_spacy.errors import NarrativeError
from narrative_spacy.texts.headings import HEADING_MARK, ends_sentence
from narrative_spacy.texts.pdf_margins import without_margins
from narrative_spacy.texts.pdf_pages import (
    UNKNOWN_LETTER,
    BodyType,
    Page,
    PlacedLine,
    body_type,
    read_pages,
)

_LAST_LINE_WIDTH = 0.85
"""A line that ends a sentence ends a paragraph if it is shorter than this share of a full line."""
_TITLE_WIDTH = 0.6
"""Any line ends a paragraph if it is shorter than this share of a full line."""
_MOST_UNKNOWN = 0.2
"""The share of the characters that may be glyphs without a known letter."""
_SCANNED_TO_TYPED = 2
"""A file is a scan if it has this many pages with only a picture for each page with text."""
_NO_HEADING = re.compile(r"\.[\"'”’]?$|(?:\. ?){4}")
"""A full stop at the end, or the leader dots of a table of contents."""


def pdf_text(data: bytes) -> str:
    """Return the text without running heads and page numbers. Large type marks a heading."""
    pages = list(read_pages(data))
    if any(page.lines for page in pages):
        pages = list(without_margins(pages, body_type(pages)))
    _check_is_text(pages)
    body = body_type(pages)
    lines = [line for page in pages for line in page.lines]
    paragraphs = [[lines[0]]]
    for above, line in pairwise(lines):
        if _opens_paragraph(above, line, body):
            paragraphs.append([])
        paragraphs[-1].append(line)
    return "\n\n".join(_paragraph_text(paragraph, body) for paragraph in paragraphs)


def _check_is_text(pages: Sequence[Page]) -> None:
    """Refuse a scan, and a file whose fonts do not say which letters they draw."""
    typed = sum(bool(page.lines) for page in pages)
    scanned = sum(page.has_picture and not page.lines for page in pages)
    if not typed:
        raise NarrativeError("the PDF holds no text; a scan needs OCR first")
    if scanned >= _SCANNED_TO_TYPED * typed:
        raise NarrativeError(
            f"{scanned} of the PDF's {len(pages)} pages hold no text; a scan needs OCR first"
        )
    text = "".join(line.text for page in pages for line in page.lines)
    if text.count(UNKNOWN_LETTER) > _MOST_UNKNOWN * len(text):
        raise NarrativeError(
            "the PDF's fonts do not say which letters they draw, so it needs OCR first"
        )


def _opens_paragraph(above: PlacedLine, line: PlacedLine, body: BodyType) -> bool:
    drop = above.bottom - line.bottom  # negative at the top of a page or column
    if body.is_large(above) and body.is_large(line):  # a heading may wrap
        return not 0 < drop < 2 * line.size
    if line.text[0].islower():
        return False
    if body.is_large(above) or body.is_large(line):
        return True
    if above.width < _TITLE_WIDTH * body.width:
        return not _breaks_off(above.text)
    indented = drop > 0 and line.left > above.left + line.size / 2
    set_off = indented or body.is_space(drop) or above.width < _LAST_LINE_WIDTH * body.width
    return set_off and ends_sentence(above.text)


def _breaks_off(text: str) -> bool:
    """Whether a line ends in a word that cannot end a title, as "in the winter of" does."""
    return text.rpartition(" ")[2] in CONNECTIVES


def _paragraph_text(lines: Sequence[PlacedLine], body: BodyType) -> str:
    text = "\n".join(line.text for line in lines)
    is_heading = all(map(body.is_large, lines)) and not _NO_HEADING.search(text)
    return text + HEADING_MARK if is_heading else text
