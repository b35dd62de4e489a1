"""Wording for plain text."""


def counted(number: int, noun: str) -> str:
    """Such as "1 event" and "1,200 events"."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def printable(text: str) -> str:
    """`text` on one line, without the control characters that a terminal would obey."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text)
