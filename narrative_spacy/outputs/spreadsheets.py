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


def csv_kind(*headers: Sequence[str]) -> FileKind:
    """The files that `write_csv` wrote under any of these headers."""
    lines = b"|".join(re.escape(",".join(header).encode()) for header in headers)
    return FileKind("such a table", codecs.BOM_UTF8 + b"(?:" + lines + b")\r\n")


def write_csv(
    target: Path,
    header: Sequence[str],
    rows: Iterable[Iterable[object]],
    kind: FileKind | None = None,
) -> None:
    """Write a table, replacing only a file of `kind`: by default, ours with the same header.

    Excel needs the byte-order mark to read UTF-8. Text is always quoted, since where Excel splits
    at semicolons the rest of a cell could otherwise become a formula.
    """
    with (
        output_file(target, kind or csv_kind(header)) as path,
        path.open("w", encoding="utf-8-sig", errors="replace", newline="") as stream,
    ):
        csv.writer(stream).writerow(map(_escaped, header))
        writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows(map(_escaped, row) for row in rows)


def _escaped(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unescaped(cell: str) -> str:
    """A cell's text without the apostrophe that `write_csv` put before a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
