"""Formats with named fields: JSON Lines, JSON and Parquet."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from narrative_spacy.errors import NarrativeError
from narrative_spacy.texts.decoding import decode, read_whole
from narrative_spacy.texts.documents import (
    Document,
    Item,
    OpenFile,
    ReadOptions,
    Skipped,
    read_lines,
)

_SURROGATE = re.compile("[\ud800-\udfff]")


def fold(name: str) -> str:
    """A field's name without the differences that retyping it brings."""
    return "_".join(name.casefold().replace("-", " ").split())


def choose_fields(names: Iterable[str], options: ReadOptions) -> tuple[str, str | None]:
    """The text field and the id field, as `names` spells them."""
    names = list(names)
    text, doc_id = _find(names, options.text_field), _find(names, options.id_field or "id")
    if text is None:
        raise missing_field(names, options.text_field, "--text-field")
    if doc_id is None and options.id_field:
        raise missing_field(names, options.id_field, "--id-field")
    return text, doc_id


def missing_field(names: list[str], wanted: str, option: str) -> NarrativeError:
    listed = ", ".join(repr(name[:40]) for name in names[:30]) or "none"
    return NarrativeError(f"no field {wanted!r}; the fields are {listed}; choose one with {option}")


def _find(names: list[str], wanted: str) -> str | None:
    found = [name for name in names if name == wanted]
    found = found or [name for name in names if fold(name) == fold(wanted)]
    if len(found) > 1:
        raise NarrativeError(f"{len(found)} fields are named {wanted!r}; rename all but one")
    return found[0] if found else None


def record_document(file: OpenFile, line: int, record: Any) -> Item:
    if not isinstance(record, Mapping):
        return file.failure(line, f"expected an object with fields, found {type(record).__name__}")
    try:
        text_field, id_field = choose_fields(record, file.options)
    except NarrativeError as error:
        return file.failure(line, error)
    text, given_id = record[text_field], record.get(id_field)
    doc_id = f"{file.name}:{line}" if given_id in (None, "") else _whole(str(given_id).strip())
    if not isinstance(text, str):
        found = "null" if text is None else type(text).__name__
        return Skipped(file.source, line, doc_id, f"field {text_field!r} holds {found}, not text")
    return Document(file.source, line, doc_id, _whole(text))


def _whole(text: str) -> str:
    """JSON can hold half of an emoji, which neither spaCy nor Parquet takes."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def read_json_lines(file: OpenFile) -> Iterator[Item]:
    for line in read_lines(file):
        if isinstance(line, Skipped):
            yield line
        elif line[1].strip():
            number, text = line
            try:
                yield record_document(file, number, json.loads(text, strict=False))
            except (ValueError, RecursionError) as error:
                yield file.failure(number, f"broken JSON: {getattr(error, 'msg', error)}")


def read_json(file: OpenFile) -> Iterator[Item]:
    """An array of records, or one record spread over several lines."""
    data = read_whole(file.stream, "save it as JSON Lines")
    try:
        value = json.loads(decode(data, None, file.options.encoding), strict=False)
    except json.JSONDecodeError as error:
        cause = f"broken JSON: {error.msg}; expected one array, or one record on each line"
        yield file.failure(error.lineno, cause)
        return
    for number, record in enumerate(value if isinstance(value, list) else [value], 1):
        yield record_document(file, number, record)


def read_parquet(file: OpenFile) -> Iterator[Item]:
    import pyarrow.parquet as pq

    table = pq.ParquetFile(file.stream, buffer_size=1 << 20, pre_buffer=False)
    columns = [name for name in choose_fields(table.schema_arrow.names, file.options) if name]
    batches = table.iter_batches(64, columns=columns, use_threads=False)
    for number, record in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
        yield record_document(file, number, record)
