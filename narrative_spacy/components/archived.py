"""`nlp.to_bytes` for components that save themselves as a folder."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile, ZipInfo


class Archived(ABC):
    """The folder as a zip. Without these methods spaCy would leave the component's data out."""

    @abstractmethod
    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None: ...

    @abstractmethod
    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Any: ...

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        buffer = BytesIO()
        with TemporaryDirectory() as folder, ZipFile(buffer, "w") as archive:
            self.to_disk(folder)
            for file in sorted(filter(Path.is_file, Path(folder).rglob("*"))):
                archive.writestr(ZipInfo(file.relative_to(folder).as_posix()), file.read_bytes())
        return buffer.getvalue()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Any:
        with TemporaryDirectory() as folder, ZipFile(BytesIO(data)) as archive:
            archive.extractall(folder)
            return self.from_disk(folder)
