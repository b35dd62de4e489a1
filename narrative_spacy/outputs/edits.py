"""Detect whether a user has edited a file since we wrote it.

A CSV or JSON Lines file has no place for a checksum, so it goes in a hidden file beside the output.
"""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path

from narrative_spacy.outputs.kinds import DAMAGED_GZIP, NACHOS_SIGNATURES, open_unpacked

CHECKSUM_SUFFIX = ".checksum"
_BLOCK_BYTES = 1 << 20


def file_digest(paths: Iterable[Path]) -> str:
    """Return the first 128 bits of the SHA-256 of the files' joined bytes, in hexadecimal."""
    hasher = hashlib.sha256()
    for path in paths:
        with path.open("rb") as stream:
            while block := stream.read(_BLOCK_BYTES):
                hasher.update(block)
    return hasher.hexdigest()[:32]


def checksum_file(output: Path) -> Path:
    """Return the hidden file that holds the checksum of `output`, whether or not it exists."""
    real = output.resolve()
    return real.with_name(f".{real.name}{CHECKSUM_SUFFIX}")


def matches_checksum(output: Path) -> bool:
    """Return whether `output` has a saved checksum and still matches it."""
    saved = checksum_file(output)
    return saved.is_file() and saved.read_bytes().strip() == file_digest([output]).encode()


def same_content(first: Path, second: Path) -> bool:
    """Return whether two files are equal, apart from compression and a Nachos signature line."""
    try:
        return all(a == b for a, b in zip_longest(_lines(first), _lines(second)))
    except DAMAGED_GZIP:
        return False


def _lines(path: Path) -> Iterator[bytes]:
    with open_unpacked(path) as stream:
        yield from (line for line in stream if line not in NACHOS_SIGNATURES)
