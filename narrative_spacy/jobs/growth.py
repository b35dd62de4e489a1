"""A corpus that grows: which documents earlier shards already hold, and which have gone."""

import json
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import fields
from functools import lru_cache
from hashlib import blake2b
from itertools import filterfalse
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from narrative_spacy.corpus.chain_tables import SCHEMA
from narrative_spacy.corpus.checksums import verify
from narrative_spacy.corpus.ragged import offsets_of, owners, ranges
from narrative_spacy.errors import NarrativeError
from narrative_spacy.jobs.shards import FAILED, LEDGER, AliasesMet, read_aliases, read_ledger
from narrative_spacy.texts.documents import Document

_NAMES = ("source", "line", "id")  # of a document; they do not change its chains
_content_of = attrgetter(*(field.name for field in fields(Document) if field.name not in _NAMES))
_SHARDS_IN_MEMORY = 16


class EarlierShards:
    """The documents that were parsed before, found by their content and the run's `settings`."""

    def __init__(self, shards: Sequence[Path], settings: dict[str, Any]) -> None:
        self._salt = json.dumps(settings, sort_keys=True)
        self._shards = shards
        for shard in filterfalse(verify, shards):
            raise NarrativeError(
                f"{shard}: is not as `extract` left it; move it away, and it is made again"
            )
        ledgers = [read_ledger(shard) for shard in self._shards]
        sizes = np.array([len(ledger) for _, ledger in ledgers], np.int64)
        self._ledger = np.concatenate([np.empty(0, LEDGER), *(ledger for _, ledger in ledgers)])
        self._owners = owners(offsets_of(sizes))
        self._numbers = ranges(np.array([first for first, _ in ledgers], np.int64), sizes)
        self._order = np.argsort(self._ledger["content"], kind="stable")
        self._contents = self._ledger["content"][self._order]
        self._aliases = read_aliases(shards)
        self._read = lru_cache(_SHARDS_IN_MEMORY)(self._read_shard)

    def ledger_of(self, documents: Sequence[Document]) -> np.ndarray:
        digests = (
            blake2b(ascii(key).encode(), digest_size=8).digest()
            for document in documents
            for key in (
                (self._salt, _content_of(document)),
                (os.path.abspath(document.source), document.id),
            )
        )
        return np.frombuffer(b"".join(digests), LEDGER)

    def rows(
        self, documents: Sequence[Document], ledger: np.ndarray, first_document: int
    ) -> tuple[np.ndarray, pa.Table]:
        """A mask of the known `documents`, and their rows under today's numbers and names."""
        tables = [SCHEMA.empty_table()]
        if not len(self._contents):
            return np.zeros(len(documents), bool), tables[0]
        found = np.searchsorted(self._contents, ledger["content"]) % len(self._contents)
        known, entries = self._contents[found] == ledger["content"], self._order[found]
        names = {
            "document": pa.array(first_document + np.arange(len(documents))),
            "doc_id": pa.array([document.id for document in documents]),
            "source": pa.array([document.source for document in documents]),
        }
        for shard in np.unique(self._owners[entries[known]]).tolist():
            places = np.flatnonzero(known & (self._owners[entries] == shard))
            table, lengths = self._rows_of(shard, self._numbers[entries[places]])
            for name, values in names.items():
                column = values.take(np.repeat(places, lengths))
                table = table.set_column(SCHEMA.names.index(name), SCHEMA.field(name), column)
            tables.append(table)
        return known, pa.concat_tables(tables)

    def aliases(self, ledger: np.ndarray) -> AliasesMet:
        """The cast's rows that were met in the known documents of `ledger`."""
        contents = map(str, ledger["content"].tolist())
        return {content: self._aliases[content] for content in contents if content in self._aliases}

    def gone(self, ledger: np.ndarray) -> list[str]:
        """The names of the documents with chains that have no successor in today's `ledger`.

        A successor has the same text, wherever it has moved, or else the same file and id.
        """
        if not len(self._ledger):
            return []
        # A run that was stopped can leave one document in two shards.
        old = {entry: n for n, entry in enumerate(self._ledger.tolist()) if entry[0] != FAILED}
        new = set(ledger.tolist())
        lost, added = [entry for entry in old if entry not in new], list(new - old.keys())
        for part in (0, 1):
            lost, added = _unmatched(lost, added, part), _unmatched(added, lost, part)
        entries, names = np.array([old[entry] for entry in lost], np.int64), []
        for shard in np.unique(self._owners[entries]).tolist():
            numbers = self._numbers[entries[self._owners[entries] == shard]]
            table, lengths = self._rows_of(shard, numbers)
            firsts = table.take(offsets_of(lengths)[:-1][lengths > 0]).select(["doc_id", "source"])
            names += ["{doc_id!r} of {source}".format_map(row) for row in firsts.to_pylist()]
        return names

    def _rows_of(self, shard: int, numbers: np.ndarray) -> tuple[pa.Table, np.ndarray]:
        """The rows of these documents in one shard, and how many each has."""
        table = self._read(shard)
        starts, ends = np.searchsorted(table["document"].to_numpy(), [numbers, numbers + 1])
        return table.take(ranges(starts, ends - starts)), ends - starts

    def _read_shard(self, shard: int) -> pa.Table:
        with pq.ParquetFile(self._shards[shard]) as file:
            return file.read(use_threads=False).cast(SCHEMA)


def _unmatched(entries: list[tuple], others: list[tuple], part: int) -> list[tuple]:
    """The `entries` that are left when each of the `others` takes one that agrees in `part`."""
    spare, left = Counter(other[part] for other in others), []
    for entry in entries:
        spare[entry[part]] -= 1
        if spare[entry[part]] < 0:
            left.append(entry)
    return left
