"""Building one shard, and reading the notes that `extract` keeps in a shard's footer."""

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
from narrative_spacy.corpus.document_keys import LEDGER, NO_KEY, fingerprints
from narrative_spacy.corpus.ragged import run_starts
from narrative_spacy.corpus.schema import DocumentKey, StoryRecord
from narrative_spacy.corpus.shard_rows import shard_rows
from narrative_spacy.errors import NarrativeError
from narrative_spacy.texts.documents import Document, Skipped

_REPORT_KEY = b"narrative_spacy.report"
_PRECISION_KEY = b"narrative_spacy.precision"
_LEDGER_KEY = b"narrative_spacy.ledger_keys"
_ALIASES_KEY = b"narrative_spacy.aliases"

AliasesFound = dict[str, Any]
"""For each document's parse key, the rows of the cast file whose aliases occur in it."""


@dataclass(frozen=True)
class Report:
    """A shard's totals, and its documents that could not be parsed."""

    chains: int
    events: int
    failures: list[Skipped]


class ShardBuilder:
    """Collects the results of one job, whose documents are numbered from `first_document`.

    `ledger` has the keys of all the job's documents. `kept` and `aliases` have the rows and the
    aliases of those that an earlier run parsed. A `place` is an index into the job's documents.
    """

    def __init__(
        self, first_document: int, ledger: np.ndarray, kept: pa.Table, aliases: AliasesFound
    ) -> None:
        self._aliases = dict(aliases)
        self._first, self._ledger, self._kept = first_document, ledger.copy(), kept
        self._keys: list[DocumentKey] = []
        self._stories: list[StoryRecord] = []
        self._failures: list[Skipped] = []

    def add(self, place: int, document: Document, story: StoryRecord, aliases: Cast) -> None:
        if aliases:
            self._aliases[str(self._ledger["parse"][place])] = aliases
        names = self._first + place, document.id, document.source
        self._keys.append(DocumentKey(*names, *fingerprints(document.text)))
        self._stories.append(story)

    def fail(self, place: int, document: Document, cause: str) -> None:
        """List a failure, and clear the document's parse key so that a later run tries it again."""
        self._ledger["parse"][place] = NO_KEY
        self._failures.append(Skipped(document.source, document.line, document.id, cause))

    def to_bytes(self, precision: str) -> bytes:
        """Return the Parquet file. `precision` is the one that the parser ran in."""
        table = pa.concat_tables([self._kept, shard_rows(self._keys, self._stories)])
        table = table.sort_by("document").combine_chunks()
        chains = run_starts(table["document"].to_numpy(), table["chain"].to_numpy())
        notes = {
            _REPORT_KEY: asdict(Report(len(chains), len(table), self._failures)),
            _PRECISION_KEY: precision,
            _LEDGER_KEY: [self._first, b64encode(self._ledger.tobytes()).decode()],
            _ALIASES_KEY: self._aliases,
        }
        sink = pa.BufferOutputStream()
        with pq.ParquetWriter(sink, SCHEMA, compression="zstd") as writer:
            writer.write_table(table)
            for key, value in notes.items():
                writer.add_key_value_metadata({key: json.dumps(value, sort_keys=True)})
            reserve_checksum(writer)
        seal(shard := bytearray(sink.getvalue()))
        return bytes(shard)


def read_report(shard: Path) -> Report:
    report = _read_note(shard, _REPORT_KEY)
    return Report(**report | {"failures": [Skipped(**row) for row in report["failures"]]})


def read_precision(shard: Path | bytes) -> str:
    """Return the precision that a shard was parsed in, given its file or its bytes."""
    if isinstance(shard, bytes):
        return json.loads(pq.read_metadata(pa.BufferReader(shard)).metadata[_PRECISION_KEY])
    return _read_note(shard, _PRECISION_KEY)


def read_ledger(shard: Path) -> tuple[int, np.ndarray]:
    """Return the number of a shard's first document, and the LEDGER of its documents."""
    first, ledger = _read_note(shard, _LEDGER_KEY)
    return first, np.frombuffer(b64decode(ledger), LEDGER)


def read_aliases(shards: Iterable[Path]) -> AliasesFound:
    found = (_read_note(shard, _ALIASES_KEY) for shard in shards)
    return {key: rows for aliases in found for key, rows in aliases.items()}


def _read_note(shard: Path, key: bytes) -> Any:
    try:
        return json.loads((pq.read_metadata(shard).metadata or {})[key])
    except (ValueError, KeyError) as error:
        raise changed_shard(shard) from error


def changed_shard(shard: Path) -> NarrativeError:
    """Return the error for a shard that was edited or damaged after `extract` wrote it."""
    return NarrativeError(
        f"{shard}: is not as `extract` left it; move it away, and it is made again"
    )
