"""The columns of a shard, and the way between `Chains` and Arrow tables with those columns."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import starmap
from pathlib import Path
from types import UnionType
from typing import Any, TypeAlias, get_args, get_origin, get_type_hints

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from narrative_spacy.corpus.chains import NO_TOKEN, Chains
from narrative_spacy.corpus.ragged import owners, places, run_starts
from narrative_spacy.corpus.schema import COLUMNS, TYPE_FIELDS, WORD_FIELDS
from narrative_spacy.errors import NarrativeError

FORMAT_VERSION = 2
VERSION_KEY = b"narrative_spacy.shard_version"

BATCH_ROWS = 1 << 18
ORDER = ("document", "chain", "position")
_TEXT_KEY = ("doc_id", "fingerprint")
Rows: TypeAlias = pa.Table | pa.RecordBatch
_ARROW_TYPES = {str: pa.string(), bool: pa.bool_(), int: pa.int32()}


def _field(name: str, hint: Any) -> pa.Field:
    optional = isinstance(hint, UnionType)
    kind = get_args(hint)[0] if optional else hint
    return pa.field(name, pa.int64() if name == "document" else _arrow_type(kind), optional)


def _arrow_type(kind: Any) -> pa.DataType:
    if get_origin(kind) is list:
        return pa.list_(pa.field("element", _arrow_type(get_args(kind)[0])))  # Parquet's name
    if kind in _ARROW_TYPES:
        return _ARROW_TYPES[kind]
    return pa.struct(_field(*item).with_nullable(True) for item in get_type_hints(kind).items())


SCHEMA = pa.schema(starmap(_field, COLUMNS.items()), metadata={VERSION_KEY: str(FORMAT_VERSION)})


def needed_columns(*, words: bool) -> list[str]:
    """The columns that `chains_from_arrow` reads."""
    return [
        *ORDER,
        *_TEXT_KEY,
        "literal_fingerprint",
        "start",
        *TYPE_FIELDS,
        *WORD_FIELDS[2:] * words,
    ]


def chains_from_arrow(rows: Rows | Iterable[Rows], *, words: bool = True) -> Chains:
    """Chains from a table or a stream of batches. `words` keeps the particles and arguments."""
    if isinstance(rows, pa.Table | pa.RecordBatch):
        rows = [in_order(with_all_columns(pa.table(rows)))]
    return Chains.concatenate(chains_of(table, words) for table in whole_documents(rows))


def whole_documents(batches: Iterable[Rows]) -> Iterator[pa.Table]:
    """The same rows, cut only between documents, and in order within each table."""
    rest: list[pa.Table] = []
    for batch in batches:
        if batch.num_rows:
            table = pa.concat_tables([*rest, pa.table(batch)])
            last = run_starts(table["document"].to_numpy())[-1]
            rest = [table.slice(last)]
            if last:
                yield in_order(table.slice(0, last))
    yield from map(in_order, rest)


def merged(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """Tables of whole documents from any sources, numbered anew from 0, with small ones joined."""
    waiting: list[pa.Table] = []
    documents = rows = 0
    for table in tables:
        distinct, numbers = np.unique(table["document"].to_numpy(), return_inverse=True)
        waiting.append(table.set_column(0, SCHEMA.field("document"), [numbers + documents]))
        documents, rows = documents + len(distinct), rows + len(table)
        if rows >= BATCH_ROWS:
            yield pa.concat_tables(waiting)
            waiting, rows = [], 0
    if waiting:
        yield pa.concat_tables(waiting)


def in_order(table: pa.Table) -> pa.Table:
    """The rows by document, chain and position.

    Tables that were joined use the same numbers for different documents, which get new ones.
    """
    keys = [table[name].to_numpy() for name in reversed(ORDER)]
    position, chain, document = (np.sign(np.diff(key.astype(np.int64))) for key in keys)
    is_sorted = (4 * document + 2 * chain + position >= 0).all()
    ordered = table if is_sorted else table.take(np.lexsort(keys))
    return in_order(_told_apart(table)) if _shares_numbers(ordered) else ordered


def _shares_numbers(ordered: pa.Table) -> bool:
    document, chain, position = (ordered[name].to_numpy() for name in ORDER)
    within = document[1:] == document[:-1]
    clash = (chain[1:] == chain[:-1]) & (position[1:] == position[:-1])
    for name in _TEXT_KEY if len(ordered) else ():
        column = ordered[name].fill_null("")
        clash |= pc.not_equal(column[1:], column[:-1]).to_numpy()
    return bool((within & clash).any())


def _told_apart(table: pa.Table) -> pa.Table:
    """A number for each distinct number, id and fingerprint, and for each further copy of one."""
    key = table["document"].to_numpy()
    for name in _TEXT_KEY:
        codes, values = _codes(table[name])
        key = np.unique(key, return_inverse=True)[1] * len(values) + codes
    key = np.unique(key, return_inverse=True)[1]
    rows = np.argsort(key, kind="stable")
    key = key[rows]
    place = (table["chain"].to_numpy().astype(np.int64) << 32)[rows]
    place += table["position"].to_numpy()[rows]
    by_place = np.lexsort([place, key])
    twice = (np.diff(key[by_place]) == 0) & (np.diff(place[by_place]) == 0)
    # Where one key has a place twice, each copy must run in order from the same first place.
    restarts = np.append(False, np.diff(place) <= 0) & np.isin(key, key[by_place][1:][twice])
    starts = run_starts(key)
    restarts[starts] = False
    if (mixed := restarts & (place != place[starts][key])).any():
        doc_id = table["doc_id"][rows[mixed][0]].as_py()
        raise ValueError(
            f"the rows of several documents called {doc_id!r} are mixed; "
            "give each its own number in the column `document`"
        )
    restarts[starts] = True
    numbers = np.empty(len(rows), np.int64)
    numbers[rows] = np.cumsum(restarts) - 1
    return table.set_column(table.column_names.index("document"), SCHEMA.field(0), [numbers])


def chains_of(table: pa.Table, words: bool) -> Chains:
    """Chains from a table of whole documents, in order."""
    document, chain = table["document"].to_numpy(), table["chain"].to_numpy()
    starts, firsts = run_starts(document, chain), run_starts(document)
    coded = cache(lambda name: _coded_objects(table[name]))
    events, most = np.zeros(len(table), np.int64), 1
    for codes, values in map(coded, TYPE_FIELDS):
        if most * len(values) >= 1 << 63:
            events, most = _codes(pa.chunked_array([events]))[0].astype(np.int64), len(table)
        events, most = events * len(values) + codes, most * len(values)
    events = _codes(pa.chunked_array([events]))[0]
    examples = np.empty(events.max() + 1, np.int64)
    examples[events] = np.arange(len(events))
    return Chains(
        types=list(
            zip(
                *(values[codes[examples]] for codes, values in map(coded, TYPE_FIELDS)), strict=True
            )
        ),
        events=events.astype(np.int32),
        offsets=np.append(starts, len(table)),
        documents=np.searchsorted(firsts, starts, side="right") - 1,
        doc_ids=table["doc_id"].take(firsts).to_numpy(),
        fingerprints=table["fingerprint"].take(firsts).to_numpy(),
        literal_fingerprints=table["literal_fingerprint"].take(firsts).to_numpy(),
        tokens=table["start"].fill_null(NO_TOKEN).to_numpy(),
        words=np.column_stack([values[codes] for codes, values in map(coded, WORD_FIELDS)])
        if words
        else None,
    )


def _codes(column: pa.ChunkedArray) -> tuple[np.ndarray, pa.Array]:
    encoded = pc.dictionary_encode(column.combine_chunks(), null_encoding="encode")
    return encoded.indices.to_numpy(), encoded.dictionary


def _coded_objects(column: pa.ChunkedArray) -> tuple[np.ndarray, np.ndarray]:
    """A number for each row, and the Python value of each number."""
    if column.type == pa.bool_():
        return column.cast(pa.int8()).fill_null(2).to_numpy(), np.array([False, True, None])
    codes, values = _codes(column)
    return codes, values.to_numpy(zero_copy_only=False)


def table_from_chains(chains: Chains) -> pa.Table:
    """The verbs and roles of `chains`, in a table whose other optional columns are null."""
    chain = owners(chains.offsets)
    document = chains.documents[chain]
    verbs, deps = ([kind[field] for kind in chains.types] for field in range(2))
    return with_all_columns(
        pa.table(
            {
                "document": document,
                "doc_id": pa.array(chains.doc_ids, pa.string()).take(document),
                "chain": places(chains.documents)[chain],
                "position": places(chain),
                "verb": pa.array(verbs, pa.string()).take(chains.events),
                "dep": pa.array(deps, pa.string()).take(chains.events),
            }
        )
    )


def event_names(table: pa.Table, joint: str) -> pa.Array:
    """Each row's verb and role as one string."""
    return pc.binary_join_element_wise(table["verb"], table["dep"], joint).combine_chunks()


def joined(strings: pa.Array, starts: np.ndarray) -> pa.Array:
    """The runs of `strings` that begin at `starts`, each joined by spaces."""
    return pc.binary_join(pa.ListArray.from_arrays(np.append(starts, len(strings)), strings), " ")


def with_all_columns(table: pa.Table, schema: pa.Schema = SCHEMA) -> pa.Table:
    """`table` in the shard schema or a part of it, with nulls for the columns that it lacks."""
    if table.schema == schema:
        return table.replace_schema_metadata(schema.metadata)
    present = set(table.column_names)
    columns = [
        table[field.name] if field.name in present else pa.nulls(len(table), field.type)
        for field in schema
    ]
    return pa.table(columns, names=schema.names).cast(schema)


def malformed(path: Path, line: int, expected: str) -> NarrativeError:
    """The error for a line of a chain file. One that fails at once is most likely prose."""
    advice = "; texts go through `narrative-spacy extract` first" if line == 1 else ""
    return NarrativeError(f"{path}:{line}: expected {expected}{advice}")
