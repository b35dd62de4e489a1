"""The words of HTML and Markdown, as paragraphs parted by blank lines. No link is followed."""

import re

from selectolax.lexbor import LexborHTMLParser

_UNSEEN = (
    "script, style, title, noscript, template, iframe, svg, nav, select, button, del, rt, [hidden],"
    "[style*='display:none'], [style*='display: none'], sup > a[href*='#'], a[href*='#'] > sup,"
    "span.pagenum, [role=doc-pagebreak]"  # notes' marks and page numbers stand inside sentences
)
_BLOCKS = (
    "address, article, aside, blockquote, caption, center, dd, details, div, dt, figcaption,"
    "figure, footer, h1, h2, h3, h4, h5, h6, header, hr, li, main, p, pre, section, summary, td, th"
)
_LINE_END = "\u2028"  # HTML's own line ends are only spaces
_SPACES = re.compile(r"[ \t\r\n\f]+")
_BLANK_LINES = re.compile(r"\n{3,}")
_FRONT_MATTER = re.compile(r"\A---\n(?=[\w-]+:)(?:.*\n){1,100}?(?:---|\.\.\.)\n")
# XHTML may close any element in its opening tag, where HTML would read on to the end of the file.
_SELF_CLOSED = re.compile(r"<(?!br\b)([a-z][a-z\d]*)(\s[^<>]*)?/>")


def html_text(html: str) -> str:
    """What a browser shows of a page, less its menus."""
    body = LexborHTMLParser(_SELF_CLOSED.sub(r"<\1\2></\1>", html)).body
    if body is None:
        return ""
    for node in reversed(body.css(_UNSEEN)):
        node.decompose(recursive=False)
    for node in body.css("br"):
        node.insert_before(_LINE_END)
    for node in body.css(_BLOCKS):
        node.insert_before(2 * _LINE_END)
        node.insert_after(2 * _LINE_END)
    for node in reversed(body.css("pre")):
        node.replace_with(node.text().replace("\n", _LINE_END))
    lines = _SPACES.sub(" ", body.text()).split(_LINE_END)
    return _BLANK_LINES.sub("\n\n", "\n".join(map(str.strip, lines))).strip()


def markdown_text(markdown: str) -> str:
    from markdown_it import MarkdownIt

    # In a story, an indented paragraph is not code, and a line end may end a paragraph.
    parser = MarkdownIt(options_update={"breaks": True}).enable("table").disable("code")
    return html_text(parser.render(_FRONT_MATTER.sub("", markdown)))
