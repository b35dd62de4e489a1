"""The columns of a shard, and conversions between `Chains` and Arrow tables."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import starmap
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from narrative_spacy.corpus.chains import NO_TOKEN, Chains
from narrative_spacy.corpus.ragged import owners, places, run_starts
from narrative_spacy.corpus.schema import COLUMNS, TYPE_FIELDS, WORD_FIELDS
from narrative_spacy.errors import NarrativeError

FORMAT_VERSION = 3
VERSION_KEY = b"narrative_spacy.shard_version"

BATCH_ROWS = 1 << 18
ORDER = ("document", "chain", "position")
_IDENTITY = ("doc_id", "fingerprint")
_ARROW_TYPES = {str: pa.string(), bool: pa.bool_(), int: pa.int32(), float: pa.float64()}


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
    """Return the columns that `chains_of` reads."""
    columns = [*ORDER, *_IDENTITY, "literal_fingerprint", "start", "confidence", *TYPE_FIELDS]
    return [*columns, *WORD_FIELDS] if words else columns


def whole_documents(batches: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """Yield the same rows as sorted tables that never end inside a document."""
    rest: list[pa.Table] = []
    for batch in batches:
        if batch.num_rows:
            table = pa.concat_tables([*rest, batch])
            last = run_starts(table["document"].to_numpy())[-1]
            rest = [table.slice(last)]
            if last:
                yield in_order(table.slice(0, last))
    yield from map(in_order, rest)


def merged(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """Yield the tables with their documents renumbered from 0, and small ones concatenated."""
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
    """Return the rows sorted by document, chain and position.

    If a user has concatenated tables, several documents may share a number. They are renumbered.
    """
    keys = [table[name].to_numpy() for name in reversed(ORDER)]
    position, chain, document = (np.sign(np.diff(key.astype(np.int64))) for key in keys)
    # Each weight exceeds the sum of the later ones, so the first column that changes decides.
    is_sorted = (4 * document + 2 * chain + position >= 0).all()
    ordered = table if is_sorted else table.take(np.lexsort(keys))
    return in_order(_renumbered(table)) if _shares_numbers(ordered) else ordered


def _shares_numbers(ordered: pa.Table) -> bool:
    """Return whether a document number has two ids or fingerprints, or a position twice."""
    document, chain, position = (ordered[name].to_numpy() for name in ORDER)
    same_number = document[1:] == document[:-1]
    clash = (chain[1:] == chain[:-1]) & (position[1:] == position[:-1])
    for name in _IDENTITY if len(ordered) else ():
        column = ordered[name].fill_null("")
        clash |= pc.not_equal(column[1:], column[:-1]).to_numpy()
    return bool((same_number & clash).any())


def _renumbered(table: pa.Table) -> pa.Table:
    """Return `table` with a new document number for each distinct (number, id, fingerprint).

    Documents that agree in all three are told apart by the order of their rows.
    """
    group = table["document"].to_numpy()
    for name in _IDENTITY:
        codes, values = _codes(table[name])
        group = np.unique(group, return_inverse=True)[1] * len(values) + codes
    group = np.unique(group, return_inverse=True)[1]
    rows = np.argsort(group, kind="stable")
    group = group[rows]
    place = (table["chain"].to_numpy().astype(np.int64) << 32)[rows]
    place += table["position"].to_numpy()[rows]
    starts, restarts = run_starts(group), _restarts(group, place)
    # Each document of a group must begin at the same chain and position as the first.
    if (mixed := restarts & (place != place[starts][group])).any():
        doc_id = table["doc_id"][rows[mixed][0]].as_py()
        raise ValueError(
            f"the rows of several documents called {doc_id!r} are mixed; "
            "give each its own number in the column `document`"
        )
    restarts[starts] = True
    numbers = np.empty(len(rows), np.int64)
    numbers[rows] = np.cumsum(restarts) - 1
    return table.set_column(table.column_names.index("document"), SCHEMA.field(0), [numbers])


def _restarts(group: np.ndarray, place: np.ndarray) -> np.ndarray:
    """Return a mask of the rows at which `place` stops rising, in groups that repeat a place."""
    order = np.lexsort([place, group])
    is_repeat = (np.diff(group[order]) == 0) & (np.diff(place[order]) == 0)
    stops_rising = np.append(False, (np.diff(place) <= 0) & (np.diff(group) == 0))
    return stops_rising & np.isin(group, group[order][1:][is_repeat])


def chains_of(table: pa.Table, words: bool) -> Chains:
    """Return the chains of a sorted table of whole documents, with their arguments if `words`."""
    document, chain = table["document"].to_numpy(), table["chain"].to_numpy()
    starts, firsts = run_starts(document, chain), run_starts(document)
    coded = cache(lambda name: _coded_objects(table[name]))
    types, events = _distinct_rows([coded(name) for name in TYPE_FIELDS])
    arguments, confidences = None, table["confidence"]
    if words:
        arguments = np.column_stack([values[codes] for codes, values in map(coded, WORD_FIELDS)])
    return Chains(
        types=types,
        events=events,
        offsets=np.append(starts, len(table)),
        documents=np.searchsorted(firsts, starts, side="right") - 1,
        doc_ids=table["doc_id"].take(firsts).to_numpy(),
        fingerprints=table["fingerprint"].take(firsts).to_numpy(),
        literal_fingerprints=table["literal_fingerprint"].take(firsts).to_numpy(),
        tokens=table["start"].fill_null(NO_TOKEN).to_numpy(),
        words=arguments,
        confidences=confidences.to_numpy() if confidences.null_count < len(table) else None,
    )


def _distinct_rows(columns: list[tuple[np.ndarray, np.ndarray]]) -> tuple[list[tuple], np.ndarray]:
    """Return the distinct rows of these (codes, values) columns, and each row's index in them."""
    size = len(columns[0][0])
    packed, limit = np.zeros(size, np.int64), 1  # each row's codes as one number below `limit`
    for codes, values in columns:
        if limit * len(values) > np.iinfo(np.int64).max:
            packed, limit = _codes(pa.chunked_array([packed]))[0].astype(np.int64), size
        packed, limit = packed * len(values) + codes, limit * len(values)
    indices = _codes(pa.chunked_array([packed]))[0]
    examples = np.empty(indices.max() + 1, np.int64)
    examples[indices] = np.arange(size)
    rows = zip(*(values[codes[examples]] for codes, values in columns), strict=True)
    return list(rows), indices.astype(np.int32)


