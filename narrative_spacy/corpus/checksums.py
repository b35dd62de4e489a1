"""A checksum of a whole shard, in its footer. Parquet's own leave out headers and the footer."""

import mmap
import zlib
from pathlib import Path
from typing import TYPE_CHECKING

from narrative_spacy.errors import NarrativeError

if TYPE_CHECKING:
    from pyarrow.parquet import ParquetWriter

_LABEL = b"narrative_spacy.crc32="
_PLACE, _DIGITS = 16, 24  # hexadecimal digits: the checksum's own offset, and then a CRC-32


def reserve_checksum(writer: "ParquetWriter") -> None:
    """Leave room for `seal` in the footer."""
    writer.add_key_value_metadata({b"narrative_spacy.checksum": _LABEL + b"0" * _DIGITS})


def seal(shard: bytearray | mmap.mmap) -> None:
    start = shard.rfind(_LABEL) + len(_LABEL)
    shard[start : start + _DIGITS] = _checksum(shard, start)


def seal_file(path: Path) -> None:
    with path.open("r+b") as stream, mmap.mmap(stream.fileno(), 0) as shard:
        seal(shard)


def verify(path: Path) -> bool:
    """Refuse a shard that was damaged after `seal`. False for a file that has no checksum.

    Arrow copies the checksum into a table that is saved again, where its offset shows it up.
    """
    if not path.stat().st_size:
        return False
    with path.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as shard:
        footer = max(0, len(shard) - 8 - int.from_bytes(shard[-8:-4], "little"))
        start = shard.rfind(_LABEL, footer) + len(_LABEL)
        if shard[start : start + _PLACE] != b"%016x" % start:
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
