"""The files of a shard folder, and the lock and the steps by which `extract` changes them."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

from narrative_spacy.errors import NarrativeError
from narrative_spacy.outputs.files import (
    STAGING_PREFIX,
    check_replaceable,
    naming_failures,
    new_file,
)

SHARD_NAMES = f"chains-{'[0-9]' * 6}.parquet"
SPLIT_MARKER = "_split.json"
_LOCK = ".extraction.lock"


class ShardFolder:
    """The paths in a folder that `extract` writes.

    Bookkeeping files have names that start with "_" or ".", which Parquet readers skip. The
    manifest lists the jobs once they are all in `pending`, and the summary is written once each
    has its shard. A run that is interrupted at any point can be resumed from these files.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.manifest, self.summary = path / "_extraction.json", path / "_summary.json"
        self.failures, self.dropped = path / "_failures.jsonl", path / "_dropped.jsonl"
        self.pending = path / "_pending"
        self.unread = self.pending / "unread.jsonl"  # the input that could not be read
        self.earlier = path / "_earlier"  # the old shards, which an unfinished run reuses
        self.ledger = self.earlier / "ledger"  # the keys of the unfinished run's documents

    def job(self, number: int) -> Path:
        return self.pending / f"{number:06}.job"

    def ready(self, number: int) -> Path:
        """Return the path of the pending shard of a job whose documents were all parsed before."""
        return self.pending / f"{number:06}.ready"

    def shard(self, number: int) -> Path:
        return self.path / f"chains-{number:06}.parquet"

    def shards(self) -> list[Path]:
        return sorted(self.path.glob(SHARD_NAMES))

    def reusable(self) -> list[Path]:
        """Return the shards, and those that an interrupted run has moved to `earlier`."""
        return [*self.shards(), *sorted(self.earlier.glob("*.shard"))]

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Lock the folder for one run. The system releases the lock if the process is killed."""
        from filelock import FileLock, Timeout

        was_locked = (self.path / _LOCK).exists()
        if not (self.unread.exists() or self.earlier.exists()):
            check_replaceable(self.path, _LOCK if was_locked else self.manifest.name)
        self.path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.path / _LOCK)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise NarrativeError(f"{self.path}: another extraction is writing here") from None
        try:
            for leftover in self.path.glob(f"{STAGING_PREFIX}*"):
                shutil.rmtree(leftover, ignore_errors=True)
            with naming_failures(self.path):
                yield
        finally:
            lock.release()

    @contextmanager
    def draft(self) -> Iterator["ShardFolder"]:
        """Yield a hidden folder to plan in, so that a plan that fails changes nothing here."""
        with TemporaryDirectory(prefix=STAGING_PREFIX, dir=self.path) as path:
            yield ShardFolder(Path(path))

    def adopt(self, draft: "ShardFolder", settings: dict[str, Any], *, keep: bool) -> None:
        """Replace this folder's plan by the one in `draft`, which was made with `settings`.

        With `keep` the old shards move to `earlier`, so that an interrupted run can reuse them.
        The order of the steps matters. After each, the folder counts as unfinished, no jobs lie
        beside another plan's manifest, and the manifest has the settings of the shards.
        """
        self.summary.unlink(missing_ok=True)
        shutil.rmtree(self.pending, ignore_errors=True)
        self.earlier.mkdir(exist_ok=True)
        if keep:
            for shard in self.shards():
                shard.rename(self.earlier / f"{shard.stem}-{uuid4().hex}.shard")
        else:
            for shard in self.reusable():
                shard.unlink()
        write_json(self.manifest, {"settings": settings})
        self.failures.unlink(missing_ok=True)
        draft.ledger.replace(self.ledger)
        draft.dropped.replace(self.dropped)
        draft.pending.rename(self.pending)

    def tidy(self) -> None:
        """Delete the files that only an unfinished run needs."""
        for scratch in (self.earlier, self.pending):
            shutil.rmtree(scratch, ignore_errors=True)


def write_durably(target: Path, data: bytes) -> None:
    """Write `target` whole or not at all, even if the power fails."""
    with new_file(target) as path, path.open("wb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


def write_json(target: Path, value: Any) -> None:
    write_durably(target, json.dumps(value, indent=1).encode() + b"\n")


def read_json(path: Path, key: str) -> Any:
    """Return the JSON object in a bookkeeping file, which counts as damaged if it lacks `key`."""
    try:
        if key not in (value := json.loads(path.read_bytes())):
            raise ValueError(f"it has no {key!r}")
        return value
    except (ValueError, TypeError) as error:
        raise NarrativeError(f"{path}: is damaged ({error}); extract to a new folder") from error


def check_finished(path: Path) -> None:
    """Refuse a folder that `extract` began and did not finish, or that has since lost shards."""
    folder = ShardFolder(path)
    if folder.summary.exists():
        is_whole = len(folder.shards()) >= read_json(folder.summary, "shards")["shards"]
    else:
        is_whole = not (
            folder.manifest.exists() or folder.pending.exists() or folder.earlier.exists()
        )
    if not is_whole:
        raise NarrativeError(f"{path}: the extraction is unfinished; run the same extract again")


def extractions_of(files: Iterable[Path]) -> list[dict[str, Any] | None]:
    """Return the distinct settings and releases that made these files, or None if unrecorded.

    For a part of a split, they are the settings of the split's inputs.
    """
    found: list[dict[str, Any] | None] = []
    folders = (file.resolve().parent if file.match(SHARD_NAMES) else None for file in files)
    for source in dict.fromkeys(folders):
        own = [None]
        if source and (manifest := ShardFolder(source).manifest).exists():
            recorded = read_json(manifest, "settings")
            own = [recorded["settings"] | recorded.get("releases", {})]
        elif source and (split := source.parent / SPLIT_MARKER).exists():
            own = read_json(split, "documents").get("extractions", own)
        found += [settings for settings in own if settings not in found]
    return found
