"""CSV files that Excel opens properly, and in which a user's text stays text."""

import codecs
import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from narrative_spacy.outputs.files import output_file
from narrative_spacy.outputs.kinds import FileKind

# What makes a spreadsheet run a cell (OWASP, "CSV Injection"), with the full-width forms.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


def _table_kind(header: Sequence[str]) -> FileKind:
    """Return the kind of the files that `write_csv` writes with this header.

    A table is of one kind with and without its passages.
    """
    columns = ",".join(header).removesuffix(",passage")
    opening = codecs.BOM_UTF8 + re.escape(columns.encode()) + b"(?:,passage)?\r\n"
    return FileKind("such a table", opening, editable=True)


def write_csv(
    target: Path,
    header: Sequence[str],
    rows: Iterable[Iterable[object]],
    kind: FileKind | None = None,
) -> None:
    """Write a table, replacing only a file of `kind`: by default, our unedited table.

    Excel needs the byte-order mark to read UTF-8. Text is always quoted: in some locales Excel
    splits cells at semicolons, and the rest of an unquoted cell could then become a formula.
    """
    with (
        output_file(target, kind or _table_kind(header)) as path,
        path.open("w", encoding="utf-8-sig", errors="replace", newline="") as stream,
    ):
        csv.writer(stream).writerow(map(_escaped, header))
        writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows(map(_escaped, row) for row in rows)


def _escaped(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unescaped(cell: str) -> str:
    """Return a cell's text without the apostrophe that `write_csv` put before a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
