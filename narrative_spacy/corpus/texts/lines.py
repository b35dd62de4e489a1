"""The lines of a file too large to hold, each decoded alone so that a bad one spoils no other."""

from collections.abc import Iterator

from narrative_spacy.corpus.decoding import MAX_BYTES, TOO_LONG, by_lines, decode_piece
from narrative_spacy.corpus.texts.documents import OpenFile, Skipped
from narrative_spacy.errors import NarrativeError

Line = tuple[int, str]


def read_lines(file: OpenFile) -> Iterator[Line | Skipped]:
    with by_lines(file.stream) as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_BYTES), ""), 1):
            if len(line) == MAX_BYTES:
                yield file.failure(number, TOO_LONG)
                while line and not line.endswith("\n"):
                    line = stream.readline(MAX_BYTES)
                continue
            try:
                yield number, decode_piece(line)
            except NarrativeError as error:
                yield file.failure(number, error)
