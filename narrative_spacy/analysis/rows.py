"""The events of a corpus as arrays, read once for any number of searches and inductions."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from narrative_spacy.analysis.sources import HeldTexts, Origin, Sources, read_options, text_key
from narrative_spacy.corpus.chain_files import (
    Paths,
    chain_files,
    find_copies,
    input_of,
    read_tables,
)
from narrative_spacy.corpus.given import Docs, kind_and_items
from narrative_spacy.corpus.ragged import run_starts
from narrative_spacy.corpus.schema import WORD_FIELDS
from narrative_spacy.texts.documents import Document
from narrative_spacy.texts.formats import read_file
from narrative_spacy.texts.given_records import records_file, rows_if_table

ABSENT = -1
ORIGIN = ("doc_id", "source", "fingerprint", "literal_fingerprint")
_WORDS = ("character", "verb", "dep", "governor", *WORD_FIELDS)
_NUMBERS = ("document", "chain", "start", "end", "negated", "realis", "quoted", "person")


class Words:
    """A column of strings: `values[codes[row]]`, where a value may be None."""

    def __init__(self, column: pa.ChunkedArray) -> None:
        encoded = pc.dictionary_encode(column.combine_chunks(), null_encoding="encode")
        self.codes: np.ndarray = encoded.indices.to_numpy()
        self.values = np.array(encoded.dictionary.to_pylist(), object)

    def __getitem__(self, rows: np.ndarray | slice) -> np.ndarray:
        return self.values[self.codes[rows]]

    def is_present(self) -> np.ndarray:
        """A mask of the rows whose value is neither None nor empty."""
        return self.values.astype(bool)[self.codes]

    def among(self, wanted: Collection[str]) -> np.ndarray:
        """A mask of the rows whose value, in lower case, is wanted."""
        return np.array([bool(v) and v.lower() in wanted for v in self.values], bool)[self.codes]


class EventRows:
    """Shard columns by name, in order of document, chain and position.

    `words` holds the strings, with "complement" for the object or else the oblique. `numbers`
    holds the integers and flags, with ABSENT for null.
    """

    def __init__(
        self, table: pa.Table, folders: Collection[Path], texts: Paths | None, held: HeldTexts
    ) -> None:
        self.words = {name: Words(table[name]) for name in _WORDS}
        self.words["complement"] = Words(pc.coalesce(table["object"], table["oblique"]))
        self.numbers: dict[str, np.ndarray] = {
            name: table[name].cast(pa.int32()).fill_null(ABSENT).to_numpy() for name in _NUMBERS
        }
        self.confidences: np.ndarray = table["confidence"].to_numpy()
        """NaN where it is unknown."""
        firsts = run_starts(self.numbers["document"])
        self._origins = table.select(ORIGIN).take(firsts)
        self.numbers["document"] = np.searchsorted(firsts, np.arange(len(table)), "right") - 1
        self._folders, self._texts, self._held = folders, texts, held

    def __len__(self) -> int:
        return len(self.numbers["document"])

    def __repr__(self) -> str:
        return f"<{len(self):,} events of {len(self._origins):,} documents>"

    @cached_property
    def fingerprints(self) -> Words:
        """The fingerprint of each document's text."""
        return Words(self._origins["fingerprint"])

    @cached_property
    def verb_numbers(self) -> np.ndarray:
        """(rows,) a running count of verbs. A character's two roles in one verb share a number."""
        document, chain, start = (self.numbers[name] for name in ("document", "chain", "start"))
        is_new = start == ABSENT
        is_new[run_starts(document, chain, start)] = True
        return np.cumsum(is_new)

    def origins(self, documents: np.ndarray) -> dict[int, Origin]:
        """The `Origin` of each of these document numbers. No source file is read yet."""
        numbers = np.unique(documents)
        sources = Sources(self._folders, self._texts, self._held)
        columns = (column.to_pylist() for column in self._origins.take(numbers).columns)
        return dict(zip(numbers.tolist(), map(sources.origin, *columns), strict=True))


def read_events(chains: "Paths | Docs | EventRows", *, texts: Any = None) -> EventRows:
    """The events of shard folders, chain files or `Doc`s, for `search` and `induce_scripts`.

    Read them once for many calls. A `Doc`'s id is its `user_data["id"]`, or else its number from 0.

    `texts` give the passages of shards: the records that were extracted, or the files, folders or
    globs that hold the documents now, if they have moved. Without them, a relative source is looked
    for from the current folder, and from each folder above the shards.
    """
    if isinstance(chains, EventRows):
        return chains
    needed = [*ORIGIN, *_WORDS, *_NUMBERS, "confidence"]
    held: HeldTexts = {}
    kind, items = kind_and_items(chains)
    if kind == "Docs":
        from narrative_spacy.corpus.doc_tables import doc_tables  # loads spaCy

        parts, folders, paths = doc_tables(holding_texts(items, held), "read_events"), [], None
    else:
        files = chain_files(items)
        parts, folders = read_tables(files, needed), list(dict.fromkeys(map(input_of, files)))
        paths = None if texts is None else paths_or_hold(texts, folders, held)
    table = pa.concat_tables(part.select(needed) for part in parts)
    return EventRows(_without_copies(table), folders, paths, held)


def holding_texts(docs: Iterable[Any], held: HeldTexts) -> Iterator[Any]:
    """Yield `docs`, and add the text of each to `held`."""
    for doc in docs:
        _hold(Document("", None, "", doc.text), held)
        yield doc


def paths_or_hold(texts: Any, folders: list[Path], held: HeldTexts) -> Paths | None:
    """`texts` if they are paths. If they are records, add them to `held` and return None."""
    kind, items = kind_and_items(rows_if_table(texts))
    if kind == "paths":
        return list(items)
    records = list(items)
    for options in read_options(folders):
        with records_file(records, options) as file:
            for item in read_file(file, options):
                if isinstance(item, Document):
                    _hold(item, held)
    return None


def _hold(document: Document, held: HeldTexts) -> None:
    held.setdefault(text_key(document.text), []).append(document)


def _without_copies(table: pa.Table) -> pa.Table:
    """The table without each document that has the same id and text as an earlier one."""
    firsts = run_starts(table["document"].to_numpy())
    documents = table.select(["doc_id", "fingerprint"]).take(firsts)
    texts = Words(documents["fingerprint"])
    keys = np.where(texts.is_present(), texts.codes + 1, 0)
    copies = find_copies(keys[:, None], np.zeros(len(keys)), documents["doc_id"].to_numpy())
    return table.filter(np.repeat(~copies, np.diff(firsts, append=len(table))))
