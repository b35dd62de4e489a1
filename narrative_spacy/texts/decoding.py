"""From bytes to text, and how much text one document may hold."""

import codecs
import io
import json
from typing import IO

from narrative_spacy.errors import NarrativeError

MAX_CHARACTERS = 10_000_000
MAX_BYTES = 4 * MAX_CHARACTERS
MAX_FILE_BYTES = 10 * MAX_BYTES
"""For a file that is read whole and holds more than one text, such as markup or many records."""
TOO_LONG = f"longer than the limit of {MAX_CHARACTERS:,} characters a document; split it"


def decode(data: bytes, name: object = None, encoding: str | None = None) -> str:
    """Return `data` as text, without a byte-order mark and with "\\n" for every line end.

    Args:
        data: Without an `encoding`, whatever ftfy reads: UTF-8, even with stray bytes,
            Windows-1252, or UTF-16 with a byte-order mark.
        name: The file's name, with which an error's message begins.
        encoding: One of Python's codecs.
    """
    import ftfy

    place = f"{name}: " if name else ""
    try:
        if encoding:
            text = data.decode(encoding)
        else:
            text = ftfy.fix_encoding(ftfy.guess_bytes(data.removeprefix(codecs.BOM_UTF8))[0])
    except UnicodeError as error:
        raise NarrativeError(f"{place}{error}") from error
    if "\0" in text:
        cause = "binary data (NUL bytes); if it is text, name its encoding with --encoding"
        raise NarrativeError(place + cause)
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def is_utf8(data: bytes) -> bool:
    return len(data.decode("utf-8", "ignore").encode()) == len(data)


def check_encoding(encoding: str) -> None:
    """Raise unless `encoding` names one of Python's text codecs."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError) as error:
        examples = "such as utf-8, utf-32, cp1250 or mac-roman"
        raise NarrativeError(f"no encoding is named {encoding!r}; give one {examples}") from error


def by_lines(
    stream: IO[bytes], encoding: str | None = None, newline: str | None = None
) -> io.TextIOWrapper:
    """Wrap a seekable stream for reading by lines. Pass each line to `decode_piece`.

    Bytes that cannot be decoded are kept as surrogates, so that they spoil only their own line.
    """
    codec = encoding or json.detect_encoding(peek(stream, 4))  # UTF-16's line end is two bytes
    return io.TextIOWrapper(stream, codec, errors="surrogateescape", newline=newline)


def decode_piece(piece: str, name: object = None, encoding: str | None = None) -> str:
    """Return text from `by_lines` with its undecoded bytes read as `decode` reads them.

    With an `encoding`, such bytes are an error.
    """
    data = piece.encode("utf-8", "surrogateescape")
    if encoding and data != piece.encode("utf-8", "ignore"):
        raise NarrativeError(f"holds bytes that are not {encoding}")
    return decode(data, name, "utf-8" if encoding or piece.isascii() else None)


def peek(stream: IO[bytes], size: int) -> bytes:
    """Return the first bytes of a stream, and rewind it."""
    head = stream.read(size)
    stream.seek(0)
    return head


def read_document(stream: IO[bytes], encoding: str | None = None) -> str:
    """Decode a stream that holds one document. Reading stops at the size limit."""
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES or len(text := decode(data, None, encoding)) > MAX_CHARACTERS:
        raise NarrativeError(TOO_LONG)
    return text


def read_whole(stream: IO[bytes], advice: str = "split it") -> bytes:
    """Return all bytes of a stream. Past the size limit, raise an error that ends in `advice`."""
    data = stream.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise NarrativeError(f"larger than the limit of {MAX_FILE_BYTES:,} bytes; {advice}")
    return data
