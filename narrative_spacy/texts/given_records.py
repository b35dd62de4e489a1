"""Records that a program holds, such as a data frame's rows, as an input file."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from narrative_spacy.errors import NarrativeError
from narrative_spacy.texts.documents import ReadOptions
from narrative_spacy.texts.inputs import InputFile
from narrative_spacy.texts.records import choose_fields

SOURCE = "<records>"
"""What shards and failures give as the file of such records."""


def rows_if_table(source: Any) -> Any:
    """Return the rows of a data frame, an Arrow table or a dict of lists, or else `source` itself.

    A single record becomes a list. Iterating over any of these would give names or columns.
    """
    if isinstance(source, Mapping):
        if source and all(isinstance(column, list) for column in source.values()):
            return [dict(zip(source, row, strict=True)) for row in zip_longest(*source.values())]
        return [source]
    if hasattr(source, "iterrows"):  # pandas
        return source.astype(object).where(source.notna(), None).to_dict("records")
    if hasattr(source, "iter_rows"):  # Polars
        return source.iter_rows(named=True)
    return source.to_pylist() if hasattr(source, "to_pylist") else source


@contextmanager
def records_file(records: Iterable[Any], options: ReadOptions) -> Iterator[InputFile]:
    """Write `records` to a temporary JSON Lines file, which can be read more than once."""
    if options.format or options.encoding:
        raise NarrativeError("format and encoding describe files; leave them out for records")
    with TemporaryDirectory() as folder:
        path = Path(folder, "records.jsonl")
        with path.open("w", encoding="ascii") as lines:
            for record in records:
                lines.write(json.dumps(_text_and_id(record, options)) + "\n")
        if not path.stat().st_size:
            raise NarrativeError("no input was given; name files or folders, or give records")
        yield InputFile(path, "records", SOURCE)


def _text_and_id(record: Any, options: ReadOptions) -> dict[str, Any]:
    """Return the fields that are read. A faulty record keeps what the reader's message needs."""
    if hasattr(record, "_asdict"):
        record = record._asdict()
    if not isinstance(record, Mapping):
        raise NarrativeError(
            f'expected paths, or records such as {{"id": 1, "{options.text_field}": "..."}}, '
            f"but found a {type(record).__name__}"
        )
    names = [name for name in record if isinstance(name, str)]
    try:
        text, doc_id = choose_fields(names, options)
    except NarrativeError:
        return dict.fromkeys(names)
    fields = {text: record[text] if isinstance(record[text], str | int | float) else None}
    if doc_id and (value := record[doc_id]) is not None:
        # pandas makes floats of whole numbers in a column with empty cells.
        fields[doc_id] = str(value).removesuffix(".0" * isinstance(value, float))
    return fields
