"""Jans et al.'s filter of items without a narrative (section 4.2).

The paper names two kinds, lists of figures and summaries of headlines, and gives no rule. Both
have few of the function words that whole sentences need.

An item is a table of figures if numbers make 12% of its words or more and function words are rare.
It is a digest if its title or opening announces one, or nearly every line is a bullet or a
headline.
"""

import re

from narrative_spacy.english.function_words import SENTENCE_WORDS
from narrative_spacy.english.news_words import DIGEST_OPENING, DIGEST_TITLE, SPELT_FIGURES
from narrative_spacy.texts.documents import Document

# The shares of figures and of function words are shares of the item's tokens.
_TABLE_LEAST_FIGURES = 4
_TABLE_LEAST_FIGURE_SHARE = 0.12
_TABLE_MOST_FUNCTION_SHARE = 0.1
_LIST_MOST_FUNCTION_SHARE = 0.15
_LIST_LEAST_LINES = 4
_LIST_LEAST_HEADLINE_SHARE = 0.8
_HEADLINE_WORDS = range(3, 21)
_LONGEST_TITLE = 80
_OPENING_CHARACTERS = 200

_TOKEN = re.compile(r"\d[\d,./:-]*|[^\W\d_]+")
_BULLET = re.compile(r"[-*•]+\s*[A-Z0-9]")


def why_not_narrative(document: Document) -> str | None:
    """Return the kind of non-narrative item that `document` is, or None for a narrative."""
    if document.kind not in (None, "story"):
        return f"Gigaword type {document.kind}"
    text = document.text.strip()
    tokens = _TOKEN.findall(text.lower())
    if not tokens:
        return None
    lines = [line for line in map(str.strip, text.splitlines()) if line]
    function_share = sum(map(SENTENCE_WORDS.__contains__, tokens)) / len(tokens)
    is_list = function_share < _LIST_MOST_FUNCTION_SHARE and _are_headlines(lines)
    if _is_table(tokens, function_share, is_list):
        return "table of figures"
    title = document.headline or _title_line(lines)
    if is_list or DIGEST_TITLE.search(title) or DIGEST_OPENING.search(text[:_OPENING_CHARACTERS]):
        return "headline digest"
    return None


def _is_table(tokens: list[str], function_share: float, is_list: bool) -> bool:
    """Whether an item has many figures, and is a list or has under half as many function words."""
    figures = sum(token[0].isdigit() or token in SPELT_FIGURES for token in tokens)
    share = figures / len(tokens)
    if figures < _TABLE_LEAST_FIGURES or share < _TABLE_LEAST_FIGURE_SHARE:
        return False
    return is_list or function_share < min(share / 2, _TABLE_MOST_FUNCTION_SHARE)


def _title_line(lines: list[str]) -> str:
    return lines[0] if len(lines[0]) < _LONGEST_TITLE and len(lines) > 1 else ""


def _are_headlines(lines: list[str]) -> bool:
    if len(lines) < _LIST_LEAST_LINES:
        return False
    return sum(map(_is_headline, lines)) >= _LIST_LEAST_HEADLINE_SHARE * len(lines)


def _is_headline(line: str) -> bool:
    """Whether a line has a bullet, or opens with a capital and ends without punctuation."""
    if _BULLET.match(line):
        return True
    return line[0].isupper() and line[-1].isalnum() and len(line.split()) in _HEADLINE_WORDS
