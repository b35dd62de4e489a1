"""From bytes to text, and how much text one document may hold."""

import gzip
import io
import json
import math
import re
import sys
import zlib
from os import PathLike
from pathlib import Path
from typing import IO

from charset_normalizer import from_bytes

from narrative_spacy.errors import NarrativeError

MAX_CHARACTERS = 10_000_000
MAX_BYTES = 4 * MAX_CHARACTERS
TOO_LONG = f"longer than the limit of {MAX_CHARACTERS:,} characters a document; split it"
DAMAGED = (gzip.BadGzipFile, EOFError, zlib.error)
"""What a damaged gzip stream raises."""

_ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252"]  # in order of preference
_CONTROLS = re.compile("[\x01-\x08\x0e-\x19\x1c-\x1f]")


def decode(data: bytes, name: object = None) -> str:
    """`data` as text, without a byte-order mark and with "\\n" for every line end.

    Args:
        data: UTF-8, Windows-1252, or UTF-16 or UTF-32 with a byte-order mark.
        name: Opens the message of the error for anything else.
    """
    matches = from_bytes(
        data, 1, 16, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )
    text = str(min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default="\0"))
    if "\0" in text or len(_CONTROLS.findall(text)) > 2 + len(text) // 25:
        cause = (
            "binary data (NUL or control bytes), "
            "not text in UTF-8, Windows-1252 or UTF-16 with a byte-order mark"
        )
        raise NarrativeError(f"{name}: {cause}" if name else cause)
    return io.StringIO(text, newline=None).read()


def by_lines(stream: IO[bytes]) -> io.TextIOWrapper:
    """A seekable stream that is cut at its line ends. Each piece then goes to `decode_piece`."""
    width = json.detect_encoding(peek(stream, 4))  # UTF-16 writes a line end as two bytes
    return io.TextIOWrapper(stream, width, errors="surrogateescape")


def decode_piece(piece: str, name: object = None) -> str:
    return decode(piece.encode("utf-8", "surrogateescape"), name)


def peek(stream: IO[bytes], size: int) -> bytes:
    head = stream.read(size)
    stream.seek(0)
    return head


def read_document(stream: IO[bytes], name: object = None) -> str:
    """Decode a stream that holds one document. Reading stops at the size limit."""
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES or len(text := decode(data, name)) > MAX_CHARACTERS:
        raise NarrativeError(f"{name}: {TOO_LONG}" if name else TOO_LONG)
    return text


def read_text(path: str | PathLike[str]) -> str:
    """The text of a file, of a .gz file, or of standard input for "-"."""
    if str(path) == "-":
        return read_document(sys.stdin.buffer, "standard input")
    opener = gzip.open if Path(path).suffix.lower() == ".gz" else open
    try:
        with opener(path, "rb") as stream:
            return read_document(stream, path)  # type: ignore[arg-type]
    except DAMAGED as error:
        raise NarrativeError(f"{path}: damaged gzip file: {error}") from error
