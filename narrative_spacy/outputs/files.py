"""Outputs appear whole or not at all."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from narrative_spacy.errors import NarrativeError

STAGING_PREFIX = ".partial-"


@contextmanager
def _staging(target: Path) -> Iterator[Path]:
    """A scratch folder beside `target`, so that a rename from it stays on one file system."""
    target.parent.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=STAGING_PREFIX, dir=target.parent))
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def new_file(target: Path) -> Iterator[Path]:
    """Yield a path to write. It replaces `target` when the block ends without an error."""
    if target.is_dir():
        raise NarrativeError(f"{target}: is a folder; name a file to write")
    with _staging(target) as folder:
        yield folder / target.name
        (folder / target.name).replace(target)


def check_replaceable(target: Path, marker: str) -> None:
    """Refuse a `target` that holds anything, unless the file `marker` shows it to be our output."""
    if target.is_file() or (
        target.is_dir() and any(target.iterdir()) and not (target / marker).is_file()
    ):
        raise NarrativeError(f"{target}: exists and has no {marker}; choose a new or empty folder")


@contextmanager
def new_folder(target: Path, marker: str, stale: str | None = None) -> Iterator[Path]:
    """Yield an empty folder to fill. It replaces `target` when the block ends without an error.

    Every file in `target` that the block did not write stays, unless the glob `stale` matches it.
    """
    check_replaceable(target, marker)
    if target.resolve() == Path.cwd():  # replacing it would leave the shell in a deleted folder
        raise NarrativeError(f"{target}: is the current folder; name a folder inside it")
    target = target.resolve()
    with _staging(target) as folder:
        new, old = folder / "new", folder / "old"
        new.mkdir()
        yield new
        if target.exists():
            _carry_over(target, new, set(target.glob(stale)) if stale else set())
            target.rename(old)
        new.rename(target)


def _carry_over(old: Path, new: Path, stale: set[Path]) -> None:
    for path in set(old.iterdir()) - stale:
        copy = new / path.name
        if path.is_dir() and not path.is_symlink():
            copy.mkdir(exist_ok=True)
            _carry_over(path, copy, stale)
        elif not copy.exists():
            shutil.copy2(path, copy, follow_symlinks=False)
