"""The papers' corpora: Reuters RCV1 in NewsML, and English Gigaword, plain or annotated."""

import html
import re
from collections.abc import Iterable, Iterator
from xml.etree import ElementTree

from narrative_spacy.errors import NarrativeError
from narrative_spacy.texts.decoding import MAX_BYTES, TOO_LONG, read_document
from narrative_spacy.texts.documents import Document, Item, OpenFile, Skipped, read_lines
from narrative_spacy.texts.treebank import without_trees

_NEVER_CLOSED = "<DOC> is never closed"
_DOC_START = re.compile(r"\s*<DOC[\s>]")
GIGAWORD_START = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?:<FILE(?:\s[^>]*)?>\s*)?<DOC[\s>]")
_DOC_ID = re.compile(r'<DOC\s[^>]*?\bid="([^"]*)"|<DOCNO>([^<]*)')
_DOC_TYPE = re.compile(r'<DOC\s[^>]*?\btype="([^"]*)"')
_PARAGRAPH = re.compile("</?P>")
_HEADLINE = re.compile("<HEADLINE>([^<]*)")
_ANNOTATION = re.compile(r"\s*<(?:sentences|coreferences)[\s/>]")


def read_newsml(file: OpenFile) -> Iterator[Item]:
    """Yield a <newsitem>. Its text is the paragraphs of <text>, without headline and metadata."""
    try:
        item = ElementTree.fromstring(read_document(file.stream, file.options.encoding).lstrip())
    except ElementTree.ParseError as error:
        yield file.failure(error.position[0], f"broken XML: {error}")
        return
    body = item.find("text")
    if item.tag != "newsitem" or body is None:
        raise NarrativeError(f"<{item.tag}> is not an RCV1 <newsitem> with a <text>")
    parts = [body.text or ""]
    for paragraph in body:
        parts += ["".join(paragraph.itertext()), paragraph.tail or ""]
    doc_id = item.get("itemid", file.name)
    yield Document(file.source, None, doc_id, _join(parts), headline=item.findtext("headline"))


class _OpenElement:
    """The lines of a <DOC> that opened at line `start`, up to its annotations or the size limit."""

    def __init__(self, start: int) -> None:
        self.start = start
        self._lines: list[str] = []
        self._size = 0
        self._in_annotations = False

    def add(self, line: str) -> None:
        self._in_annotations = self._in_annotations or bool(_ANNOTATION.match(line))
        if not self._in_annotations:
            self._size += len(line)
            if self._size <= MAX_BYTES:
                self._lines.append(line)

    def item(self, file: OpenFile) -> Item:
        if self._size > MAX_BYTES:
            return file.failure(self.start, TOO_LONG)
        return _gigaword_document(file, self.start, "".join(self._lines))


def read_gigaword(file: OpenFile) -> Iterator[Item]:
    """Yield each <DOC>, without the <sentences> and <coreferences> of Annotated Gigaword.

    The file is read by lines, because it is large and plain Gigaword is not well-formed XML.
    """
    element: _OpenElement | None = None
    for line in read_lines(file):
        if isinstance(line, Skipped):
            yield line
            continue
        number, text = line
        if _DOC_START.match(text):
            if element:
                yield file.failure(element.start, _NEVER_CLOSED)
            element = _OpenElement(number)
        if element:
            element.add(text)
        if text.rstrip().endswith("</DOC>"):
            yield element.item(file) if element else file.failure(number, "</DOC> closes no <DOC>")
            element = None
    if element:
        yield file.failure(element.start, _NEVER_CLOSED)


def _gigaword_document(file: OpenFile, line: int, markup: str) -> Document:
    head, _, rest = markup.partition("<TEXT>")
    named = _DOC_ID.search(head)
    doc_id = (named[1] or named[2] or "").strip() if named else f"{file.name}:{line}"
    paragraphs = _PARAGRAPH.split(rest.partition("</TEXT>")[0])
    text = _join(without_trees(html.unescape(paragraph)) for paragraph in paragraphs)
    kind, title = _DOC_TYPE.search(head), _HEADLINE.search(head)
    headline = without_trees(html.unescape(title[1])).strip() if title else None
    return Document(
        file.source, line, doc_id, text, headline=headline, kind=kind[1] if kind else None
    )


def _join(paragraphs: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map(str.strip, paragraphs)))
