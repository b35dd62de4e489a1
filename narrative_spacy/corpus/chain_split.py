"""Splitting chains by document into training, development and test parts."""

import json
from hashlib import blake2b
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from narrative_spacy.corpus.chain_files import (
    Paths,
    chain_files,
    find_copies,
    read_tables,
    tables_by_input,
)
from narrative_spacy.corpus.chain_tables import SCHEMA, chains_of, event_names, joined
from narrative_spacy.corpus.checksums import reserve_checksum, seal_file
from narrative_spacy.corpus.ragged import run_starts
from narrative_spacy.corpus.reprints import document_keys, first_printings
from narrative_spacy.corpus.shard_folder import SPLIT_MARKER, extractions_of
from narrative_spacy.errors import NarrativeError
from narrative_spacy.outputs.files import check_folder, new_folder

PARTS = ("train", "dev", "test")
_LEFT_OUT = -1
SHARD = "chains-000000.parquet"


def split_chains(
    paths: Paths, output: str | Path, *, dev: float = 0.1, test: float = 0.1, seed: int = 0
) -> dict[str, int]:
    """Write the shard folders train, dev and test in `output`, and return their document counts.

    A document's part depends on its content and the seed, not on the order of the input.
    """
    output, files = Path(output), chain_files(paths)
    if not (dev >= 0 and test >= 0 and dev + test < 1):
        raise NarrativeError(f"dev and test must be shares that sum below 1, not {dev} and {test}")
    if any(output.resolve() in file.resolve().parents for file in files):
        raise NarrativeError(f"{output}: holds an input; choose another folder")
    check_folder(output, SPLIT_MARKER)
    digests, copies = _identify(files, seed)
    parts = np.where(copies, _LEFT_OUT, _assign(digests, dev, test))
    counts = {name: int((parts == number).sum()) for number, name in enumerate(PARTS)}
    with new_folder(output, SPLIT_MARKER) as folder:
        writers = []
        for name in PARTS:
            (folder / name).mkdir()
            writers.append(pq.ParquetWriter(folder / name / SHARD, SCHEMA, compression="zstd"))
        with writers[0], writers[1], writers[2]:
            for table in read_tables(files):
                part = parts[table["document"].to_numpy()]
                for number in np.unique(part[part != _LEFT_OUT]):
                    writers[number].write_table(table.filter(part == number))
            for writer in writers:
                reserve_checksum(writer)
        for name in PARTS:
            seal_file(folder / name / SHARD)
        record = {"dev": dev, "test": test, "seed": seed, "documents": counts}
        record["extractions"] = extractions_of(files)
        (folder / SPLIT_MARKER).write_text(json.dumps(record) + "\n")
    return counts


def _identify(files: list[Path], seed: int) -> tuple[np.ndarray, np.ndarray]:
    """For each document, a digest that its reprints share, and whether an earlier input has it."""
    columns = []
    for number, table in tables_by_input(files):
        chains = chains_of(table, words=False)
        own = np.frombuffer(_digests(table, seed), "<u8")
        columns.append((own, document_keys(chains), np.full(len(own), number)))
    digests, keys, inputs = map(np.concatenate, zip(*columns, strict=True))
    first = first_printings(np.column_stack([keys, digests]))
    np.minimum.at(digests, first, digests.copy())
    return digests[first], find_copies(keys, inputs)


def _digests(table: pa.Table, seed: int) -> bytes:
    """Eight bytes a document, from its text's fingerprint or, failing that, from its events."""
    starts = run_starts(table["document"].to_numpy())
    keys = table["fingerprint"].take(starts).to_pylist()
    if not all(keys):
        events = joined(event_names(table, "/"), starts).to_pylist()
        keys = [key or content for key, content in zip(keys, events, strict=True)]
    return b"".join(blake2b(f"{seed} {key}".encode(), digest_size=8).digest() for key in keys)


def _assign(digests: np.ndarray, dev: float, test: float) -> np.ndarray:
    """Each document's index into PARTS. A part with a share gets at least one document."""
    distinct, ranks = np.unique(digests, return_inverse=True)
    sizes = [max(1, round(share * len(distinct))) if share else 0 for share in (dev, test)]
    if sum(sizes) >= len(distinct):
        raise NarrativeError(
            f"too few documents to split: {len(distinct)} with chains, reprints aside, "
            f"and dev and test take {sum(sizes)}"
        )
    return np.repeat(np.arange(len(PARTS)), [len(distinct) - sum(sizes), *sizes])[ranks]
