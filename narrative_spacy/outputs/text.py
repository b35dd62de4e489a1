"""Wording and layout for plain text."""

from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    """Return the number with its noun, such as "1 event" or "1,200 events"."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def printable(text: str) -> str:
    """Return `text` on one line, without the control characters that a terminal would obey."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text)


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """Return the rows as lines of printable cells, padded into columns."""
    rows = [[*map(printable, row)] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
