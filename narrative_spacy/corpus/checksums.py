"""A checksum of a whole shard, stored in its footer.

Parquet's own checksums cover only the data pages, not their headers or the footer.
"""

import mmap
import zlib
from pathlib import Path
from typing import TYPE_CHECKING

from narrative_spacy.errors import NarrativeError

if TYPE_CHECKING:
    from pyarrow.parquet import ParquetWriter

_LABEL = b"narrative_spacy.crc32="
_OFFSET_DIGITS, _DIGITS = 16, 24
"""A checksum has 24 hexadecimal digits: 16 for its own offset in the file, and 8 for a CRC-32."""


def reserve_checksum(writer: "ParquetWriter") -> None:
    """Put a placeholder in the footer, which `seal` replaces once the shard is written."""
    writer.add_key_value_metadata({b"narrative_spacy.checksum": _LABEL + b"0" * _DIGITS})


def seal(shard: bytearray | mmap.mmap) -> None:
    """Write the checksum over the placeholder that `reserve_checksum` left."""
    start = shard.rfind(_LABEL) + len(_LABEL)
    shard[start : start + _DIGITS] = _checksum(shard, start)


def seal_file(path: Path) -> None:
    with path.open("r+b") as stream, mmap.mmap(stream.fileno(), 0) as shard:
        seal(shard)


def verify(path: Path) -> bool:
    """Return whether the shard has a checksum, and raise an error if it does not match.

    When a user saves a shard again, Arrow copies the old checksum into the new file. It is then at
    another offset than the one it records, and the file counts as having no checksum.
    """
    if not path.stat().st_size:
        return False
    with path.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as shard:
        # A Parquet file ends with the footer, four bytes of its length, and four of "PAR1".
        footer = max(0, len(shard) - 8 - int.from_bytes(shard[-8:-4], "little"))
        start = shard.rfind(_LABEL, footer) + len(_LABEL)
        if shard[start : start + _OFFSET_DIGITS] != b"%016x" % start:
            return False
        if shard[start : start + _DIGITS] != _checksum(shard, start):
            raise NarrativeError(
                f"{path}: is damaged (it fails its checksum); delete it and make it again"
            )
    return True


def _checksum(shard: bytearray | mmap.mmap, start: int) -> bytes:
    with memoryview(shard) as content:
        crc = zlib.crc32(content[start + _DIGITS :], zlib.crc32(content[:start]))
    return b"%016x%08x" % (start, crc)
