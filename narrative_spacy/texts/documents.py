"""What every reader takes and gives: an open file, its lines, and documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import IO

from narrative_spacy.errors import NarrativeError
from narrative_spacy.texts.decoding import (
    MAX_BYTES,
    TOO_LONG,
    by_lines,
    check_encoding,
    decode_piece,
)

_LONGEST_CAUSE = 300

Line = tuple[int, str]
"""A line's number, counted from 1, and its text."""


@dataclass(frozen=True)
class ReadOptions:
    """How input files are read.

    Attributes:
        format: The format of every file; by default each file's name and first bytes decide.
        text_field: The field or column that holds the text, in any letter case.
        id_field: The one that holds the id. By default "id" where there is one, else the
            file's name and the line.
        narrative_only: Drop tables of figures and digests of headlines.
        encoding: The encoding of every text file; by default ftfy tells it.
    """

    format: str | None = None
    text_field: str = "text"
    id_field: str | None = None
    narrative_only: bool = False
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.encoding is not None:
            check_encoding(self.encoding)


@dataclass(frozen=True, slots=True)
class Document:
    """One text to parse, with the place that it was read from."""

    source: str
    line: int | None
    """Counted from 1. In Parquet, DocBin and JSON arrays, the record's number."""
    id: str
    text: str
    offset: int = 0
    """Where `text` starts in its file: after any Project Gutenberg header."""
    docbin: bytes | None = None
    """A DocBin that holds this document alone."""
    headline: str | None = None
    kind: str | None = None
    """Gigaword's type: story, multi, advis or other."""
    cast: Sequence[Sequence[str]] = ()
    """The rows of a cast file that apply to it."""


@dataclass(frozen=True, slots=True)
class Skipped:
    """A document, or the rest of a file, that gave no chains, and why."""

    source: str
    line: int | None
    id: str | None
    cause: str

    def __str__(self) -> str:
        place = self.source if self.line is None else f"{self.source}:{self.line}"
        return f"{place}: {self.cause}"


Item = Document | Skipped


@dataclass(frozen=True)
class OpenFile:
    """The input of a reader."""

    stream: IO[bytes]
    """Decompressed."""
    source: str
    """The path as the user gave it."""
    name: str
    """The file's name, from which default ids are made."""
    options: ReadOptions

    def failure(self, line: int | None, cause: object) -> Skipped:
        """Return the record of a failure at a line of this file."""
        return Skipped(self.source, line, None, str(cause))


def describe_error(error: BaseException) -> str:
    """Return the type and the message of a library's error, on one short line."""
    return " ".join(f"{type(error).__name__}: {error}".split())[:_LONGEST_CAUSE]


def read_lines(file: OpenFile) -> Iterator[Line | Skipped]:
    """Yield each line, or a failure for one that is too long or cannot be decoded."""
    encoding = file.options.encoding
    with by_lines(file.stream, encoding, newline="") as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_BYTES), ""), 1):
            if len(line) == MAX_BYTES:
                yield file.failure(number, TOO_LONG)
                while line and not line.endswith(("\n", "\r")):
                    line = stream.readline(MAX_BYTES)
                continue
            try:
                yield number, decode_piece(line, None, encoding)
            except NarrativeError as error:
                yield file.failure(number, error)
