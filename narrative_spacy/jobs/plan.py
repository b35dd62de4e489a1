"""Read the inputs once and cut them into jobs, each of which becomes one shard."""

import json
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, fields
from pathlib import Path

import numpy as np
import pyarrow as pa
from tqdm import tqdm

from narrative_spacy.coref.cast.cast_table import Cast
from narrative_spacy.corpus.document_keys import LEDGER, ledger_keys
from narrative_spacy.corpus.shard_folder import ShardFolder, write_durably
from narrative_spacy.errors import NarrativeError
from narrative_spacy.jobs.casts import with_cast
from narrative_spacy.jobs.growth import EarlierShards
from narrative_spacy.jobs.shards import AliasesFound, ShardBuilder
from narrative_spacy.texts.documents import Document, ReadOptions, Skipped
from narrative_spacy.texts.formats import read_file
from narrative_spacy.texts.inputs import InputFile
from narrative_spacy.texts.narrative_filter import why_not_narrative

SMALLEST_JOB = 20_000
LARGEST_JOB = 500_000
"""The bounds on a job's size, in characters. A longer document is a job of its own."""
_JOB_SHARE = 32
"""Within those bounds, a job may be 1/32 as large as all the documents before it."""
_DOCUMENT_OVERHEAD = 20
"""The characters that are added to each document's size, so that empty ones fill a job too."""
_COLUMNS = [column.name for column in fields(Document)]


@dataclass(frozen=True)
class Job:
    """A run of successive documents that becomes one shard, with its sizes."""

    number: int
    first_document: int
    documents: int
    words: int
    characters: int


@dataclass(frozen=True)
class Plan:
    """The jobs of an extraction.

    Attributes:
        dropped: How many documents `narrative_only` left out, by cause.
        ledger: The keys of all the jobs' documents.
        known: How many of them an earlier run has parsed.
    """

    jobs: list[Job]
    dropped: Counter[str]
    ledger: np.ndarray
    known: int


def make_plan(
    files: list[InputFile],
    options: ReadOptions,
    cast: Cast,
    settings: str,
    folder: ShardFolder,
    earlier: EarlierShards,
) -> Plan:
    """Write a file for each job into `folder.pending`, and return the plan.

    The jobs depend only on the documents, so that every machine gives the same shards.
    """
    jobs, ledgers, first, all_known = [], [], 0, 0
    dropped: Counter[str] = Counter()
    folder.pending.mkdir()
    corpus = with_cast(_documents(files, options, folder, dropped), cast)
    for number, documents in enumerate(_cut(corpus)):
        ledger = ledger_keys(documents, settings)
        known, kept = earlier.rows(documents, ledger, first)
        aliases = earlier.aliases(ledger)
        if earlier.precision and known.all():
            shard = ShardBuilder(first, ledger, kept, aliases)
            write_durably(folder.ready(number), shard.to_bytes(earlier.precision))
        else:
            _write_job(folder.job(number), documents, ledger, known, kept, aliases)
        ledgers.append(ledger)
        all_known += int(known.sum())
        texts = [document.text for document in documents]
        words = sum(len(text.split()) for text in texts)
        jobs.append(Job(number, first, len(texts), words, sum(map(len, texts))))
        first += len(texts)
    if not jobs:
        failure = next(read_skipped(folder.unread), None)
        raise NarrativeError(str(failure or "--narrative-only has dropped every document"))
    plan = Plan(jobs, dropped, np.concatenate(ledgers), all_known)
    write_durably(folder.ledger, plan.ledger.tobytes())
    return plan


def _documents(
    files: list[InputFile], options: ReadOptions, folder: ShardFolder, dropped: Counter[str]
) -> Iterator[Document]:
    """Yield the documents to extract. List the others in the folder, and count those `dropped`."""
    items = (item for file in files for item in read_file(file, options))
    with folder.unread.open("w") as unread, folder.dropped.open("w") as filtered:
        for item in tqdm(items, "reading", unit=" documents", disable=None, leave=False, delay=1):
            if isinstance(item, Skipped):
                unread.write(skipped_line(item))
            elif options.narrative_only and (cause := why_not_narrative(item)):
                filtered.write(skipped_line(Skipped(item.source, item.line, item.id, cause)))
                dropped[cause] += 1
            else:
                yield item


def _cut(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Yield the documents of each job.

    Later jobs are larger, so that a small corpus keeps every core busy and a large one does not
    give too many shards.
    """
    job: list[Document] = []
    size = total = 0
    for document in documents:
        cost = len(document.text) + _DOCUMENT_OVERHEAD
        if job and size + cost > min(max(SMALLEST_JOB, total // _JOB_SHARE), LARGEST_JOB):
            yield job
            job, size = [], 0
        job.append(document)
        size += cost
        total += cost
    if job:
        yield job


def _write_job(
    path: Path,
    documents: list[Document],
    ledger: np.ndarray,
    known: np.ndarray,
    kept: pa.Table,
    aliases: AliasesFound,
) -> None:
    """Write two Arrow streams: the documents to parse, and the `kept` rows of the `known` ones."""
    places = np.flatnonzero(~known).tolist()
    columns = {name: [getattr(documents[place], name) for place in places] for name in _COLUMNS}
    notes = {"ledger": b64encode(ledger.tobytes()), "aliases": json.dumps(aliases)}
    new = pa.table({"place": places, **columns}, metadata=notes)
    sink = pa.BufferOutputStream()
    options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
    for table in (new, kept):
        with pa.ipc.new_stream(sink, table.schema, options=options) as writer:
            writer.write_table(table)
    write_durably(path, sink.getvalue().to_pybytes())


def read_job(path: Path, first_document: int) -> tuple[dict[int, Document], ShardBuilder]:
    """Return the documents to parse, by their place in the job, and a builder for its shard."""
    streams = pa.BufferReader(path.read_bytes())
    new, kept = (pa.ipc.open_stream(streams).read_all() for _ in range(2))
    rows = new.to_pylist()
    places = [row.pop("place") for row in rows]
    documents = {place: Document(**row) for place, row in zip(places, rows, strict=True)}
    ledger = np.frombuffer(b64decode(new.schema.metadata[b"ledger"]), LEDGER)
    aliases = json.loads(new.schema.metadata[b"aliases"])
    return documents, ShardBuilder(first_document, ledger, kept, aliases)


def skipped_line(skipped: Skipped) -> str:
    return json.dumps(asdict(skipped)) + "\n"


def read_skipped(path: Path) -> Iterator[Skipped]:
    with path.open() as lines:
        yield from (Skipped(**json.loads(line)) for line in lines)
