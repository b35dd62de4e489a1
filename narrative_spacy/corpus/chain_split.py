"""Splitting chains by document into training, development and test parts."""

import json
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from narrative_spacy.corpus.chain_files import (
    Paths,
    chain_files,
    find_copies,
    read_tables,
    tables_by_input,
)
from narrative_spacy.corpus.chain_tables import SCHEMA, VERSION_KEY, chains_of
from narrative_spacy.corpus.checksums import reserve_checksum, seal_file, verify
from narrative_spacy.corpus.document_keys import id_keys, long_event_keys, split_keys
from narrative_spacy.corpus.reprints import content_keys, first_printings
from narrative_spacy.corpus.shard_folder import SPLIT_MARKER, extractions_of
from narrative_spacy.errors import NarrativeError
from narrative_spacy.outputs.files import check_folder, new_folder

PARTS = ("train", "dev", "test")
SHARD = "chains-000000.parquet"
_LEFT_OUT = -1


def split_chains(
    paths: Paths, output: str | Path, *, dev: float = 0.1, test: float = 0.1, seed: int = 0
) -> dict[str, int]:
    """Write the shard folders train, dev and test in `output`, and return their document counts.

    A document's part depends on its content and the seed, not on the order of the input.
    """
    output, files = Path(output), chain_files(paths)
    if not (dev >= 0 and test >= 0 and dev + test < 1):
        raise NarrativeError(f"dev and test must be shares that sum below 1, not {dev} and {test}")
    _check_output(output, files)
    keys, copies = _group_keys(files, seed)
    parts = np.where(copies, _LEFT_OUT, _assign(keys, dev, test))
    counts = {name: int((parts == number).sum()) for number, name in enumerate(PARTS)}
    record = {"dev": dev, "test": test, "seed": seed, "documents": counts}
    with new_folder(output, SPLIT_MARKER) as folder:
        _write_parts(files, parts, [folder / name / SHARD for name in PARTS])
        record["extractions"] = extractions_of(files)
        (folder / SPLIT_MARKER).write_text(json.dumps(record) + "\n")
    return counts


def _check_output(output: Path, files: list[Path]) -> None:
    """Refuse a folder that holds an input, another program's files or an edited part."""
    if any(output.resolve() in file.resolve().parents for file in files):
        raise NarrativeError(f"{output}: holds an input; choose another folder")
    check_folder(output, SPLIT_MARKER)
    for shard in (output / name / SHARD for name in PARTS):
        if shard.exists() and not verify(shard) and not _has_format_1(shard):
            raise NarrativeError(
                f"{shard}: may hold your changes; choose another folder, or delete it first"
            )


def _has_format_1(shard: Path) -> bool:
    """Return whether the shard is of the first format, which had no checksum to show an edit."""
    try:
        return (pq.read_schema(shard).metadata or {}).get(VERSION_KEY) == b"1"
    except ValueError:
        return False


def _group_keys(files: list[Path], seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return for each document a key that its reprints and near copies share, and a mask of copies.

    Near copies are long documents with equal events. They go to one part even if their texts
    differ. The key of a group is the least of its documents' split keys.
    """
    batches = []
    for number, table in tables_by_input(files):
        chains = chains_of(table, words=False)
        own = split_keys(chains, seed), content_keys(chains), long_event_keys(chains)
        batches.append((*own, id_keys(chains), np.full(len(chains.doc_ids), number)))
    keys, contents, events, ids, inputs = map(np.concatenate, zip(*batches, strict=True))
    first = first_printings(np.column_stack([keys, contents, events]))
    np.minimum.at(keys, first, keys.copy())
    return keys[first], find_copies(contents, inputs, ids=ids)


def _assign(keys: np.ndarray, dev: float, test: float) -> np.ndarray:
    """Return each document's index into PARTS. A part with a share gets at least one document."""
    distinct, ranks = np.unique(keys, return_inverse=True)
    sizes = [max(1, round(share * len(distinct))) if share else 0 for share in (dev, test)]
    if sum(sizes) >= len(distinct):
        raise NarrativeError(
            f"too few documents to split: {len(distinct)} with chains, reprints aside, "
            f"and dev and test take {sum(sizes)}"
        )
    return np.repeat(np.arange(len(PARTS)), [len(distinct) - sum(sizes), *sizes])[ranks]


def _write_parts(files: list[Path], parts: np.ndarray, shards: list[Path]) -> None:
    """Write the rows of document `i` to `shards[parts[i]]`, unless it is left out."""
    with ExitStack() as stack:
        writers = []
        for shard in shards:
            shard.parent.mkdir()
            writers.append(stack.enter_context(pq.ParquetWriter(shard, SCHEMA, compression="zstd")))
        for table in read_tables(files):
            part = parts[table["document"].to_numpy()]
            for number in np.unique(part[part != _LEFT_OUT]):
                writers[number].write_table(table.filter(part == number))
        for writer in writers:
            reserve_checksum(writer)
    for shard in shards:
        seal_file(shard)
