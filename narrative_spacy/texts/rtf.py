"""The text of an RTF file. striprtf reads it, once the text that is not shown has been removed."""

import re
from collections.abc import Container, Iterator

from narrative_spacy.errors import NarrativeError
from narrative_spacy.texts.decoding import decode
from narrative_spacy.texts.headings import HEADING_MARK

_LINK_TARGET = re.compile(r'HYPERLINK\s+(?:\\\\l\s+)?"[^"]*"')
_TOKEN = re.compile(r"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d+)? ?|\\'..|\\.|[{}]|[^\\{}]+", re.DOTALL)
_HIDING = frozenset({"deleted", "mvf", "v"})
"""The character properties of deleted text, of moved text in its old place, and of hidden text."""
_HEADING = frozenset({"outlinelevel"})
_BODY_TEXT_LEVEL = "9"
_BREAKS = ("par", "cell", "nestcell", "column")
"""Control words that end a paragraph. For the last three, striprtf prints a bar or nothing."""
_HEADING_END = "\ufdd0"
"""A placeholder, since `HEADING_MARK` is white space and would be stripped."""


def rtf_text(data: bytes) -> str:
    """Return the body with tracked changes accepted, and without hidden text and notes."""
    from striprtf.striprtf import rtf_to_text, specialchars

    # RTF names its own code page. TextEdit ends the file with NUL, and a link would show its URL.
    source = _LINK_TARGET.sub("", decode(data.rstrip(b"\0")))
    text = rtf_to_text("".join(_shown_tokens(source, {"u", *specialchars})), errors="replace")
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # emoji are pairs
    return "\n\n".join(filter(None, map(_paragraph, text.split("\n"))))


def _paragraph(line: str) -> str:
    words = line.removesuffix(_HEADING_END).strip()
    return words + HEADING_MARK if words and line.endswith(_HEADING_END) else words


def _shown_tokens(source: str, printing: Container[str]) -> Iterator[str]:
    """Yield `source` without its hidden characters. The control words in `printing` are such."""
    groups: list[frozenset[str]] = [frozenset()]  # the properties of each open group
    for token in _TOKEN.finditer(source):
        word = token["word"]
        if token[0] == "{":
            groups.append(groups[-1])
        elif token[0] == "}" and len(groups) > 1:
            groups.pop()
        elif word:
            groups[-1] = _properties_after(word, token["number"], groups[-1])
        is_text = word in printing if word else token[0] not in ("{", "}", "\\*")
        if is_text and groups[-1] & _HIDING:
            continue
        if word in _BREAKS:
            yield f"{{{_HEADING_END}}}\\par " if groups[-1] & _HEADING else "\\par "
        else:
            yield token[0]
    if len(groups) > 1 and not source.rstrip().endswith("}"):
        raise NarrativeError("the RTF file is cut short")


def _properties_after(word: str, number: str | None, before: frozenset[str]) -> frozenset[str]:
    """Return which of `_HIDING` and `_HEADING` hold after a control word."""
    if word in _HIDING:
        return before - {word} if number == "0" else before | {word}
    if word in _HEADING and number != _BODY_TEXT_LEVEL:
        return before | _HEADING
    if word == "plain":
        return before - _HIDING
    return before - _HEADING if word == "pard" else before
