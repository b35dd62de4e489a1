"""The worker that every engine runs. It parses one job and returns its shard's bytes."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from threadpoolctl import threadpool_limits

from narrative_spacy.coref.cast.cast_table import Cast
from narrative_spacy.corpus.schema import StoryRecord
from narrative_spacy.errors import NarrativeError
from narrative_spacy.jobs.casts import resolve_with_cast
from narrative_spacy.jobs.plan import read_job
from narrative_spacy.texts.decoding import MAX_CHARACTERS
from narrative_spacy.texts.documents import Document, describe_error

if TYPE_CHECKING:
    from spacy.language import Language

ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"], "1"
)
"""The environment of a worker process."""
DEATHS_WHILE_LOADING = 3
"""The run stops when this many workers have died while they loaded the pipeline for one job."""
CANNOT_LOAD = "workers die while loading the pipeline; try --workers 1"
_BATCHED_ATTEMPTS = 2
"""After this many deaths on a job, its documents are parsed singly, to find the one at fault."""
_BYTES_A_CHARACTER = 500
"""The memory that parsing needs for each character of a job."""
_BATCH_CHARACTERS = 100_000
_NEW_STRINGS = 200_000
"""The pipeline is loaded again when its vocabulary has grown by this many strings."""

Extracted = tuple[StoryRecord, Cast]
"""A document's story, and the rows of its cast whose aliases occur in it."""


class CrashLog:
    """A record of how the workers of one job have died, kept as empty files beside the job.

    A worker makes a file before a risky step and deletes it afterwards, so the file stays only if
    the worker was killed. This needs no help from the engine. Each run starts with no files.
    """

    def __init__(self, job: Path) -> None:
        self._folder = job.with_suffix(".crashes")

    @property
    def attempts(self) -> int:
        """How many workers have started to parse the job."""
        return len(list(self._folder.glob("attempt-*")))

    @contextmanager
    def loading(self) -> Iterator[None]:
        """Count a death in the block, and raise an error if there have been too many."""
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

    def count_attempt(self) -> None:
        (self._folder / f"attempt-{self.attempts}").touch()

    def was_fatal(self, document: int) -> bool:
        """Return whether a worker has died while `parsing` this document."""
        return (self._folder / f"document-{document}").exists()

    @contextmanager
    def parsing(self, document: int) -> Iterator[None]:
        """Mark the document as fatal if the worker dies in the block."""
        mark = self._folder / f"document-{document}"
        mark.touch()
        yield
        mark.unlink()


@dataclass(frozen=True)
class Pipeline:
    """A pipeline that has yet to be loaded.

    Attributes:
        load: Called in each worker.
        identity: The settings that the chains depend on, from `pipeline_identity`.
        memory: The bytes that one loaded copy needs.
        precision: The one that the user asked for. With "auto" it depends on the worker's machine.
    """

    load: Callable[[], "Language"]
    identity: dict[str, Any]
    memory: int = 1 << 30
    precision: str = "auto"

    def memory_for(self, characters: int) -> int:
        """Return the bytes that a worker needs for a job of this size."""
        return self.memory + characters * _BYTES_A_CHARACTER


class Worker:
    """Turns jobs into shards, with a pipeline that it loads on first use.

    Only a worker that `owns_process` may change the garbage collector, so not one that runs in the
    user's own process.
    """

    def __init__(self, load: Callable[[], "Language"], *, owns_process: bool = False) -> None:
        self._load, self._owns_process = load, owns_process
        self._nlp: Language | None = None
        self._most_strings = 0

    def __call__(self, job: Path, first_document: int) -> bytes:
        by_place, shard = read_job(job, first_document)
        documents, log = list(by_place.values()), CrashLog(job)
        with log.loading():
            nlp = self._pipeline()
        log.count_attempt()
        with threadpool_limits(1):
            if log.attempts > _BATCHED_ATTEMPTS:
                results = _one_by_one(nlp, documents, log)
            else:
                results = _batched(nlp, documents)
            for place, document, result in zip(by_place, documents, results, strict=True):
                if isinstance(result, str):
                    shard.fail(place, document, result)
                else:
                    shard.add(place, document, *result)
        return shard.to_bytes(precision_of(nlp))

    def _pipeline(self) -> "Language":
        """Return the pipeline, which is loaded again whenever its vocabulary has grown too large.

        spaCy keeps every word that it has seen. Its memory zones would bound that too, but they
        switch off the tokenizer's cache.
        """
        if self._nlp is not None and len(self._nlp.vocab.strings) <= self._most_strings:
            return self._nlp
        self._nlp = None
        if self._owns_process:
            gc.unfreeze()
            gc.collect()
        self._nlp = self._load()
        if self._owns_process:
            gc.freeze()  # so that full collections skip the pipeline's many objects
        self._nlp.max_length = MAX_CHARACTERS
        self._most_strings = len(self._nlp.vocab.strings) + _NEW_STRINGS
        return self._nlp


def precision_of(nlp: "Language") -> str:
    """Return the precision that the pipeline's transformer really runs in, or else "float32"."""
    parser: Any = nlp.get_pipe("narrative_parser")
    encoders = (pipe.open_encoder() for _, pipe in nlp.pipeline if hasattr(pipe, "open_encoder"))
    return next((each for each in encoders if hasattr(each, "precision")), parser).precision


def _batched(nlp: "Language", documents: list[Document]) -> Iterator[Extracted | str]:
    """Yield each document's result or the cause of its failure, parsing in batches."""
    batch: list[Document] = []
    size = 0
    for document in documents:
        if batch and size + len(document.text) > _BATCH_CHARACTERS:
            yield from _attempt(nlp, batch)
            batch, size = [], 0
        batch.append(document)
        size += len(document.text)
    yield from _attempt(nlp, batch)


def _one_by_one(
    nlp: "Language", documents: list[Document], log: CrashLog
) -> Iterator[Extracted | str]:
    """Yield what `_batched` does, but fail a document on which an earlier worker has died."""
    for number, document in enumerate(documents):
        if log.was_fatal(number):
            yield "the worker died on this document: it crashed or ran out of memory"
        else:
            with log.parsing(number):
                results = _attempt(nlp, [document])
            yield from results


def _attempt(nlp: "Language", batch: list[Document]) -> list[Extracted | str]:
    """Return each document's result or the cause of its failure. A batch that fails is halved."""
    try:
        return list(_events(nlp, batch))
    except Exception as error:
        if len(batch) == 1:
            return [f"the pipeline failed: {describe_error(error)}"]
    half = len(batch) // 2
    return _attempt(nlp, batch[:half]) + _attempt(nlp, batch[half:])


def _events(nlp: "Language", batch: list[Document]) -> Iterator[Extracted]:
    from spacy.tokens import Doc, DocBin

    from narrative_spacy.components.pipeline import finish
    from narrative_spacy.corpus.doc_records import story_record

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
