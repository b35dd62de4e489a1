"""A Project Gutenberg book without its header and licence."""

import re

_FLAGS = re.IGNORECASE | re.MULTILINE
_HEADER_END = re.compile(
    # A long title wraps, so the closing stars can stand a line or two further down.
    r"^[ \t]*\*{3} ?START OF (?:THE|THIS) PROJECT GUTENBERG(?:[^*]{0,300}\*{3})?.*$"
    r"|^[ \t]*\*END[* ]THE SMALL PRINT.*$",
    _FLAGS,
)
_FOOTER_START = re.compile(r"^[ \t*]{0,20}END OF (?:THE |THIS )?PROJECT GUTENBERG", _FLAGS)
_CREDITS = re.compile(
    r"\s*(?:Produced by|(?:This )?E-?(?:text|book) (?:was )?(?:prepared|produced) by)"
    r".*(?:\n.*\S.*){0,5}\n\s*\n",
    re.IGNORECASE,
)


def book_span(text: str) -> tuple[int, int]:
    """Where the book itself starts and ends. For any other text, that is the whole of it."""
    footer = _FOOTER_START.search(text)
    start, end = 0, footer.start() if footer else len(text)
    for header in _HEADER_END.finditer(text, 0, end):
        start = (_CREDITS.match(text, header.end(), end) or header).end()
    return start, end


def strip_gutenberg(text: str) -> str:
    """`text` without Project Gutenberg's header, credits and licence, where it has them."""
    start, end = book_span(text)
    return text[start:end]
