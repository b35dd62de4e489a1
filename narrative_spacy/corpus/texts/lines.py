"""The lines of a file too large to hold, each decoded alone so that a bad one spoils no other."""

import io
import json
from collections.abc import Iterator
from typing import IO

from narrative_spacy.corpus.decoding import MAX_BYTES, TOO_LONG, decode
from narrative_spacy.corpus.texts.documents import OpenFile, Skipped
from narrative_spacy.errors import NarrativeError

Line = tuple[int, str]


def peek(stream: IO[bytes], size: int) -> bytes:
    head = stream.read(size)
    stream.seek(0)
    return head


def read_lines(file: OpenFile) -> Iterator[Line | Skipped]:
    # Only to find the line ends, which UTF-16 writes as two bytes.
    width = json.detect_encoding(peek(file.stream, 4))
    with io.TextIOWrapper(file.stream, width, errors="surrogateescape") as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_BYTES), ""), 1):
            if len(line) == MAX_BYTES:
                yield file.failure(number, TOO_LONG)
                while line and not line.endswith("\n"):
                    line = stream.readline(MAX_BYTES)
                continue
            try:
                yield number, decode(line.encode("utf-8", "surrogateescape"))
            except NarrativeError as error:
                yield file.failure(number, error)
