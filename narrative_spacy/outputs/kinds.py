"""The kinds of file that we write, each recognised by its first bytes."""

import gzip
import re
import zlib
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path

GZIP_MAGIC = b"\x1f\x8b"
DAMAGED_GZIP = (gzip.BadGzipFile, zlib.error, EOFError)
"""What a damaged gzip stream raises."""
_OPENING_BYTES = 1 << 16


def open_unpacked(path: Path) -> BufferedIOBase:
    """Open a file for reading bytes, and decompress it if it is gzipped."""
    with path.open("rb") as stream:
        is_gzipped = stream.read(len(GZIP_MAGIC)) == GZIP_MAGIC
    return gzip.open(path) if is_gzipped else path.open("rb")


@dataclass(frozen=True)
class FileKind:
    """One kind of output file.

    Attributes:
        name: What messages call it.
        opening: A pattern that matches the start of our own files of this kind, and of no others.
        editable: It is text that a user may edit, so it is replaced only while it is unedited.
    """

    name: str
    opening: bytes
    editable: bool = False

    def recognises(self, path: Path) -> bool:
        """Return whether the file starts as our files of this kind do."""
        try:
            with open_unpacked(path) as stream:
                return re.match(self.opening, stream.read(_OPENING_BYTES)) is not None
        except DAMAGED_GZIP:
            return False


PAGE = FileKind(
    "a page",
    rb'<!DOCTYPE html>[\s\S]{0,200}<meta http-equiv="Content-Security-Policy" '
    rb"""content="default-src 'none'; style-src 'unsafe-inline'; img-src data:"""
    rb"""(?:; script-src 'sha256-[^']*')?">""",
    editable=True,
)
"""Any page that extends display/templates/page.html."""
DRAWING = FileKind("a drawing of scripts", rb'<svg class="narrative-spacy" ', editable=True)
REPORT = FileKind("a report", rb'\{\s+"format": \d+,\s+"title": .*\s+"made_from": ', editable=True)
NACHOS_SIGNATURES = (b"### written by narrative-spacy\n", b"<WRITTEN_BY>narrative-spacy\n")
"""The second line of a Nachos export: as written today, and as release 0.2.0 wrote it."""
NACHOS = FileKind(
    "a chain file", rb"<DOCNAME>.*\n(?:%s)" % b"|".join(NACHOS_SIGNATURES), editable=True
)
CHAIN_LINES = FileKind(
    "a chain file", rb'\{"document": 0, "doc_id": .*"events": \[\{"verb": ', editable=True
)
CLOZE_TESTS = FileKind(
    "a file of tests",
    rb'(?!.*"ranking": )\{"id": "[0-9a-f]{16}[-\d]*", "doc_id": .*"context": ',
    editable=True,
)
"""Tests to which a user has added rankings do not match, and count as the user's own file."""
TALES = FileKind(
    "a file of tales",
    rb'\{"id": "[^"]*/[^"]*", "book": .*, "title": .*, "text": ',
    editable=True,
)
_FIRST_MEMBER = rb"(?s)PK\x03\x04.{26}"
"""What comes before the name of a zip archive's first member. See `outputs.weights`."""
RESOLVER_WEIGHTS = FileKind(
    "a resolver's weights", _FIRST_MEMBER + rb"(narrative_spacy\.resolver|format)\.npy"
)
REALIS_WEIGHTS = FileKind("a realis classifier", _FIRST_MEMBER + rb"narrative_spacy\.realis\.npy")
READER_WEIGHTS = FileKind("a gap reader", _FIRST_MEMBER + rb"narrative_spacy\.reader\.npy")
DRAFT = FileKind("a draft", rb"(?!)")
"""A file that is written for the user to edit. No file matches, so none is ever replaced."""
