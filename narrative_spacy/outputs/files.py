"""Writing outputs whole or not at all, without overwriting a user's files or edits.

A command calls `check_file` or `check_folder` before its work, and `output_file` or `new_folder`
after it. An output is first written in a hidden staging folder, and then renamed into place.
"""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from narrative_spacy.errors import NarrativeError
from narrative_spacy.outputs.edits import (
    CHECKSUM_SUFFIX,
    checksum_file,
    file_digest,
    matches_checksum,
    same_content,
)
from narrative_spacy.outputs.kinds import DRAFT, FileKind

STAGING_PREFIX = ".partial-"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def check_file(target: Path, kind: FileKind) -> None:
    """Refuse a `target` that cannot be written, or that is not our own unedited file of `kind`."""
    _check_destination(target, kind)
    if _may_hold_edits(target, kind):
        raise _edited(target)


def _check_destination(target: Path, kind: FileKind) -> None:
    """Refuse a `target` that cannot be written, or that does not start as a file of `kind`."""
    if target.is_dir():
        raise NarrativeError(f"{target}: is a folder; name a file to write")
    if target.exists():
        if not target.is_file():
            raise NarrativeError(f"{target}: is not a regular file; name a file to write")
        if target.stat().st_size and not kind.recognises(target):
            raise _edited(target) if kind is DRAFT else _not_ours(target, kind)
        if not os.access(target, os.W_OK):
            raise NarrativeError(f"{target}: is read-only; choose another name")
    _check_writable(target.resolve().parent, target)


def _may_hold_edits(target: Path, kind: FileKind) -> bool:
    has_content = target.exists() and target.stat().st_size > 0
    return kind.editable and has_content and not matches_checksum(target)


def _edited(target: Path) -> NarrativeError:
    return NarrativeError(
        f"{target}: exists and may hold your changes; "
        "choose another name, so as not to overwrite it, or delete it first"
    )


def _not_ours(target: Path, kind: FileKind) -> NarrativeError:
    return NarrativeError(
        f"{target}: exists and is not {kind.name} that narrative-spacy wrote; "
        "choose another name, so as not to overwrite it"
    )


def check_replaceable(target: Path, marker: str) -> None:
    """Refuse a folder that cannot be written, or that holds anything without our file `marker`."""
    if target.exists() and not (target.is_dir() and _is_ours_or_empty(target, marker)):
        raise NarrativeError(f"{target}: exists and has no {marker}; choose a new or empty folder")
    _check_writable(target.resolve(), target)


def check_folder(target: Path, marker: str) -> None:
    """Refuse a `target` that `new_folder` cannot replace."""
    check_replaceable(target, marker)
    # Replacing it would leave the shell in a deleted folder.
    if target.resolve() == Path.cwd() and not os.path.ismount(Path.cwd()):
        raise NarrativeError(f"{target}: is the current folder; name a folder inside it")


def _is_ours_or_empty(folder: Path, marker: str) -> bool:
    """Return whether `folder` holds our file `marker`, or nothing of the user's.

    A run that was killed leaves its staging folder, perhaps with the marker still in it.
    """
    if (folder / marker).is_file() or any(folder.glob(f"{STAGING_PREFIX}*/*/{marker}")):
        return True
    ignored = ("lost+found", f"{STAGING_PREFIX}*", f".*{CHECKSUM_SUFFIX}")
    return all(any(map(path.match, ignored)) for path in folder.iterdir())


def _check_writable(folder: Path, target: Path) -> None:
    """Refuse `target` if a trial write in `folder`, or its nearest existing parent, fails.

    Permission bits are not enough: they show neither quotas nor the rules of a network share.
    """
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    try:
        os.rmdir(tempfile.mkdtemp(prefix=STAGING_PREFIX, dir=nearest))
    except OSError as error:
        raise NarrativeError(f"{target}: cannot write in {nearest}: {error.strerror}") from error


@contextmanager
def naming_failures(target: Path) -> Iterator[None]:
    """Name `target` in an OSError that names a staged file, or a full disk and no file."""
    try:
        yield
    except OSError as error:
        is_staged = STAGING_PREFIX in str(error.filename)
        is_full_disk = error.errno in _NO_ROOM and not error.filename
        if error.errno and (is_staged or is_full_disk):
            raise OSError(error.errno, os.strerror(error.errno), str(target)) from error
        raise


