"""The file format of all weights: a NumPy archive that holds arrays and JSON, and no pickle.

The first member is named "narrative_spacy.KIND", and holds the version of that kind's contents.

Each other member is an array, or JSON if its name ends in ":json". A matrix that has a ":step"
member is stored as 8-bit multiples of one step for each row.
"""

import json
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.lib.npyio import NpzFile

from narrative_spacy.errors import NarrativeError

_JSON, _STEP = ":json", ":step"
_LEVELS = 63
"""A rounded weight is a whole number of steps, from -63 to 63. It compresses to about six bits."""
_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, NotImplementedError)


class StoredWeights:
    """The values of an open file by name. Each is read when it is asked for."""

    def __init__(self, archive: NpzFile, version: int) -> None:
        self._archive = archive
        self.version = version

    def __contains__(self, name: str) -> bool:
        return name in self._archive or name + _JSON in self._archive

    def __getitem__(self, name: str) -> Any:
        if name + _JSON in self._archive:
            return json.loads(self._archive[name + _JSON].tobytes())
        if name + _STEP in self._archive:
            return self._archive[name] * self._archive[name + _STEP]
        return self._archive[name]

    def group(self, prefix: str) -> dict[str, Any]:
        """The values whose names start with `prefix`, by the rest of their names."""
        names = (name.removesuffix(_JSON) for name in self._archive if not name.endswith(_STEP))
        return {name.removeprefix(prefix): self[name] for name in names if name.startswith(prefix)}


@dataclass(frozen=True)
class WeightsFormat:
    """Writes and reads one kind of weights, such as the resolver's."""

    kind: str
    version: int
    rounded: bool = False
    """Store each row of a floating-point matrix as int8 multiples of its own step."""
    compressed: bool = True
    unmarked_version: Callable[[NpzFile], int] | None = None
    """Finds the version of a file from release 0.1.0 or 0.2.0, which does not name its kind."""

    @property
    def _mark(self) -> str:
        return f"narrative_spacy.{self.kind}"

    def to_bytes(self, values: Mapping[str, Any]) -> bytes:
        """The file's content. Any value that is not an array is stored as JSON."""
        members: dict[str, Any] = {self._mark: self.version}
        for name, value in values.items():
            if not isinstance(value, np.ndarray):
                members[name + _JSON] = np.frombuffer(json.dumps(value).encode(), np.uint8)
            elif self.rounded and value.ndim == 2 and value.dtype.kind == "f":
                step = np.abs(value).max(axis=1, keepdims=True).clip(min=1e-12) / _LEVELS
                members[name] = np.rint(value / step).astype(np.int8)
                members[name + _STEP] = step.astype(np.float32)
            else:
                members[name] = value
        content = BytesIO()
        (np.savez_compressed if self.compressed else np.savez)(content, **members)
        return content.getvalue()

    @contextmanager
    def open(self, file: Path | bytes, source: str | None = None) -> Iterator[StoredWeights]:
        """Open a path or a file's content, which errors call `source`.

        A missing or malformed value that the `with` block meets is reported as damage too.
        """
        source = source or str(file)
        try:
            stream = BytesIO(file) if isinstance(file, bytes) else file.open("rb")
            with stream, NpzFile(stream, allow_pickle=False) as archive:
                version = self._version_of(archive)
                if version > self.version:
                    raise NarrativeError(
                        f"{source}: has format {version}; upgrade narrative-spacy to read it"
                    )
                yield StoredWeights(archive, version)
        except NarrativeError:
            raise
        except _DAMAGE as error:
            raise NarrativeError(
                f"{source}: is damaged, or is not a file of {self.kind} weights"
            ) from error

    def _version_of(self, archive: NpzFile) -> int:
        if self.unmarked_version and self._mark not in archive:
            return self.unmarked_version(archive)
        return int(archive[self._mark])
