"""Chains as JSON Lines: one line a chain, with every column of a shard."""

import json
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import pyarrow as pa

from narrative_spacy.corpus.chain_tables import SCHEMA, malformed
from narrative_spacy.corpus.schema import CHAIN_COLUMNS, COLUMNS, EVENT_COLUMNS, LIST_COLUMNS

_ROWS = 20_000
_NESTED = {field.name for field in SCHEMA if pa.types.is_list(field.type)}


def write_jsonl(table: pa.Table) -> str:
    """Whole chains as lines. Fields that are null are left out."""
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
    """Shard rows. Successive lines with the same `document` and `doc_id` are one document."""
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
            shared = {"chain": chain} | _present(record, CHAIN_COLUMNS)
            shared |= {"document": document, "doc_id": doc_id}
            shared, lists = _checked(shared), _checked(_present(record, LIST_COLUMNS))
            for position, event in enumerate(record["events"]):
                rows.append(shared | _checked(_event(event)) | {"position": position})
                rows[-1] |= {} if position else lists
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            example = '{"events": [{"verb": "eat", "dep": "nsubj"}]}'
            expected = f"a chain like {example} ({type(error).__name__}: {error})"
            raise malformed(path, number, expected) from error
        if len(rows) >= _ROWS:
            yield pa.Table.from_pylist(rows, SCHEMA)
            rows = []
    yield pa.Table.from_pylist(rows, SCHEMA)


def _event(event: Any) -> dict[str, Any]:
    if isinstance(event, list):
        event = dict(zip(("verb", "dep"), event, strict=True))
    if not (event["verb"] and event["dep"]):
        raise ValueError("an event's verb or dep is empty")
    return _present(event, EVENT_COLUMNS)


def _checked(row: dict[str, Any]) -> dict[str, Any]:
    for name, value in row.items():
        if name in _NESTED:
            if not isinstance(value, list):
                raise TypeError(f"{name} must be a list")
            pa.scalar(value, SCHEMA.field(name).type)
        elif not isinstance(value, COLUMNS[name]):
            raise TypeError(f"{name} cannot be {type(value).__name__}")
    return row
