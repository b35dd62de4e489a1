"""What the components share: saving as bytes, and a pause of the garbage collector."""

import gc
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile, ZipInfo


class Archived(ABC):
    """A component that saves itself as a folder. For `nlp.to_bytes` that folder is zipped."""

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


@contextmanager
def collector_paused() -> Iterator[None]:
    """Objects that outlive a few young collections bring on full ones, which walk all of spaCy's
    tables and would take a twelfth of the pipeline's time. The switch is the whole process's, so
    only the main thread touches it. It works as a decorator too.
    """
    pause = gc.isenabled() and threading.current_thread() is threading.main_thread()
    try:
        if pause:
            gc.disable()
        yield
    finally:
        if pause:
            gc.enable()
