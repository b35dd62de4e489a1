"""The files of a shard folder, and whose it is to change them."""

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
    """Shards, and bookkeeping under names that Parquet readers pass over.

    The manifest is written once every job is in `pending`, and the summary once every job has
    its shard. Whatever is stopped in between can be taken up from the files alone.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.manifest, self.summary = path / "_extraction.json", path / "_summary.json"
        self.failures, self.dropped = path / "_failures.jsonl", path / "_dropped.jsonl"
        self.pending = path / "_pending"
        self.unread = self.pending / "unread.jsonl"  # the failures that were met before parsing
        self.earlier = path / "_earlier"  # the shards that an unfinished run takes chains from

    def job(self, number: int) -> Path:
        return self.pending / f"{number:06}.job"

    def ready(self, number: int) -> Path:
        """The shard of a job that has nothing to parse."""
        return self.pending / f"{number:06}.ready"

    def shard(self, number: int) -> Path:
        return self.path / f"chains-{number:06}.parquet"

    def shards(self) -> list[Path]:
        return sorted(self.path.glob(SHARD_NAMES))

    def reusable(self) -> list[Path]:
        return [*self.shards(), *sorted(self.earlier.glob("*.shard"))]

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Take the folder for one run. The lock ends with the process, however that ends."""
        from filelock import FileLock, Timeout

        begun = (self.path / _LOCK).exists()
        if not (self.unread.exists() or self.earlier.exists()):
            check_replaceable(self.path, _LOCK if begun else self.manifest.name)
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
        """A hidden folder to plan in, so that input which cannot be read replaces nothing."""
        with TemporaryDirectory(prefix=STAGING_PREFIX, dir=self.path) as path:
            yield ShardFolder(Path(path))

    def adopt(self, draft: "ShardFolder", *, keep: bool) -> None:
        """Take a new plan, in an order that leaves no state which passes for another.

        To `keep` the old shards is to set them aside, so that no stop costs their parsing.
        """
        self.summary.unlink(missing_ok=True)
        shutil.rmtree(self.pending, ignore_errors=True)
        self.earlier.mkdir(exist_ok=True)
        for shard in self.shards():
            shard.rename(self.earlier / f"{shard.stem}-{uuid4().hex}.shard")
        if not keep:
            shutil.rmtree(self.earlier)
        for path in (self.manifest, self.failures):
            path.unlink(missing_ok=True)
        draft.dropped.replace(self.dropped)
        draft.pending.rename(self.pending)

    def tidy(self) -> None:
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
    """A JSON object that must have `key`."""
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
    """The distinct settings that made these chain files, with None for any that are not recorded.

    A part of a split has those that `split` noted of its own inputs.
    """
    found: list[dict[str, Any] | None] = []
    folders = (file.resolve().parent if file.match(SHARD_NAMES) else None for file in files)
    for source in dict.fromkeys(folders):
        own = [None]
        if source and (manifest := ShardFolder(source).manifest).exists():
            own = [read_json(manifest, "settings")["settings"]]
        elif source and (split := source.parent / SPLIT_MARKER).exists():
            own = read_json(split, "documents").get("extractions", own)
        found += [settings for settings in own if settings not in found]
    return found