@contextmanager
def _staging(parent: Path) -> Iterator[Path]:
    """Yield a new hidden folder in `parent`, and delete it afterwards."""
    parent.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=STAGING_PREFIX, dir=parent))
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def output_file(target: Path, kind: FileKind) -> Iterator[Path]:
    """Yield a path to write, which then replaces `target` unless that would lose a user's work.

    An editable `target` must match its saved checksum. One that has none, such as a copy or the
    output of an earlier release, must have the same content as the new file.
    """
    _check_destination(target, kind)
    if checksum_file(target).exists() and _may_hold_edits(target, kind):
        raise _edited(target)
    with new_file(target) as path:
        yield path
        if _may_hold_edits(target, kind) and not same_content(target, path):
            raise _edited(target)
    if kind.editable:
        with new_file(checksum_file(target)) as path:
            path.write_text(file_digest([target]) + "\n")


@contextmanager
def new_file(target: Path) -> Iterator[Path]:
    """Yield a path to write. It replaces `target` when the block ends without an error."""
    real = target.resolve()
    with naming_failures(target), _staging(real.parent) as folder:
        yield folder / target.name
        try:
            (folder / target.name).replace(real)
        except OSError as error:
            if error.errno != errno.EBUSY:  # a single file that is mounted into a container
                raise
            shutil.copyfile(folder / target.name, real)


@contextmanager
def new_folder(target: Path, marker: str, stale: str | None = None) -> Iterator[Path]:
    """Yield an empty folder to fill. It replaces `target` when the block ends without an error.

    Every file in `target` that the block did not write stays, unless the glob `stale` matches it.
    """
    check_folder(target, marker)
    real = target.resolve()
    in_place = real.exists() and not _can_rename(real)
    with naming_failures(target), _staging(real if in_place else real.parent) as folder:
        new, old = folder / "new", folder / "old"
        new.mkdir()
        yield new
        outdated = {*real.glob(f"{STAGING_PREFIX}*"), *(real.glob(stale) if stale else ())}
        if in_place:
            _move_in(new, real, old, marker, outdated)
        elif real.exists():
            _copy_missing(real, new, outdated)
            _rename_all([(real, old), (new, real)])
        else:
            new.rename(real)


def _can_rename(folder: Path) -> bool:
    """Return False for a mount point, and for a folder whose parent is read-only.

    This tries a rename, because `os.path.ismount` does not detect bind mounts.
    """
    with suppress(OSError), _staging(folder) as inside, _staging(folder.parent) as outside:
        inside.rename(outside / "moved")
        return True
    return False


def _move_in(new: Path, target: Path, old: Path, marker: str, stale: set[Path]) -> None:
    """Move the files of `new` into `target`, and those that they replace into `old`.

    All old files are moved out first, so that a killed run never leaves old and new files mixed.
    The marker is the first to be moved out and the last to be moved in.
    """
    written = [path.relative_to(new) for path in new.rglob("*") if path.is_file()]
    replaced = {path.relative_to(target) for path in stale if path.is_file()}
    replaced |= {name for name in written if (target / name).exists()}
    leaving = sorted(replaced, key=lambda name: name != Path(marker))
    coming = sorted(written, key=lambda name: name == Path(marker))
    _rename_all([(target / n, old / n) for n in leaving] + [(new / n, target / n) for n in coming])


def _rename_all(moves: list[tuple[Path, Path]]) -> None:
    """Make every move or, after an error or Ctrl-C, none."""
    done = []
    try:
        for source, destination in moves:
            destination.parent.mkdir(parents=True, exist_ok=True)
            source.rename(destination)
            done.append((source, destination))
    except BaseException:
        for source, destination in reversed(done):
            destination.rename(source)
        raise


def _copy_missing(old: Path, new: Path, stale: set[Path]) -> None:
    """Copy into `new` each file of `old` that `new` lacks, except the `stale` ones."""
    for path in set(old.iterdir()) - stale:
        copy = new / path.name
        if path.is_dir() and not path.is_symlink():
            copy.mkdir(exist_ok=True)
            _copy_missing(path, copy, stale)
        elif not copy.exists():
            shutil.copy2(path, copy, follow_symlinks=False)
