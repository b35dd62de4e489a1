"""The files inside zip and tar archives. None is unpacked under its own name."""

import io
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO

from narrative_spacy.errors import NarrativeError
from narrative_spacy.texts.decoding import MAX_BYTES

Opener = Callable[[], IO[bytes]]
Members = Iterator[tuple[str, Opener]]
"""Each member's name, and a way to open it before the next is asked for."""


def zip_members(stream: IO[bytes]) -> Members:
    with zipfile.ZipFile(stream) as archive:
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            if not member.is_dir():
                yield member.filename, partial(archive.open, member)


def tar_members(stream: IO[bytes]) -> Members:
    """In the archive's own order: a compressed one can only be read from front to back."""
    with tarfile.open(fileobj=stream, mode="r|*") as archive:
        while member := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # RCV1 has 800,000
            if not member.isdir():
                yield member.name.removeprefix("./"), partial(_copy, archive, member)


def _copy(archive: tarfile.TarFile, member: tarfile.TarInfo) -> IO[bytes]:
    if not member.isfile() or (stream := archive.extractfile(member)) is None:
        raise NarrativeError("is a link or a device, not a file")
    if member.size <= MAX_BYTES:  # readers look at the first bytes and go back
        return io.BytesIO(stream.read())
    copy = tempfile.TemporaryFile()  # noqa: SIM115  # the caller closes it
    shutil.copyfileobj(stream, copy)
    copy.seek(0)
    return copy


ARCHIVES: dict[str, Callable[[IO[bytes]], Members]] = {
    ".zip": zip_members,
    **dict.fromkeys([".tar", ".tgz", ".tbz2", ".txz"], tar_members),
}
