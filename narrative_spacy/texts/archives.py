"""The files inside zip and tar archives. None is unpacked under its own name."""

import io
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Any, cast

from narrative_spacy.errors import NarrativeError
from narrative_spacy.texts.decoding import MAX_BYTES, MAX_FILE_BYTES

Opener = Callable[[], IO[bytes]]
Members = Iterator[tuple[str, Opener]]
"""Each member's name, and a function that opens it. Call that before asking for the next."""


def open_package(data: bytes) -> zipfile.ZipFile:
    """Open the zip archive of a .docx, .xlsx or .epub file, unless it unpacks past the limit."""
    package = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in package.infolist()) > MAX_FILE_BYTES:
        raise NarrativeError(f"unpacks to more than the limit of {MAX_FILE_BYTES:,} bytes")
    return package


def zip_members(stream: IO[bytes]) -> Members:
    """Yield the files of a zip archive in order of name."""
    with zipfile.ZipFile(stream) as archive:
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            if not member.is_dir():
                yield member.filename, partial(archive.open, member)


class _TarHeader(tarfile.TarInfo):
    """Tells the archive about each block that is no header, which `tarfile` passes in silence."""

    @classmethod
    def fromtarfile(cls, archive: Any) -> Any:
        try:
            header = super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            archive.is_damaged |= isinstance(error, tarfile.InvalidHeaderError)  # type: ignore[attr-defined]
            archive.has_ended |= isinstance(error, tarfile.EOFHeaderError)  # type: ignore[attr-defined]
            raise
        # Zeros pad an archive to a whole record. Anywhere else they stand for a lost member.
        archive.is_damaged |= archive.has_ended and header.offset % tarfile.RECORDSIZE > 0
        archive.has_ended = False
        return header


class _TarArchive(tarfile.TarFile):
    tarinfo = _TarHeader
    ignore_zeros = True  # so that reading goes on at the next sound header
    is_damaged = False
    """Whether a header was unreadable, or overwritten with zeros."""
    has_ended = False
    """Whether the end-of-archive block has come since the last member."""


def tar_members(stream: IO[bytes]) -> Members:
    """Yield the files of a tar archive in its own order, and then raise if any may be missing."""
    with _TarArchive.open(fileobj=stream) as archive:
        while member := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # RCV1 has 800,000
            name = member.name.removeprefix("./")
            if member.isfile():
                # Readers go back to a file's start, which is slow in a compressed archive.
                with _temporary_copy(archive, member) as copy:
                    yield name, lambda: copy
            elif not member.isdir():
                yield name, _refuse_link
        if archive.is_damaged:
            raise NarrativeError("the archive is damaged, and some of its files could not be found")
        if not archive.has_ended:
            raise NarrativeError("the archive is cut short, and any later files are missing")


def _temporary_copy(archive: tarfile.TarFile, member: tarfile.TarInfo) -> IO[bytes]:
    copy = io.BytesIO() if member.size <= MAX_BYTES else tempfile.TemporaryFile()  # noqa: SIM115
    try:
        shutil.copyfileobj(cast(IO[bytes], archive.extractfile(member)), copy)
    except (tarfile.ReadError, EOFError) as error:
        copy.close()
        cause = f"the archive is cut short in {member.name!r}, and any later files are missing"
        raise NarrativeError(cause) from error
    copy.seek(0)
    return copy


def _refuse_link() -> IO[bytes]:
    raise NarrativeError("is a link or a device, not a file")


ARCHIVES: dict[str, Callable[[IO[bytes]], Members]] = {
    ".zip": zip_members,
    **dict.fromkeys([".tar", ".tgz", ".tbz2", ".txz"], tar_members),
}
