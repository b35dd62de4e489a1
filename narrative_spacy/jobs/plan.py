"""Read the inputs once and cut them into jobs, each of which becomes one shard."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path

import pyarrow as pa
from tqdm import tqdm

from narrative_spacy.corpus.shard_folder import ShardFolder, write_durably
from narrative_spacy.errors import NarrativeError
from narrative_spacy.texts.documents import Document, ReadOptions, Skipped
from narrative_spacy.texts.formats import read_file
from narrative_spacy.texts.inputs import InputFile
from narrative_spacy.texts.narrative_filter import why_not_narrative

SMALLEST_JOB = 20_000
LARGEST_JOB = 500_000
"""In characters. A longer document is a job of its own."""
_COLUMNS = [column.name for column in fields(Document)]


@dataclass(frozen=True)
class Job:
    number: int
    first_document: int
    documents: int
    words: int
    characters: int


@dataclass
class Plan:
    jobs: list[Job] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)


def make_plan(files: list[InputFile], options: ReadOptions, folder: ShardFolder) -> Plan:
    """Fill `folder.pending`. The cuts depend on the documents alone, never on the machine."""
    plan, first = Plan(), 0
    folder.pending.mkdir()
    for number, documents in enumerate(_cut(_documents(files, options, folder, plan.dropped))):
        _write_job(folder.job(number), documents)
        texts = [document.text for document in documents]
        words = sum(len(text.split()) for text in texts)
        plan.jobs.append(Job(number, first, len(texts), words, sum(map(len, texts))))
        first += len(texts)
    if not plan.jobs:
        failure = next(read_skipped(folder.unread), None)
        raise NarrativeError(str(failure or "--narrative-only has dropped every document"))
    return plan


def _documents(
    files: list[InputFile], options: ReadOptions, folder: ShardFolder, dropped: Counter[str]
) -> Iterator[Document]:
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
    """Jobs grow with the corpus: a small one still keeps every core busy, a large one has few."""
    job: list[Document] = []
    size = total = 0
    for document in documents:
        cost = len(document.text) + 20  # so that empty documents fill a job too
        if job and size + cost > min(max(SMALLEST_JOB, total // 32), LARGEST_JOB):
            yield job
            job, size = [], 0
        job.append(document)
        size += cost
        total += cost
    if job:
        yield job


def _write_job(path: Path, documents: list[Document]) -> None:
    table = pa.table({name: [getattr(row, name) for row in documents] for name in _COLUMNS})
    sink = pa.BufferOutputStream()
    options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
    with pa.ipc.new_stream(sink, table.schema, options=options) as writer:
        writer.write_table(table)
    write_durably(path, sink.getvalue().to_pybytes())


def read_job(path: Path) -> list[Document]:
    return [Document(**row) for row in pa.ipc.open_stream(path.read_bytes()).read_all().to_pylist()]


def skipped_line(skipped: Skipped) -> str:
    return json.dumps(asdict(skipped)) + "\n"


def read_skipped(path: Path) -> Iterator[Skipped]:
    with path.open() as lines:
        yield from (Skipped(**json.loads(line)) for line in lines)
