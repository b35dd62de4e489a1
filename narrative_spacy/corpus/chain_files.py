"""Reading chains from shard folders and from Parquet, Nachos and JSON Lines files."""

import gzip
import io
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, starmap
from os import PathLike
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
import pyarrow as pa
from tqdm import tqdm

from narrative_spacy.corpus.chain_jsonl import read_jsonl
from narrative_spacy.corpus.chain_tables import (
    BATCH_ROWS,
    FORMAT_VERSION,
    SCHEMA,
    VERSION_KEY,
    chains_of,
    in_order,
    merged,
    needed_columns,
    table_from_chains,
    whole_documents,
    with_all_columns,
)
from narrative_spacy.corpus.chains import Chains
from narrative_spacy.corpus.checksums import verify
from narrative_spacy.corpus.document_keys import NO_KEY, id_keys
from narrative_spacy.corpus.given import Docs, kind_and_items
from narrative_spacy.corpus.nachos import read_cloze, read_nachos
from narrative_spacy.corpus.ragged import offsets_of, owners, run_starts
from narrative_spacy.corpus.reprints import content_keys, copies_by_content, copies_by_id
from narrative_spacy.corpus.shard_folder import SHARD_NAMES, check_finished
from narrative_spacy.errors import NarrativeError
from narrative_spacy.outputs.kinds import DAMAGED_GZIP, GZIP_MAGIC
from narrative_spacy.outputs.text import counted
from narrative_spacy.texts.decoding import by_lines, decode_piece, peek

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]

logger = logging.getLogger(__name__)

BLOCK_CHARACTERS = 1 << 22
_REQUIRED = [field.name for field in SCHEMA if not field.nullable]
_PARQUET_MAGIC = b"PAR1"
_CLOZE_WITHIN = 1 << 16
"""A file is read as cloze tests if a <CLOZE> line starts within this many characters."""
_FILES_NAMED = 3
_CLOZE = re.compile("^<CLOZE>", re.IGNORECASE | re.MULTILINE)
_JSON = re.compile(r"\s*[{\[]")


def read_chains(paths: "Paths | Docs", *, words: bool = False) -> Chains:
    """Return the chains of files, shard folders or `Doc`s. `words` keeps particles and arguments.

    A document that is there twice, as in two extractions of one corpus, counts once.
    """
    kind, items = kind_and_items(paths)
    parts = [_doc_chains(items, words)] if kind == "Docs" else list(_chains_by_input(items, words))
    if len(parts) == 1 and not _may_hold_copies(parts[0]):
        return parts[0]
    chains = Chains.concatenate(parts)
    inputs = owners(offsets_of([len(part.doc_ids) for part in parts]))
    ids = None if all(chains.fingerprints) else id_keys(chains)
    return chains.keep_documents(~find_copies(content_keys(chains), inputs, chains.doc_ids, ids))


def _may_hold_copies(chains: Chains) -> bool:
    """Return whether one input has fingerprints and a repeated id, as a copy within it needs."""
    return bool(chains.fingerprints.any()) and len(set(chains.doc_ids)) < len(chains.doc_ids)


def _doc_chains(docs: Iterable[Any], words: bool) -> Chains:
    from narrative_spacy.corpus.doc_tables import doc_tables  # loads spaCy

    tables = filter(len, doc_tables(docs, "read_chains"))
    return replace(Chains.concatenate(chains_of(table, words) for table in tables), named=False)


def _chains_by_input(paths: Paths, words: bool) -> Iterator[Chains]:
    """Yield the chains of each file, or of all the shards of one folder."""
    parts = _parts(paths, needed_columns(words=words))
    for _, own in groupby(parts, lambda part: input_of(part[0])):
        yield Chains.concatenate(_as_chains((part for _, part in own), words))


def _as_chains(parts: Iterable[Chains | pa.Table], words: bool) -> Iterator[Chains]:
    """Yield the parts as `Chains`. Successive small tables are converted together, for speed."""
    for are_chains, run in groupby(parts, lambda part: isinstance(part, Chains)):
        if are_chains:
            yield from run
        else:
            yield from (chains_of(table, words) for table in merged(run))


def input_of(file: Path) -> Path:
    """Return the folder of a shard that `extract` or `split` wrote, and any other file itself."""
    return file.parent if file.match(SHARD_NAMES) else file


def find_copies(
    keys: np.ndarray,
    inputs: np.ndarray,
    doc_ids: np.ndarray | None = None,
    ids: np.ndarray | None = None,
) -> np.ndarray:
    """Return a mask of the documents to leave out as copies, and log their number.

    Each document has its `content_keys` in `keys`, the number of its input in `inputs`, and its id
    key in `ids`. See `copies_by_content` for `doc_ids`.
    """
    copies = copies_by_content(keys, inputs, doc_ids)
    if ids is not None:
        copies |= copies_by_id(ids, keys[:, 0] != NO_KEY, inputs)
    if count := int(copies.sum()):
        logger.warning("left out %s that the input holds twice", counted(count, "document"))
    return copies


def read_tables(paths: Paths, columns: Iterable[str] = SCHEMA.names) -> Iterator[pa.Table]:
    """Yield tables of whole documents, which are renumbered from 0.

    They have every column, but those outside `columns` may be left null, which is faster.
    """
    wanted = {*columns, *_REQUIRED, "fingerprint"}
    return merged(_as_table(file, part) for file, part in _parts(paths, sorted(wanted)))


def tables_by_input(paths: Paths) -> Iterator[tuple[int, pa.Table]]:
    """Yield (input's number, table). The documents of each input are renumbered from 0."""
    inputs = groupby(_parts(paths, SCHEMA.names), lambda part: input_of(part[0]))
    for number, (_, own) in enumerate(inputs):
        yield from ((number, table) for table in merged(starmap(_as_table, own)))


