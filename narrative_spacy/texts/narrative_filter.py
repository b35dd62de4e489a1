"""Jans et al.'s filter of items without a narrative (section 4.2).

The paper names two kinds, lists of figures and summaries of headlines, and gives no rule. Both
lack the small words that hold sentences together.
"""

import re

from narrative_spacy.texts.documents import Document

_GLUE = frozenset(
    """
    the a an i he she it we they you his her its their my our him them is are was were be been has
    have had will would said says that which who but when to with by
    """.split()
)
_NUMBER_WORDS = frozenset("nil one two three four five six seven eight nine".split())
_TOKEN = re.compile(r"\d[\d,./:-]*|[^\W\d_]+")
_DIGEST_TITLE = re.compile(
    r"\b(press|news|newspaper) (digest|summary|headlines|highlights)\b", re.IGNORECASE
)
_DIGEST_OPENING = re.compile(
    r"\b(these|following|here)\s+(are|were|is)\s[^.]{0,40}"
    r"\b(headlines|(top|leading|main|major)\s+(news\s+)?stories)\b",
    re.IGNORECASE,
)
_BULLET = re.compile(r"[-*•]+\s*[A-Z0-9]")


def why_not_narrative(document: Document) -> str | None:
    """The kind of non-narrative item that `document` is, if any."""
    if document.kind not in (None, "story"):
        return f"Gigaword type {document.kind}"
    text = document.text.strip()
    tokens = _TOKEN.findall(text.lower())
    if not tokens:
        return None
    numbers = sum(token[0].isdigit() or token in _NUMBER_WORDS for token in tokens)
    figures = numbers / len(tokens)
    glue = sum(map(_GLUE.__contains__, tokens)) / len(tokens)
    lines = [line for line in map(str.strip, text.splitlines()) if line]
    is_list = glue < 0.15 and len(lines) >= 4 and _are_headlines(lines)
    if numbers >= 4 and figures >= 0.12 and (is_list or glue < min(figures / 2, 0.1)):
        return "table of figures"
    title = document.headline or (lines[0] if len(lines[0]) < 80 and len(lines) > 1 else "")
    if is_list or _DIGEST_TITLE.search(title) or _DIGEST_OPENING.search(text[:200]):
        return "headline digest"
    return None


def _are_headlines(lines: list[str]) -> bool:
    """Most lines have a bullet, or open with a capital and end without punctuation."""
    headlines = sum(
        bool(_BULLET.match(line))
        or (line[0].isupper() and line[-1].isalnum() and 3 <= len(line.split()) <= 20)
        for line in lines
    )
    return headlines >= 0.8 * len(lines)
