"""One rule for every output: it replaces only our own, and appears whole or not at all.

A command calls `check_file` or `check_folder` before its work, and `output_file` or `new_folder`
after it.
"""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from narrative_spacy.errors import NarrativeError
from narrative_spacy.outputs.kinds import DRAFT, FileKind

STAGING_PREFIX = ".partial-"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def check_file(target: Path, kind: FileKind) -> None:
    """Refuse a `target` that cannot be written, or that holds anything but our own `kind`."""
    if target.is_dir():
        raise NarrativeError(f"{target}: is a folder; name a file to write")
    if target.exists():
        if not target.is_file():
            raise NarrativeError(f"{target}: is not a regular file; name a file to write")
        if target.stat().st_size and not kind.recognises(target):
            whose = f"is not {kind.name} that narrative-spacy wrote"
            cause = "may hold your changes" if kind is DRAFT else whose
            raise NarrativeError(
                f"{target}: exists and {cause}; choose another name, so as not to overwrite it"
            )
        if not os.access(target, os.W_OK):
            raise NarrativeError(f"{target}: is read-only; choose another name")
    _check_writable(target.resolve().parent, target)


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
    """A run that was killed leaves its staging folder, perhaps with the marker still in it."""
    names = [path.name for path in folder.iterdir() if path.name != "lost+found"]
    return (
        (folder / marker).is_file()
        or any(folder.glob(f"{STAGING_PREFIX}*/*/{marker}"))
        or all(name.startswith(STAGING_PREFIX) for name in names)
    )


def _check_writable(folder: Path, target: Path) -> None:
    """Only trying tells: permissions say nothing of quotas, or of what root may do on a share."""
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    try:
        os.rmdir(tempfile.mkdtemp(prefix=STAGING_PREFIX, dir=nearest))
    except OSError as error:
        raise NarrativeError(f"{target}: cannot write in {nearest}: {error.strerror}") from error


@contextmanager
def naming_failures(target: Path) -> Iterator[None]:
    """Put `target` in the error of a full disk, which names no file or only a staged one."""
    try:
        yield
    except OSError as error:
        staged = STAGING_PREFIX in str(error.filename)
        if error.errno and (staged or (error.errno in _NO_ROOM and not error.filename)):
            raise OSError(error.errno, os.strerror(error.errno), str(target)) from error
        raise


@contextmanager
def _staging(parent: Path) -> Iterator[Path]:
    parent.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=STAGING_PREFIX, dir=parent))
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def output_file(target: Path, kind: FileKind) -> Iterator[Path]:
    """`new_file` for a name that a user chose."""
    check_file(target, kind)
    with new_file(target) as path:
        yield path


@contextmanager
def new_file(target: Path) -> Iterator[Path]:
    """Yield a path to write. It replaces `target` when the block ends without an error."""
    if target.is_dir():
        raise NarrativeError(f"{target}: is a folder; name a file to write")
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
            _carry_over(real, new, outdated)
            _rename_all([(real, old), (new, real)])
        else:
            new.rename(real)


def _can_rename(folder: Path) -> bool:
    """Not so for a mount point, or in a parent that is read-only. `ismount` misses bind mounts."""
    with suppress(OSError), _staging(folder) as inside, _staging(folder.parent) as outside:
        inside.rename(outside / "moved")
        return True
    return False


def _move_in(new: Path, target: Path, old: Path, marker: str, stale: set[Path]) -> None:
    """All old files leave before a new one comes, so that no kill leaves a mixture of the two."""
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


def _carry_over(old: Path, new: Path, stale: set[Path]) -> None:
    for path in set(old.iterdir()) - stale:
        copy = new / path.name
        if path.is_dir() and not path.is_symlink():
            copy.mkdir(exist_ok=True)
            _carry_over(path, copy, stale)
        elif not copy.exists():
            shutil.copy2(path, copy, follow_symlinks=False)
