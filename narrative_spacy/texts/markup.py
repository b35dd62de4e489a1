"""The text of an HTML page, with blank lines between its paragraphs. No link is followed."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from narrative_spacy.texts.decoding import decode, is_utf8
from narrative_spacy.texts.headings import HEADING_MARK

_NOT_SHOWN = (
    "script, style, title, noscript, template, iframe, svg, del, rt, [hidden],"
    "[style*='display:none' i], [style*='display: none' i]"
)
_CONTROLS = "nav, select, button"
_NOTE_KINDS = "noteref footnote footnotes endnote endnotes rearnote rearnotes pagebreak".split()
"""EPUB's names for notes, their marks and printed page numbers. ARIA adds "doc-" to each."""
_NOTES = ", ".join(
    [
        *(rf"[epub\:type~={kind}], [role~=doc-{kind}]" for kind in _NOTE_KINDS),
        "sup > a[href*='#'], a[href*='#'] > sup",
        ".footnote, .footnotes, .fnanchor, span.pagenum, span.pageno",  # as in Project Gutenberg
    ]
)
_HEADINGS = "h1, h2, h3, h4, h5, h6, [role=heading]"
_BLOCKS = (
    "address, article, aside, blockquote, caption, center, dd, details, div, dt, figcaption,"
    f"figure, footer, header, hr, li, main, p, pre, section, summary, td, th, {_HEADINGS}"
)
_NOTE_MARK = re.compile(r"\[?(?:\d{1,3}(?:[,–-] ?\d{1,3})*|[*†‡]+)\]?")
_BEFORE_NOTE_MARK = re.compile(r"(?:[^\W\d]{3}|[.,;:!?\"'”’\]])\Z")
"""A word or punctuation, but not the "m" or the "10" that an exponent follows."""

# Placeholders that survive the collapsing of white space.
_LINE_END = "\u2028"
_HEADING_END = "\ufdd0"
_SPACES = re.compile(r"[ \t\r\n\f]+")
_BLANK_LINES = re.compile(r"\n{3,}")
_HEADING_ENDS = re.compile(rf"(?<!\s)(?:\s*{_HEADING_END})+")
# XHTML may close any element in its opening tag, where HTML would read on to the end of the file.
_SELF_CLOSED = re.compile(r"<(?!br\b)([a-z][a-z\d]*)(\s[^<>]*)?/>")
_XML_DECLARATION = re.compile(rb"""\A<\?xml[^>]*\sencoding=["']([\w-]+)["'][^>]*>""")


def decode_html(data: bytes, encoding: str | None = None) -> str:
    """Return the source of a page, decoded with `encoding` or else with the one that it declares.

    Valid UTF-8 is read as UTF-8, because editors save it without updating the declaration.
    """
    if not encoding and not is_utf8(data):
        declared = _XML_DECLARATION.sub(rb'<meta charset="\1">', data)
        data = LexborHTMLParser(declared, encoding=True).raw_html
    return decode(data, encoding=encoding)


def html_text(html: str) -> str:
    """Return what a browser shows of a page, without menus, notes and printed page numbers.

    Each heading is followed by `HEADING_MARK`.
    """
    body = LexborHTMLParser(_SELF_CLOSED.sub(r"<\1\2></\1>", html)).body
    if body is None:
        return ""
    _remove(body.css(f"{_NOT_SHOWN}, {_CONTROLS}, {_NOTES}"))
    _remove([node for node in body.css("sup, a[href*='#']") if _is_note_mark(node)])
    _insert_placeholders(body)
    lines = _SPACES.sub(" ", body.text()).split(_LINE_END)
    text = _BLANK_LINES.sub("\n\n", "\n".join(map(str.strip, lines))).strip()
    return _HEADING_ENDS.sub(HEADING_MARK, text)


def _remove(nodes: list[LexborNode]) -> None:
    for node in reversed(nodes):  # an element's children go before it does
        node.decompose(recursive=False)


def _is_note_mark(node: LexborNode) -> bool:
    """Whether a superscript or a link is a number or a star that is attached to a word."""
    if node.prev is None or not _NOTE_MARK.fullmatch(node.text()):
        return False
    return bool(_BEFORE_NOTE_MARK.search(node.prev.text()[-3:]))


def _insert_placeholders(body: LexborNode) -> None:
    """Write the ends of lines, paragraphs and headings into the text of `body`."""
    for node in body.css("br"):
        node.insert_before(_LINE_END)
    for node in body.css(_BLOCKS):
        node.insert_before(2 * _LINE_END)
        node.insert_after(2 * _LINE_END)
    for node in body.css(_HEADINGS):
        if node.text().strip():
            node.insert_after(_HEADING_END)
    for node in reversed(body.css("pre")):
        node.replace_with(node.text().replace("\n", _LINE_END))
