"""The shard function, which every engine runs: one job in, one shard's bytes out."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from threadpoolctl import threadpool_limits

from narrative_spacy.coref.cast.cast_table import Cast
from narrative_spacy.corpus.schema import StoryRecord
from narrative_spacy.errors import NarrativeError
from narrative_spacy.jobs.casts import resolve_with_cast
from narrative_spacy.jobs.plan import read_job
from narrative_spacy.texts.decoding import MAX_CHARACTERS
from narrative_spacy.texts.documents import Document, describe

if TYPE_CHECKING:
    from spacy.language import Language

ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"], "1"
)
"""The environment of a worker process."""
DEATHS_WHILE_LOADING = 3
CANNOT_LOAD = "workers die while loading the pipeline; try --workers 1"
_BYTES_A_CHARACTER = 500
_BATCH_CHARACTERS = 100_000
_NEW_STRINGS = 200_000

Extracted = tuple[StoryRecord, Cast]
"""A document's story, and the rows of its cast that were met."""


class CrashLog:
    """Empty files beside a job. They work alike for every engine, and last for one run."""

    def __init__(self, job: Path) -> None:
        self._folder = job.with_suffix(".crashes")

    @property
    def attempts(self) -> int:
        return len(list(self._folder.glob("attempt-*")))

    @contextmanager
    def loading(self) -> Iterator[None]:
        """Leave a mark if the worker dies in the block, and give up after several."""
        self._folder.mkdir(exist_ok=True)
        deaths = len(list(self._folder.glob("loading-*")))
        if deaths >= DEATHS_WHILE_LOADING:
            raise NarrativeError(CANNOT_LOAD)
        mark = self._folder / f"loading-{deaths}"
        mark.touch()
        try:
            yield
        finally:
            mark.unlink(missing_ok=True)

    def begin(self) -> None:
        (self._folder / f"attempt-{self.attempts}").touch()

    def was_fatal(self, document: int) -> bool:
        return (self._folder / f"document-{document}").exists()

    @contextmanager
    def watching(self, document: int) -> Iterator[None]:
        mark = self._folder / f"document-{document}"
        mark.touch()
        yield
        mark.unlink()


@dataclass(frozen=True)
class Pipeline:
    """A pipeline that has yet to be loaded.

    Attributes:
        load: Called in each worker.
        identity: Whatever the chains depend on. A folder is resumed only while it stays equal.
        memory: The bytes that one loaded copy needs.
    """

    load: Callable[[], "Language"]
    identity: dict[str, str]
    memory: int = 1 << 30

    def memory_for(self, characters: int) -> int:
        """The bytes that a worker needs for a job of this size."""
        return self.memory + characters * _BYTES_A_CHARACTER


class Worker:
    def __init__(self, load: Callable[[], "Language"]) -> None:
        self._load = load
        self._nlp: Language | None = None
        self._most_strings = 0

    def __call__(self, job: Path, first_document: int) -> bytes:
        by_place, shard = read_job(job, first_document)
        documents, log = list(by_place.values()), CrashLog(job)
        with log.loading():
            nlp = self._pipeline()
        log.begin()
        with threadpool_limits(1):
            # One death may be chance. After two, go slowly enough to see which document kills.
            watch = log.attempts > 2
            results = _watched(nlp, documents, log) if watch else _batched(nlp, documents)
            for place, document, result in zip(by_place, documents, results, strict=True):
                if isinstance(result, str):
                    shard.fail(place, document, result)
                else:
                    shard.add(place, document, *result)
        return shard.to_bytes()

    def _pipeline(self) -> "Language":
        # spaCy keeps every word that it has seen. A fresh pipeline now and then bounds that, and
        # unlike a memory zone it leaves the tokenizer's cache on.
        if self._nlp is None or len(self._nlp.vocab.strings) > self._most_strings:
            self._nlp = None
            gc.unfreeze()
            gc.collect()
            self._nlp = self._load()
            gc.freeze()  # or each full collection walks through all of spaCy
            self._nlp.max_length = MAX_CHARACTERS
            self._most_strings = len(self._nlp.vocab.strings) + _NEW_STRINGS
        return self._nlp


def _batched(nlp: "Language", documents: list[Document]) -> Iterator[Extracted | str]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        if batch and size + len(document.text) > _BATCH_CHARACTERS:
            yield from _attempt(nlp, batch)
            batch, size = [], 0
        batch.append(document)
        size += len(document.text)
    yield from _attempt(nlp, batch)


def _watched(
    nlp: "Language", documents: list[Document], log: CrashLog
) -> Iterator[Extracted | str]:
    for number, document in enumerate(documents):
        if log.was_fatal(number):
            yield "the worker died on this document: it crashed or ran out of memory"
        else:
            with log.watching(number):
                results = _attempt(nlp, [document])
            yield from results


def _attempt(nlp: "Language", batch: list[Document]) -> list[Extracted | str]:
    """Each document's events, or the cause of its failure. A batch that fails is halved."""
    try:
        return list(_events(nlp, batch))
    except Exception as error:
        if len(batch) == 1:
            return [f"the pipeline failed: {describe(error)}"]
    half = len(batch) // 2
    return _attempt(nlp, batch[:half]) + _attempt(nlp, batch[half:])


def _events(nlp: "Language", batch: list[Document]) -> Iterator[Extracted]:
    from spacy.tokens import Doc, DocBin

    from narrative_spacy.components.pipeline import finish
    from narrative_spacy.components.records import story_record

    def restore(document: Document) -> Doc | str:
        if document.docbin is None:
            return document.text
        return next(DocBin(store_user_data=True).from_bytes(document.docbin).get_docs(nlp.vocab))

    for has_cast, group in groupby(batch, lambda document: bool(document.cast)):
        documents = list(group)
        docs = finish(nlp, map(restore, documents), skip=nlp.pipe_names[1:] if has_cast else ())
        for document, doc in zip(documents, docs, strict=True):
            doc, aliases = resolve_with_cast(nlp, doc, document) if has_cast else (doc, [])
            yield story_record(doc, "a shard", document.offset), aliases
