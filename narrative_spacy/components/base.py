"""What the components share: batches, saving as bytes, and a pause of the garbage collector."""

import gc
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile, ZipInfo

from spacy.tokens import Doc
from spacy.util import raise_error

from narrative_spacy.parsing.parser import GROUP_WORDS, by_length

ErrorHandler = Callable[[str, Any, list[Doc], Exception], Any]


class Batched(ABC):
    """A component that works on many `Doc`s at once, and follows spaCy's contract for `pipe`."""

    name: str
    _error_handler: ErrorHandler = staticmethod(raise_error)

    @abstractmethod
    def annotate(self, docs: Sequence[Doc]) -> Sequence[Doc]:
        """The annotated `docs`."""

    def __call__(self, doc: Doc) -> Doc:
        return self.annotate([doc])[0]

    def pipe(self, docs: Iterable[Doc], *, batch_size: int | None = None) -> Iterator[Doc]:
        """Each `batch_size` documents end a batch, and long ones end it sooner."""
        stream = iter(docs)
        for first in stream:
            rest = islice(stream, batch_size - 1) if batch_size else stream
            for batch in by_length(chain([first], rest), GROUP_WORDS):
                yield from self._attempt(batch)

    def set_error_handler(self, error_handler: ErrorHandler) -> None:
        self._error_handler = error_handler

    def get_error_handler(self) -> ErrorHandler:
        return self._error_handler

    def _attempt(self, batch: list[Doc]) -> Sequence[Doc]:
        """A handler that does not raise loses only the documents that fail on their own."""
        try:
            return self.annotate(batch)
        except Exception as error:
            if len(batch) == 1 or self._error_handler is raise_error:
                self._error_handler(self.name, self, batch, error)
                return []
        return [done for doc in batch for done in self._attempt([doc])]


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
    tables and would take a fifth of the pipeline's time. The switch is the whole process's, so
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
