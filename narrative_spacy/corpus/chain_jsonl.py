"""Chains as JSON Lines: one line a chain, with every column of a shard."""

import json
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import pyarrow as pa

from narrative_spacy.corpus.chain_tables import SCHEMA, malformed
from narrative_spacy.corpus.schema import CHAIN_COLUMNS, COLUMNS, EVENT_COLUMNS, LIST_COLUMNS

_ROWS_PER_TABLE = 20_000
_NESTED = {field.name for field in SCHEMA if pa.types.is_list(field.type)}


def write_jsonl(table: pa.Table) -> str:
    """Return one line per chain. Fields that are null are left out."""
    lines = []
    for _, group in groupby(table.to_pylist(), lambda row: (row["document"], row["chain"])):
        rows = list(group)
        events = [_present(row, EVENT_COLUMNS) for row in rows]
        record = _present(rows[0], CHAIN_COLUMNS) | {"events": events}
        record |= _present(rows[0], LIST_COLUMNS)
        lines.append(json.dumps(record, ensure_ascii=False) + "\n")
    return "".join(lines)


def _present(row: dict[str, Any], names: Iterable[str]) -> dict[str, Any]:
    return {name: row[name] for name in names if row.get(name) is not None}


def read_jsonl(lines: Iterable[str], path: Path) -> Iterator[pa.Table]:
    """Yield shard rows. Adjacent lines with the same `document` and `doc_id` are one document."""
    rows: list[dict[str, Any]] = []
    document, chain, previous = -1, 0, None
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            owner = record.get("document"), record.get("doc_id")
            chain += 1
            if owner != previous or owner == (None, None):
                document, chain, previous = document + 1, 0, owner
            doc_id = str(record.get("doc_id", f"line-{number}"))
            rows += _chain_rows(record, {"document": document, "doc_id": doc_id}, chain)
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            example = '{"events": [{"verb": "eat", "dep": "nsubj"}]}'
            expected = f"a chain like {example} ({type(error).__name__}: {error})"
            raise malformed(path, number, expected) from error
        if len(rows) >= _ROWS_PER_TABLE:
            yield pa.Table.from_pylist(rows, SCHEMA)
            rows = []
    yield pa.Table.from_pylist(rows, SCHEMA)


def _chain_rows(record: dict[str, Any], names: dict[str, Any], chain: int) -> list[dict[str, Any]]:
    """Return a row for each event of one line. `chain` is the number to use if it has none."""
    shared = _checked({"chain": chain} | _present(record, CHAIN_COLUMNS) | names)
    lists = _checked(_present(record, LIST_COLUMNS))
    rows = [
        shared | _checked(_event(event)) | {"position": position}
        for position, event in enumerate(record["events"])
    ]
    if rows:
        rows[0] |= lists
    return rows


def _event(event: Any) -> dict[str, Any]:
    """Return the fields of an event that is given as an object or as a [verb, dep] pair."""
    if isinstance(event, list):
        event = dict(zip(("verb", "dep"), event, strict=True))
    if not (event["verb"] and event["dep"]):
        raise ValueError("an event's verb or dep is empty")
    return _present(event, EVENT_COLUMNS)


def _checked(row: dict[str, Any]) -> dict[str, Any]:
    """Return `row`, or raise TypeError if a value does not have its column's type."""
    for name, value in row.items():
        if name in _NESTED:
            if not isinstance(value, list):
                raise TypeError(f"{name} must be a list")
            pa.scalar(value, SCHEMA.field(name).type)
        elif not isinstance(value, int | float if name == "confidence" else COLUMNS[name]):
            raise TypeError(f"{name} cannot be {type(value).__name__}")
    return row
