"""Reading chains from shard folders and from Parquet, Nachos and JSON Lines files."""

import gzip
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import pyarrow as pa

from narrative_spacy.corpus.chain_tables import (
    chains_from_arrow,
    needed_columns,
    whole_documents,
    with_all_columns,
)
from narrative_spacy.corpus.nachos import read_nachos
from narrative_spacy.model.chains import Chains


def read_chains(paths, *, words: bool = False) -> Chains:
    """The chains of files and folders."""
    import pyarrow.parquet as pq

    if isinstance(paths, str | Path):
        paths = [paths]
    parts = []
    for path in map(Path, paths):
        for file in sorted(path.glob("[!_.]*.parquet")) if path.is_dir() else [path]:
            if file.suffix == ".parquet":
                batches = pq.ParquetFile(file).iter_batches(columns=needed_columns(words=words))
                parts.append(chains_from_arrow(batches, words=words))
            else:
                with (gzip.open if file.suffix == ".gz" else open)(file, "rt") as text:
                    parts += read_nachos(text, file)
    return Chains.concatenate(parts)
