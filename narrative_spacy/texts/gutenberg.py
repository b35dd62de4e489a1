"""Project Gutenberg books without their headers and licences."""

import re
from collections.abc import Iterator

_FLAGS = re.IGNORECASE | re.MULTILINE
_MARKER = re.compile(
    # A long title wraps, so the closing stars can stand a line or two further down.
    r"^[ \t\ufeff]{0,20}\*{3} ?START OF (?:THE|THIS) PROJECT GUTENBERG(?:[^*]{0,300}\*{3})?.*$"
    r"|^[ \t]{0,20}\*END[* ]THE SMALL PRINT.*$"
    r"|(?P<footer>^[ \t*]{0,20}END OF (?:THE |THIS )?PROJECT GUTENBERG)",
    _FLAGS,
)
_HEADER_START = re.compile(
    r"^[ \t*\ufeff]{0,20}"
    r"(?:(?:The )?Project Gutenberg(?:'s| E-?(?:book|text))|START\W+THE SMALL PRINT)",
    _FLAGS,
)
_CREDITS = re.compile(
    r"\s*(?:Produced by|(?:This )?E-?(?:text|book) (?:was )?(?:prepared|produced) by)"
    r".*(?:\n.*\S.*){0,5}\n\s*\n",
    re.IGNORECASE,
)


def book_spans(text: str) -> list[tuple[int, int]]:
    """Return where each book of a file starts and ends. A text without headers is one book."""
    return [(start, end) for start, end in _spans(text) if text[start:end].strip()]


def _spans(text: str) -> Iterator[tuple[int, int]]:
    start: int | None = 0  # None within a licence
    for marker in _MARKER.finditer(text):
        if marker["footer"]:
            if start is not None:
                yield start, marker.start()
            start = None
            continue
        if start:  # the book before has no footer, so it runs up to this one's header
            header = _HEADER_START.search(text, start, marker.start())
            yield start, (header or marker).start()
        start = (_CREDITS.match(text, marker.end()) or marker).end()
    if start is not None:
        yield start, len(text)


def strip_gutenberg(text: str) -> tuple[int, str]:
    """Return where the first book starts, and the text from there to the end of the last.

    What stands between two books becomes white space of the same length, to keep the offsets.
    """
    spans = book_spans(text) or [(0, 0)]
    pieces, at = [], spans[0][0]
    for start, end in spans:
        pieces += ["\n\n"[: start - at].ljust(start - at), text[start:end]]
        at = end
    return spans[0][0], "".join(pieces)
