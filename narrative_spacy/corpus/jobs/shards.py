"""A shard's bytes. Its failures travel in its footer, so one rename records the whole job."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from narrative_spacy.corpus.shard_format import EVENT_FIELDS, SCHEMA, fingerprint
from narrative_spacy.corpus.texts.documents import Document, Skipped
from narrative_spacy.errors import NarrativeError

_REPORT_KEY = b"narrative_spacy.report"
Columns = dict[str, list[Any]]


@dataclass(frozen=True)
class Report:
    chains: int
    events: int
    failures: list[Skipped]


class ShardBuilder:
    def __init__(self) -> None:
        self._columns: Columns = {name: [] for name in SCHEMA.names}
        self._chains = 0
        self._failures: list[Skipped] = []

    def add(self, number: int, document: Document, events: Columns) -> None:
        events = events | {
            name: [offset + document.offset for offset in events[name]] for name in ("start", "end")
        }
        for field in EVENT_FIELDS:
            self._columns[field.name] += events[field.name]
        shared = {
            "document": number,
            "doc_id": document.id,
            "source": document.source,
            "fingerprint": fingerprint(document.text),
        }
        for name, value in shared.items():
            self._columns[name] += [value] * len(events["verb"])
        self._chains += len(set(events["chain"]))

    def fail(self, document: Document, cause: str) -> None:
        self._failures.append(Skipped(document.source, document.line, document.id, cause))

    def table(self) -> pa.Table:
        return pa.table(self._columns, SCHEMA)

    def to_bytes(self) -> bytes:
        table = self.table()
        report = Report(self._chains, len(table), self._failures)
        sink = pa.BufferOutputStream()
        with pq.ParquetWriter(sink, SCHEMA, compression="zstd") as writer:
            writer.write_table(table)
            writer.add_key_value_metadata({_REPORT_KEY: json.dumps(asdict(report))})
        return bytes(sink.getvalue())


def read_report(shard: Path) -> Report:
    try:
        report = json.loads(pq.read_metadata(shard).metadata[_REPORT_KEY])
    except (ValueError, KeyError) as error:
        raise NarrativeError(f"{shard}: is damaged; delete it and run again") from error
    return Report(**report | {"failures": [Skipped(**row) for row in report["failures"]]})