def _as_table(file: Path, part: Chains | pa.Table) -> pa.Table:
    if isinstance(part, Chains) and part.tested is not None:
        raise NarrativeError(f"{file}: holds cloze tests, which only `evaluate` reads")
    return table_from_chains(part) if isinstance(part, Chains) else with_all_columns(part)


def chain_files(paths: Paths) -> list[Path]:
    """Return the files that `paths` name, each once."""
    files: dict[Path, Path] = {}
    for path in map(_as_path, kind_and_items(paths)[1]):
        for file in _shards(path) if path.is_dir() else [path]:
            if not file.exists():
                raise NarrativeError(f"{file}: no such file or folder")
            files.setdefault(file.resolve(), file)
    return list(files.values())


def _as_path(item: Any) -> Path:
    if not isinstance(item, str | PathLike):
        raise NarrativeError(f"expected Docs or the paths of chains, not a {type(item).__name__}")
    return Path(item)


def _shards(folder: Path) -> list[Path]:
    check_finished(folder)
    shards = sorted(folder.glob("[!_.]*.parquet"))
    if not shards:
        advice = "make them with `narrative-spacy extract`, or name chain files"
        if (folder / "train").is_dir():
            advice = f"name one part of the split, such as {folder / 'train'}"
        raise NarrativeError(f"{folder}: holds no chain shards; {advice}")
    return shards


def _parts(paths: Paths, columns: Sequence[str]) -> Iterator[tuple[Path, Chains | pa.Table]]:
    """Yield each file with batches of whole documents: `Chains` for Nachos files, else tables."""
    files, is_empty = chain_files(paths), True
    wanted = pa.schema((field for field in SCHEMA if field.name in columns), SCHEMA.metadata)
    for file in tqdm(files, "reading", unit="file", disable=None, leave=False):
        for part in filter(len, _read_file(file, wanted)):
            is_empty = False
            yield file, part
    if is_empty:
        named = ", ".join(map(str, files[:_FILES_NAMED])) or "no files"
        others = " and others" if len(files) > _FILES_NAMED else ""
        raise NarrativeError(f"{named}{others}: no chains found")


def _read_file(file: Path, wanted: pa.Schema) -> Iterator[Chains | pa.Table]:
    try:
        with file.open("rb") as stream:
            magic = peek(stream, len(_PARQUET_MAGIC))
            if magic == _PARQUET_MAGIC or file.suffix.lower() == ".parquet":
                yield from _read_parquet(file, wanted)
            else:
                yield from _read_text(stream, magic, file)
    except NarrativeError:
        raise
    except (*DAMAGED_GZIP, ValueError, OverflowError, pa.ArrowException, OSError) as error:
        cause = " ".join(str(error).split())
        raise NarrativeError(f"{file}: cannot be read as chains: {cause}") from error


def _check_schema(schema: pa.Schema, file: Path) -> None:
    version = int((schema.metadata or {}).get(VERSION_KEY, FORMAT_VERSION))
    if not 1 <= version <= FORMAT_VERSION:
        raise NarrativeError(f"{file}: shard format {version} is unknown; upgrade narrative-spacy")
    present = set(schema.names)
    if missing := [name for name in _REQUIRED if name not in present]:
        raise NarrativeError(f"{file}: not a chain shard: it lacks {', '.join(missing)}")


def _read_parquet(file: Path, wanted: pa.Schema) -> Iterator[pa.Table]:
    import pyarrow.parquet as pq

    verify(file)
    with pq.ParquetFile(file) as shard:
        schema = shard.schema_arrow
        _check_schema(schema, file)
        present = set(schema.names)
        columns = [name for name in wanted.names if name in present]
        if shard.metadata.num_rows > BATCH_ROWS and _is_grouped(shard.read(["document"])[0]):
            batches = shard.iter_batches(BATCH_ROWS, columns=columns)
            yield from whole_documents(
                with_all_columns(pa.table(batch), wanted) for batch in batches
            )
        else:  # small, or sorted by the user in another order
            yield in_order(with_all_columns(shard.read(columns, use_threads=False), wanted))


def _is_grouped(column: pa.ChunkedArray) -> bool:
    """Return whether equal values of `column` are adjacent."""
    values = column.to_numpy()
    runs = values[run_starts(values)]
    return len(runs) == len(np.unique(runs))


def _read_text(stream: IO[bytes], magic: bytes, file: Path) -> Iterator[Chains | pa.Table]:
    if magic.startswith(GZIP_MAGIC):
        stream = cast(IO[bytes], gzip.GzipFile(fileobj=stream))
    blocks = _blocks(stream, file)
    first = next(blocks, "")
    blocks = chain([first], blocks)
    lines = (line for block in blocks for line in io.StringIO(block))
    if _JSON.match(first):
        yield from whole_documents(read_jsonl(lines, file))
    elif _CLOZE.search(first, 0, _CLOZE_WITHIN):
        yield read_cloze(lines, file)
    else:
        yield from read_nachos(blocks, file)


def _blocks(stream: IO[bytes], file: Path) -> Iterator[str]:
    """Yield the decoded text in blocks of whole lines."""
    with by_lines(stream) as text:
        while block := text.read(BLOCK_CHARACTERS):
            end = text.readline(BLOCK_CHARACTERS)
            if len(end) == BLOCK_CHARACTERS:
                raise NarrativeError(f"{file}: has a line of over {len(end):,} characters")
            block += end
            yield block if block.isascii() else decode_piece(block, file)
