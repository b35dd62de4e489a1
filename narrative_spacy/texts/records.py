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

_FIELDS_SHOWN, _NAME_SHOWN = 30, 40
"""How many fields a message lists, and how many characters of each."""
_PARQUET_BATCH_ROWS = 64
_SURROGATE = re.compile("[\ud800-\udfff]")


def fold(name: str) -> str:
    """Return a field's name in lower case, with underscores for its spaces and hyphens."""
    return "_".join(name.casefold().replace("-", " ").split())


def choose_fields(names: Iterable[str], options: ReadOptions) -> tuple[str, str | None]:
    """Return the text field and the id field, or None for no id, as `names` spells them."""
    names = list(names)
    text, doc_id = _find(names, options.text_field), _find(names, options.id_field or "id")
    if text is None:
        raise _missing_field(names, options.text_field, "--text-field")
    if doc_id is None and options.id_field:
        raise _missing_field(names, options.id_field, "--id-field")
    return text, doc_id


def _missing_field(names: list[str], wanted: str, option: str) -> NarrativeError:
    listed = ", ".join(repr(name[:_NAME_SHOWN]) for name in names[:_FIELDS_SHOWN]) or "none"
    return NarrativeError(f"no field {wanted!r}; the fields are {listed}; choose one with {option}")


def _find(names: list[str], wanted: str) -> str | None:
    """Return the name that is `wanted` exactly, or else the one that folds to the same."""
    found = [name for name in names if name == wanted]
    found = found or [name for name in names if fold(name) == fold(wanted)]
    if len(found) > 1:
        raise NarrativeError(f"{len(found)} fields are named {wanted!r}; rename all but one")
    return found[0] if found else None


def record_document(file: OpenFile, line: int, record: Any) -> Item:
    """Return the document in a record's text and id fields, or a failure that says why not."""
    if not isinstance(record, Mapping):
        return file.failure(line, f"expected an object with fields, found {type(record).__name__}")
    try:
        text_field, id_field = choose_fields(record, file.options)
    except NarrativeError as error:
        return file.failure(line, error)
    text, given_id = record[text_field], record.get(id_field)
    doc_id = (
        f"{file.name}:{line}" if given_id in (None, "") else _valid_unicode(str(given_id).strip())
    )
    if not isinstance(text, str):
        found = "null" if text is None else type(text).__name__
        return Skipped(file.source, line, doc_id, f"field {text_field!r} holds {found}, not text")
    return Document(file.source, line, doc_id, _valid_unicode(text))


def _valid_unicode(text: str) -> str:
    """Replace lone surrogates, which JSON can hold but neither spaCy nor Parquet accepts."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def read_json_lines(file: OpenFile) -> Iterator[Item]:
    """Yield an item for each line that is not blank."""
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
    """Yield an item for each record of an array, or for one record on several lines."""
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
    """Yield an item for each row, reading only the text and id columns."""
    import pyarrow.parquet as pq

    table = pq.ParquetFile(file.stream, buffer_size=1 << 20, pre_buffer=False)
    columns = [name for name in choose_fields(table.schema_arrow.names, file.options) if name]
    batches = table.iter_batches(_PARQUET_BATCH_ROWS, columns=columns, use_threads=False)
    for number, record in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
        yield record_document(file, number, record)
