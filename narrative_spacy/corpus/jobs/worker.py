"""The shard function, which every engine runs: one job in, one shard's bytes out."""

import gc
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from threadpoolctl import threadpool_limits

from narrative_spacy.corpus.decoding import MAX_CHARACTERS
from narrative_spacy.corpus.jobs.plan import read_job
from narrative_spacy.corpus.jobs.shards import Columns, ShardBuilder
from narrative_spacy.corpus.jobs.trail import Trail
from narrative_spacy.corpus.texts.documents import Document, describe

if TYPE_CHECKING:
    from spacy.language import Language

ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"], "1"
)
"""The environment of a worker process."""
_BATCH_CHARACTERS = 100_000
_NEW_STRINGS = 200_000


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


class Worker:
    def __init__(self, load: Callable[[], "Language"]) -> None:
        self._load = load
        self._nlp: Language | None = None
        self._most_strings = 0

    def __call__(self, job: Path, first_document: int) -> bytes:
        documents = read_job(job)
        nlp = self._pipeline()
        trail = Trail(job)
        trail.begin()
        shard = ShardBuilder()
        with threadpool_limits(1):
            # One death may be chance. After two, go slowly enough to see which document kills.
            watch = trail.attempts > 2
            results = _watched(nlp, documents, trail) if watch else _batched(nlp, documents)
            for number, (document, result) in enumerate(zip(documents, results, strict=True)):
                if isinstance(result, str):
                    shard.fail(document, result)
                else:
                    shard.add(first_document + number, document, result)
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


def _batched(nlp: "Language", documents: list[Document]) -> Iterator[Columns | str]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        if batch and size + len(document.text) > _BATCH_CHARACTERS:
            yield from _attempt(nlp, batch)
            batch, size = [], 0
        batch.append(document)
        size += len(document.text)
    yield from _attempt(nlp, batch)


def _watched(nlp: "Language", documents: list[Document], trail: Trail) -> Iterator[Columns | str]:
    for number, document in enumerate(documents):
        if trail.was_fatal(number):
            yield "the worker died on this document: it crashed or ran out of memory"
        else:
            with trail.watching(number):
                results = _attempt(nlp, [document])
            yield from results


def _attempt(nlp: "Language", batch: list[Document]) -> list[Columns | str]:
    """Each document's events, or the cause of its failure. A batch that fails is halved."""
    try:
        return list(_events(nlp, batch))
    except Exception as error:
        if len(batch) == 1:
            return [f"the pipeline failed: {describe(error)}"]
    half = len(batch) // 2
    return _attempt(nlp, batch[:half]) + _attempt(nlp, batch[half:])


def _events(nlp: "Language", batch: list[Document]) -> Iterator[Columns]:
    from spacy.tokens import Doc, DocBin

    from narrative_spacy.extraction.records import event_columns
    from narrative_spacy.extraction.stages import finish

    def restore(document: Document) -> Doc | str:
        if document.docbin is None:
            return document.text
        return next(DocBin(store_user_data=True).from_bytes(document.docbin).get_docs(nlp.vocab))

    return map(event_columns, finish(nlp, map(restore, batch)))
