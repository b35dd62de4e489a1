"""What the components share: working in batches, and saving as bytes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from io import BytesIO
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile, ZipInfo

from spacy.tokens import Doc
from spacy.util import raise_error

from narrative_spacy.parsing.tidied import GROUP_WORDS, by_length

ErrorHandler = Callable[[str, Any, list[Doc], Exception], Any]
SMALL_BATCH_TOKENS = 2000
"""For components that allocate many objects. Small batches keep garbage collection cheap."""


class Batched(ABC):
    """A component that works on many `Doc`s at once, and follows spaCy's contract for `pipe`."""

    name: str
    batch_tokens = GROUP_WORDS
    _error_handler: ErrorHandler = staticmethod(raise_error)

    @abstractmethod
    def annotate(self, docs: Sequence[Doc]) -> Sequence[Doc]:
        """The annotated `docs`."""

    def __call__(self, doc: Doc) -> Doc:
        return self.annotate([doc])[0]

    def pipe(self, docs: Iterable[Doc], *, batch_size: int | None = None) -> Iterator[Doc]:
        """Annotate `docs` in batches of at most `batch_size`, and of about `batch_tokens`."""
        stream = iter(docs)
        for first in stream:
            rest = islice(stream, batch_size - 1) if batch_size else stream
            for batch in by_length(chain([first], rest), self.batch_tokens):
                yield from self._annotate_or_report(batch)

    def set_error_handler(self, error_handler: ErrorHandler) -> None:
        self._error_handler = error_handler

    def get_error_handler(self) -> ErrorHandler:
        return self._error_handler

    def _annotate_or_report(self, batch: list[Doc]) -> Sequence[Doc]:
        """The annotated `batch`. If the error handler does not raise, a batch that fails is tried
        again one document at a time, and only those that still fail are dropped.
        """
        try:
            return self.annotate(batch)
        except Exception as error:
            if len(batch) == 1 or self._error_handler is raise_error:
                self._error_handler(self.name, self, batch, error)
                return []
        return [done for doc in batch for done in self._annotate_or_report([doc])]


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
