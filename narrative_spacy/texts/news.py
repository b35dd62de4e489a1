"""The papers' corpora: Reuters RCV1 in NewsML, and English Gigaword, plain or annotated."""

import html
import re
from collections.abc import Iterable, Iterator
from xml.etree import ElementTree

from narrative_spacy.errors import NarrativeError
from narrative_spacy.texts.decoding import MAX_BYTES, TOO_LONG, read_document
from narrative_spacy.texts.documents import Document, Item, OpenFile, Skipped, read_lines
from narrative_spacy.texts.treebank import without_trees

_DOC_START = re.compile(r"\s*<DOC[\s>]")
GIGAWORD_START = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?:<FILE(?:\s[^>]*)?>\s*)?<DOC[\s>]")
_DOC_ID = re.compile(r'<DOC\s[^>]*?\bid="([^"]*)"|<DOCNO>([^<]*)')
_DOC_TYPE = re.compile(r'<DOC\s[^>]*?\btype="([^"]*)"')
_PARAGRAPH = re.compile("</?P>")
_HEADLINE = re.compile("<HEADLINE>([^<]*)")
_ANNOTATION = re.compile(r"\s*<(?:sentences|coreferences)[\s/>]")


def read_newsml(file: OpenFile) -> Iterator[Item]:
    """One <newsitem>. Its text is the paragraphs of <text>, without headline and metadata."""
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


def read_gigaword(file: OpenFile) -> Iterator[Item]:
    """Each <DOC>, line by line: the files are large, and the plain ones not well-formed XML."""
    start, size, annotation = 0, 0, False
    lines: list[str] = []
    for line in read_lines(file):
        if isinstance(line, Skipped):
            yield line
            continue
        number, text = line
        if _DOC_START.match(text):
            if start:
                yield file.failure(start, "<DOC> is never closed")
            start, size, lines, annotation = number, 0, [], False
        annotation = annotation or bool(_ANNOTATION.match(text))
        if start and not annotation and (size := size + len(text)) <= MAX_BYTES:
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
    text = _join(without_trees(html.unescape(paragraph)) for paragraph in paragraphs)
    kind, title = _DOC_TYPE.search(head), _HEADLINE.search(head)
    headline = without_trees(html.unescape(title[1])).strip() if title else None
    return Document(
        file.source, line, doc_id, text, headline=headline, kind=kind[1] if kind else None
    )


def _join(paragraphs: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map(str.strip, paragraphs)))
