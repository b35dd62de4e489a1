"""Find the notes in a text, and the token boundaries that have no space."""

import re
from collections.abc import Iterator

from narrative_spacy.english.orthography import BEFORE_INITIAL_OR_NUMERAL
from narrative_spacy.english.quotation import FOREIGN_MARKS
from narrative_spacy.english.typography import INVISIBLE

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹†‡"
_NOTE = re.compile(
    rf"""\[\ ?(?: (?:(?:note|nb|n|pg|page|p)\.?\s{{0,3}})?\d{{1,4}}(?:[,–-]\ ?\d{{1,4}}){{0,9}}
              | [*†‡]{{1,3}} | citation\s+needed
              | (?:illustration|picture|image|sidenote|footnote)\b
                (?:[^\[\]]|\[[^\[\]]{{0,99}}\]){{0,2000}}
         )\ ?\]
      | \[(?<=\S\[)[a-z]\](?!\w)
      | \{{\d{{1,4}}\}}
      | </?(?:a|b|i|u|p|br|em|strong|span|div|font)(?:\s+[\w-]+=[^<>]{{0,500}})?\ ?/?> | &nbsp;
      | \x1b\[[\d;]{{0,20}}m | \x00+
      | [{_SUPERSCRIPTS}](?<=(?:[^\W\d]{{2}}|\w[.,;:!?]|.["”’)]).)[{_SUPERSCRIPTS}]*""",
    re.VERBOSE | re.IGNORECASE,
)
_FIRST_CHARACTER_OF_NOTE = re.compile(f"[\\[{{{_SUPERSCRIPTS}<&\0]")

_TICKER = re.compile(
    r"""<(?<=[\w.,) ]<)(?<![\d\]]\ <)[A-Z][A-Z\d]{0,5}>  # but no name in a chat
      | <[A-Z][A-Za-z\d]{0,7}\.[A-Z]{1,3}>
      | \((?: [A-Z]{2,5}\.[A-Z]{1,2}
            | (?i:NYSE|NASDAQ|AMEX|OTC|LSE|TSX|ASX|ticker)(?:\ \w{1,9})?:\s?[A-Z][^()]{0,40})\)""",
    re.VERBOSE,
)
"""As in "Lloyds <LLOY.L>", "IBM (IBM.N)" and "Apple (Nasdaq: AAPL)"."""
_ITEM_NUMBER = re.compile(r"\((?<!\S.)(?:[a-h]|[ivx]{1,4}|\d\d?)\)(?=\s)")
_BRACKETED_NAME = re.compile(r"(<)[A-Z][\w&.,'/()-]*(?:\s+[\w&.,'/()-]+){1,9}(>)")
"""Reuters writes "<Willis Faber Plc>" for a company that has no ticker."""

_FOREIGN_MARKS = "".join(FOREIGN_MARKS)
_OWN_TOKEN = re.compile(
    rf"""-(?:-+|(?<=[,;:!?"”’]-)(?=[^\W\d])) | [—―]+ | –(?!\d) | [\u2010\u2011]
      | [{_FOREIGN_MARKS}] | [“”](?<=\S.)(?=\w)
      | [.!?](?<=[a-z\d][!?]|[)\]]\.|\d\.)(?=(?:[A-Z][a-z]+|[AI])[ ,'’])
      | \.(?<=[\u0300-\u036f]\.)(?![\w.])
      | [{INVISIBLE}](?:(?<!\w.)|(?![\w{INVISIBLE}]))""",
    re.VERBOSE,
)
"""By line: dashes, quotation marks, a stop that touches the next sentence, a full stop after a
combining accent, and an invisible character at the edge of a word."""
_STOP_AFTER_I = re.compile(r"\.(?<=\sI\.)(?!\w|\s[A-Z]\.)")
_WORD_AND_PRONOUN = re.compile(rf"\b(?!(?:{'|'.join(BEFORE_INITIAL_OR_NUMERAL)})\s)[a-z]+\s+I$")
_WORD_AND_PRONOUN_LENGTH = 40


def notes(text: str) -> Iterator[tuple[int, int]]:
    """The extents of footnote marks, page and item numbers, picture notes, markup and tickers."""
    if _FIRST_CHARACTER_OF_NOTE.search(text):
        yield from (note.span() for note in _NOTE.finditer(text))
        yield from (name.span(mark) for name in _BRACKETED_NAME.finditer(text) for mark in (1, 2))
    if "<" in text or "(" in text:
        yield from (note.span() for form in (_TICKER, _ITEM_NUMBER) for note in form.finditer(text))


def token_boundaries(text: str) -> list[int]:
    """The offsets at which a token must end although no space follows it.

    They lie on both sides of each match of `_OWN_TOKEN`, of each note, and of the full stop in
    "said I.", which spaCy would take for part of an initial.
    """
    found = [*(mark.span() for mark in _OWN_TOKEN.finditer(text)), *notes(text)]
    for stop in _STOP_AFTER_I.finditer(text):
        start = max(stop.start() - _WORD_AND_PRONOUN_LENGTH, 0)
        if _WORD_AND_PRONOUN.search(text, start, stop.start()):
            found.append(stop.span())
    edges = {edge for extent in found for edge in extent if 0 < edge < len(text)}
    return sorted(edge for edge in edges if not (text[edge - 1].isspace() or text[edge].isspace()))