def _codes(column: pa.ChunkedArray) -> tuple[np.ndarray, pa.Array]:
    """Return a number for each row, and the value of each number. Null counts as a value."""
    encoded = pc.dictionary_encode(column.combine_chunks(), null_encoding="encode")
    return encoded.indices.to_numpy(), encoded.dictionary


def _coded_objects(column: pa.ChunkedArray) -> tuple[np.ndarray, np.ndarray]:
    """Return what `_codes` does, with the values as Python objects."""
    if column.type == pa.bool_():
        return column.cast(pa.int8()).fill_null(2).to_numpy(), np.array([False, True, None])
    codes, values = _codes(column)
    return codes, values.to_numpy(zero_copy_only=False)


def table_from_chains(chains: Chains) -> pa.Table:
    """Return the verbs and roles of `chains`, in a table whose other optional columns are null."""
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


def with_all_columns(table: pa.Table, schema: pa.Schema = SCHEMA) -> pa.Table:
    """Return `table` in the shard schema or a part of it, with nulls in the columns it lacks."""
    if table.schema == schema:
        return table.replace_schema_metadata(schema.metadata)
    present = set(table.column_names)
    columns = [
        table[field.name] if field.name in present else pa.nulls(len(table), field.type)
        for field in schema
    ]
    return pa.table(columns, names=schema.names).cast(schema)


def malformed(path: Path, line: int, expected: str) -> NarrativeError:
    """Return the error for a bad line of a chain file. If it is line 1, the file may be prose."""
    advice = "; texts go through `narrative-spacy extract` first" if line == 1 else ""
    return NarrativeError(f"{path}:{line}: expected {expected}{advice}")
