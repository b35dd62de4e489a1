"""The papers' corpora: Reuters RCV1 in NewsML, and English Gigaword in SGML."""

import html
import re
from collections.abc import Iterable, Iterator
from xml.etree import ElementTree

from narrative_spacy.errors import NarrativeError
from narrative_spacy.texts.decoding import MAX_BYTES, TOO_LONG, read_document
from narrative_spacy.texts.documents import Document, Item, OpenFile, Skipped, read_lines

DOC_START = re.compile(r"\s*<DOC[\s>]")
_DOC_ID = re.compile(r'<DOC\s[^>]*?\bid="([^"]*)"|<DOCNO>([^<]*)')
_DOC_TYPE = re.compile(r'<DOC\s[^>]*?\btype="([^"]*)"')
_PARAGRAPH = re.compile("</?P>")


def read_newsml(file: OpenFile) -> Iterator[Item]:
    """One <newsitem>. Its text is the paragraphs of <text>, without headline and metadata."""
    try:
        item = ElementTree.fromstring(read_document(file.stream).lstrip())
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


def read_gigaword(file: OpenFile) -> Iterator[Item]:
    """Each <DOC>, line by line: the files have no root element and are not well-formed XML."""
    start, size = 0, 0
    lines: list[str] = []
    for line in read_lines(file):
        if isinstance(line, Skipped):
            yield line
            continue
        number, text = line
        if DOC_START.match(text):
            if start:
                yield file.failure(start, "<DOC> is never closed")
            start, size, lines = number, 0, []
        size += len(text)
        if start and size <= MAX_BYTES:
            lines.append(text)
        if text.rstrip().endswith("</DOC>"):
            if not start:
                yield file.failure(number, "</DOC> closes no <DOC>")
            elif size > MAX_BYTES:
                yield file.failure(start, TOO_LONG)
            else:
                yield _gigaword_document(file, start, "".join(lines))
            start = 0
    if start:
        yield file.failure(start, "<DOC> is never closed")


def _gigaword_document(file: OpenFile, line: int, markup: str) -> Document:
    head, _, rest = markup.partition("<TEXT>")
    named = _DOC_ID.search(head)
    doc_id = (named[1] or named[2] or "").strip() if named else f"{file.name}:{line}"
    paragraphs = _PARAGRAPH.split(rest.partition("</TEXT>")[0])
    text, kind = _join(map(html.unescape, paragraphs)), _DOC_TYPE.search(head)
    return Document(file.source, line, doc_id, text, kind=kind[1] if kind else None)


def _join(paragraphs: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map(str.strip, paragraphs)))
