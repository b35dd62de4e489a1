"""Building one shard, with a report in its footer of the documents that went into it."""

import json
from base64 import b64decode, b64encode
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from narrative_spacy.coref.cast.cast_table import Cast
from narrative_spacy.corpus.chain_tables import SCHEMA
from narrative_spacy.corpus.checksums import reserve_checksum, seal
from narrative_spacy.corpus.document_keys import fingerprints
from narrative_spacy.corpus.ragged import run_starts
from narrative_spacy.corpus.schema import DocumentKey, StoryRecord
from narrative_spacy.corpus.shard_rows import shard_rows
from narrative_spacy.errors import NarrativeError
from narrative_spacy.texts.documents import Document, Skipped

_REPORT_KEY = b"narrative_spacy.report"
_LEDGER_KEY = b"narrative_spacy.ledger"
_ALIASES_KEY = b"narrative_spacy.aliases"

AliasesMet = dict[str, Any]
"""By a document's `content` digest, the rows of a cast file that were met in it."""

LEDGER = np.dtype([("content", "<u8"), ("place", "<u8")])
"""For each document, a digest of all that decides its chains, and one of its file and id."""
FAILED = 0  # the `content` of a document that gave an error, so that it is tried again


@dataclass(frozen=True)
class Report:
    chains: int
    events: int
    failures: list[Skipped]


class ShardBuilder:
    """The shard of the documents from `first_document` on. `kept` has the rows of known ones."""

    def __init__(
        self, first_document: int, ledger: np.ndarray, kept: pa.Table, aliases: AliasesMet
    ) -> None:
        self._aliases = dict(aliases)
        self._first, self._ledger, self._kept = first_document, ledger.copy(), kept
        self._keys: list[DocumentKey] = []
        self._stories: list[StoryRecord] = []
        self._failures: list[Skipped] = []

    def add(self, place: int, document: Document, story: StoryRecord, aliases: Cast) -> None:
        if aliases:
            self._aliases[str(self._ledger["content"][place])] = aliases
        names = self._first + place, document.id, document.source
        self._keys.append(DocumentKey(*names, *fingerprints(document.text)))
        self._stories.append(story)

    def fail(self, place: int, document: Document, cause: str) -> None:
        self._ledger["content"][place] = FAILED
        self._failures.append(Skipped(document.source, document.line, document.id, cause))

    def to_bytes(self) -> bytes:
        table = pa.concat_tables([self._kept, shard_rows(self._keys, self._stories)])
        table = table.sort_by("document").combine_chunks()
        chains = run_starts(table["document"].to_numpy(), table["chain"].to_numpy())
        report = Report(len(chains), len(table), self._failures)
        ledger = [self._first, b64encode(self._ledger.tobytes()).decode()]
        sink = pa.BufferOutputStream()
        with pq.ParquetWriter(sink, SCHEMA, compression="zstd") as writer:
            writer.write_table(table)
            writer.add_key_value_metadata(
                {_REPORT_KEY: json.dumps(asdict(report)), _LEDGER_KEY: json.dumps(ledger)}
            )
            writer.add_key_value_metadata({_ALIASES_KEY: json.dumps(self._aliases, sort_keys=True)})
            reserve_checksum(writer)
        seal(shard := bytearray(sink.getvalue()))
        return bytes(shard)


def read_report(shard: Path) -> Report:
    try:
        report = json.loads(pq.read_metadata(shard).metadata[_REPORT_KEY])
    except (ValueError, KeyError) as error:
        raise NarrativeError(f"{shard}: is damaged; delete it and run again") from error
    return Report(**report | {"failures": [Skipped(**row) for row in report["failures"]]})


def read_ledger(shard: Path) -> tuple[int, np.ndarray]:
    """The number of a shard's first document, and its LEDGER."""
    first, ledger = json.loads(pq.read_metadata(shard).metadata[_LEDGER_KEY])
    return first, np.frombuffer(b64decode(ledger), LEDGER)


def read_aliases(shards: Iterable[Path]) -> AliasesMet:
    found = (json.loads(pq.read_metadata(shard).metadata[_ALIASES_KEY]) for shard in shards)
    return {content: rows for each in found for content, rows in each.items()}
