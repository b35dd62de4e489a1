"""What typesetting adds to a text: notes, and words run together."""

import re

from narrative_spacy.english.typography import INVISIBLE

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹†‡"
NOTE = re.compile(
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
"""Footnote marks, page numbers, the notes that stand for pictures, and leftover markup."""
MAY_HOLD_NOTE = re.compile(f"[\\[{{{_SUPERSCRIPTS}<&\0]")

_SEAMS = re.compile(
    rf"""-(?:-+|(?<=[,;:!?"”’]-)(?=[^\W\d])) | [—―]+ | –(?!\d) | [\u2010\u2011]
      | \.(?<=[\u0300-\u036f]\.)(?![\w.])
      | [{INVISIBLE}](?:(?<!\w.)|(?![\w{INVISIBLE}]))""",
    re.VERBOSE,
)
_STOP_AFTER_I = re.compile(r"\.(?<=\sI\.)(?!\w|\s[A-Z]\.)")
_BEFORE_PRONOUN = re.compile(r"\b(?!(?:by|of|to|part|book|chapter)\s)[a-z]+\s+I$")


def seams(text: str) -> list[int]:
    """The offsets where a token must end although no space says so.

    They lie on both sides of a dash, a note, an invisible mark at a word's edge, a full stop after
    a combining accent, and that of "said I.", which is otherwise an initial.
    """
    found = list(_SEAMS.finditer(text))
    for stop in _STOP_AFTER_I.finditer(text):
        if _BEFORE_PRONOUN.search(text, max(stop.start() - 40, 0), stop.start()):
            found.append(stop)
    if MAY_HOLD_NOTE.search(text):
        found += NOTE.finditer(text)
    edges = {edge for match in found for edge in match.span() if 0 < edge < len(text)}
    return sorted(edge for edge in edges if not (text[edge - 1].isspace() or text[edge].isspace()))
