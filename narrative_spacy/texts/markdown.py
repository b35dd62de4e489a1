"""The text of a Markdown file, read as a story rather than as technical writing."""

import re

from narrative_spacy.texts.markup import html_text

# Unicode noncharacters stand in for the characters that Markdown must not interpret.
_LITERAL_UNDERSCORE, _LITERAL_BRACKET = "\ufdd1", "\ufdd2"
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?=[\w-]+:)(?:.*\n){1,100}?(?:---|\.\.\.)[ \t]*\n")
_NO_BREAK_SPACE_IN_HEADING = re.compile(r"^(#{1,6})\u00a0", re.MULTILINE)
_TILDES = re.compile(r"^~{3,}[ \t]*$", re.MULTILINE)
"""In a story they are a scene break, and open no block of code."""
_FOOTNOTE = re.compile(
    r"^\[\^[\w-]+\]:.*(?:\n+(?: {4}|\t).*)*"  # a note, with its indented lines
    r"|\[\^[\w-]+\]",
    re.MULTILINE,
)
_UNDERSCORES = re.compile(
    r"^[ \t]*_[_ \t]*$"  # a horizontal rule
    r"|(?<![\w\"“])___[\"“]?[^\W_][^_\n]*(?<=\S)___(?!\w)"  # ___bold italics___
    r"|(?P<gap>_{3,})",
    re.MULTILINE,
)
_OPENING_TAG = re.compile(r"<(?P<name>[a-z][a-z\d-]*)(?:\s[^<>]*)?(?<!/)>", re.IGNORECASE)
_CLOSING_TAG = re.compile(r"</([a-z][a-z\d-]*)\s*>", re.IGNORECASE)
_NEED_NO_CLOSING_TAG = frozenset("br hr img wbr source col p li dd dt tr td th".split())


def markdown_text(markdown: str) -> str:
    """Return the words without markup, front matter and footnotes, and with typed gaps intact."""
    from markdown_it import MarkdownIt

    source = _FOOTNOTE.sub("", _FRONT_MATTER.sub("", markdown))
    source = _NO_BREAK_SPACE_IN_HEADING.sub(r"\1 ", _TILDES.sub("***", source))
    source = _protect_unclosed_tags(_UNDERSCORES.sub(_protect_gap, source))
    # In a story, an indented paragraph is not code, and a line end may end a paragraph.
    parser = MarkdownIt(options_update={"breaks": True})
    text = html_text(parser.enable(["table", "strikethrough"]).disable("code").render(source))
    return text.replace(_LITERAL_UNDERSCORE, "_").replace(_LITERAL_BRACKET, "<")


def _protect_gap(match: re.Match[str]) -> str:
    """Keep a typed ___ from pairing with the next one as emphasis."""
    return _LITERAL_UNDERSCORE * len(match[0]) if match["gap"] else match[0]


def _protect_unclosed_tags(source: str) -> str:
    """Turn tags and comments that are never closed into text, so that they hide nothing."""
    closed, end, rest = source.rpartition("-->")
    source = closed + end + rest.replace("<!--", f"{_LITERAL_BRACKET}!--")
    closed_in_file = _closed_tags(source)
    return "\n\n".join(_protect_in_paragraph(part, closed_in_file) for part in source.split("\n\n"))


def _protect_in_paragraph(paragraph: str, closed_in_file: set[str]) -> str:
    """Only a paragraph that opens with a tag may leave its tags for a later one to close."""
    is_html = paragraph.lstrip().startswith("<")
    closed = closed_in_file if is_html else _closed_tags(paragraph)

    def protect(tag: re.Match[str]) -> str:
        name = tag["name"].lower()
        is_markup = name in closed or name in _NEED_NO_CLOSING_TAG
        return tag[0] if is_markup else _LITERAL_BRACKET + tag[0][1:]

    return _OPENING_TAG.sub(protect, paragraph)


def _closed_tags(text: str) -> set[str]:
    return {name.lower() for name in _CLOSING_TAG.findall(text)}
