"""The kinds of file that we write, each known by how it opens."""

import gzip
import re
import zlib
from dataclasses import dataclass
from pathlib import Path

_OPENING_BYTES = 1 << 16


@dataclass(frozen=True)
class FileKind:
    """`name` is for messages. The pattern `opening` matches our own files of this kind alone."""

    name: str
    opening: bytes

    def recognises(self, path: Path) -> bool:
        with path.open("rb") as stream:
            start = stream.read(_OPENING_BYTES)
        try:
            if start.startswith(b"\x1f\x8b"):
                with gzip.open(path) as unpacked:
                    start = unpacked.read(_OPENING_BYTES)
        except (gzip.BadGzipFile, zlib.error, EOFError):
            return False
        return re.match(self.opening, start) is not None


PAGE = FileKind(
    "a page",
    rb'<!DOCTYPE html>[\s\S]{0,200}<meta http-equiv="Content-Security-Policy" '
    rb"""content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">""",
)
"""Any page that extends display/templates/page.html."""
DRAWING = FileKind("a drawing of scripts", rb'<svg class="narrative-spacy" ')
REPORT = FileKind("a report", rb'\{\s+"format": \d+,\s+"title": .*\s+"made_from": ')
NACHOS = FileKind("a chain file", rb"<DOCNAME>.*\n<WRITTEN_BY>narrative-spacy\n")
CHAIN_LINES = FileKind("a chain file", rb'\{"document": 0, "doc_id": .*"events": \[\{"verb": ')
CLOZE_TESTS = FileKind(
    "a file of tests", rb'(?!.*"ranking": )\{"id": "[0-9a-f]{16}[-\d]*", "doc_id": .*"context": '
)
"""Once a user has added rankings to the tests, the file is theirs."""
TALES = FileKind("a file of tales", rb'\{"id": "[^"]*/[^"]*", "book": .*, "title": .*, "text": ')
RESOLVER_WEIGHTS = FileKind("a resolver's weights", rb"(?s)PK\x03\x04.{26}format\.npy")
REALIS_WEIGHTS = FileKind("a realis classifier", rb"(?s)PK\x03\x04.{26}realis_features\.npy")
READER_WEIGHTS = FileKind("a gap reader", rb"(?s)PK\x03\x04.{26}lexicon/words\.npy")
DRAFT = FileKind("a draft", rb"(?!)")
"""A file that the user goes on to edit, and which is therefore never replaced."""
