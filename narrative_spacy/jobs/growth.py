"""Reusing the chains of documents that an earlier run parsed, so that a corpus can grow."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from narrative_spacy.corpus.chain_tables import SCHEMA
from narrative_spacy.corpus.checksums import verify
from narrative_spacy.corpus.document_keys import LEDGER
from narrative_spacy.corpus.ragged import offsets_of, owners, ranges
from narrative_spacy.jobs.missing import Entry, entries_of
from narrative_spacy.jobs.shards import (
    AliasesFound,
    changed_shard,
    read_aliases,
    read_ledger,
    read_precision,
)
from narrative_spacy.texts.documents import Document

_SHARDS_IN_MEMORY = 16


class EarlierShards:
    """An index of the documents in existing shards.

    Attributes:
        ledger: The keys of all those documents, shard after shard.
        precision: The precision that they were parsed in, or None if there are no shards.
    """

    def __init__(self, shards: Sequence[Path]) -> None:
        for shard in shards:
            if not verify(shard):
                raise changed_shard(shard)
        self._shards = shards
        self.precision = read_precision(shards[0]) if shards else None
        ledgers = [read_ledger(shard) for shard in shards]
        sizes = np.array([len(ledger) for _, ledger in ledgers], np.int64)
        self.ledger = np.concatenate([np.empty(0, LEDGER), *(ledger for _, ledger in ledgers)])
        self._shard_of = owners(offsets_of(sizes))
        self._number_of = ranges(np.array([first for first, _ in ledgers], np.int64), sizes)
        self._order = np.argsort(self.ledger["parse"], kind="stable")
        self._sorted_keys = self.ledger["parse"][self._order]
        self._aliases = read_aliases(shards)
        self._read = lru_cache(_SHARDS_IN_MEMORY)(self._read_shard)

    def rows(
        self, documents: Sequence[Document], ledger: np.ndarray, first_document: int
    ) -> tuple[np.ndarray, pa.Table]:
        """Return a mask of the `documents` that were parsed before, and the rows of those.

        `ledger` has the documents' keys. The rows get today's numbers, ids and sources.
        """
        tables = [SCHEMA.empty_table()]
        if not len(self.ledger):
            return np.zeros(len(documents), bool), tables[0]
        found = np.searchsorted(self._sorted_keys, ledger["parse"]) % len(self.ledger)
        known, indices = self._sorted_keys[found] == ledger["parse"], self._order[found]
        new_columns = {
            "document": pa.array(first_document + np.arange(len(documents))),
            "doc_id": pa.array([document.id for document in documents]),
            "source": pa.array([document.source for document in documents]),
        }
        for shard in np.unique(self._shard_of[indices[known]]).tolist():
            places = np.flatnonzero(known & (self._shard_of[indices] == shard))
            table, lengths = self._rows_of(shard, self._number_of[indices[places]])
            for name, values in new_columns.items():
                column = values.take(np.repeat(places, lengths))
                table = table.set_column(SCHEMA.names.index(name), SCHEMA.field(name), column)
            tables.append(table)
        return known, pa.concat_tables(tables)

    def aliases(self, ledger: np.ndarray) -> AliasesFound:
        """Return the aliases that earlier runs found in the documents of `ledger`."""
        keys = map(str, ledger["parse"].tolist())
        return {key: self._aliases[key] for key in keys if key in self._aliases}

    def describe(self, entries: list[Entry]) -> list[str]:
        """Return the id and source of each of these documents that has chains in the shards."""
        if not entries:
            return []
        index_of = {entry: index for index, entry in enumerate(entries_of(self.ledger))}
        # After an interrupted run, a renamed document may be stored only under its old name.
        by_text = {entry.text: index for entry, index in index_of.items()}
        stored = [entry for entry in entries if entry.text in by_text]
        indices = np.array([index_of.get(e, by_text[e.text]) for e in stored], np.int64)
        names = []
        for shard in np.unique(self._shard_of[indices]).tolist():
            numbers = self._number_of[indices[self._shard_of[indices] == shard]]
            table, lengths = self._rows_of(shard, numbers)
            firsts = table.take(offsets_of(lengths)[:-1][lengths > 0]).select(["doc_id", "source"])
            names += ["{doc_id!r} of {source}".format_map(row) for row in firsts.to_pylist()]
        return names

    def _rows_of(self, shard: int, numbers: np.ndarray) -> tuple[pa.Table, np.ndarray]:
        """Return the rows of the documents with these numbers in a shard, and how many each has."""
        table = self._read(shard)
        starts, ends = np.searchsorted(table["document"].to_numpy(), [numbers, numbers + 1])
        return table.take(ranges(starts, ends - starts)), ends - starts

    def _read_shard(self, shard: int) -> pa.Table:
        with pq.ParquetFile(self._shards[shard]) as file:
            return file.read(use_threads=False).cast(SCHEMA)
