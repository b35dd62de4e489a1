"""Tables as people save them: CSV, TSV and workbooks.

The libraries split rows into cells, but do not find the header. It is the row that names the text
column, and the separator is the one with which it does so. Prose would mislead `csv.Sniffer`.
"""

import csv
import io
import re
import zipfile
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, product, zip_longest
from typing import Any, NamedTuple

from narrative_spacy.texts.archives import open_package
from narrative_spacy.texts.decoding import MAX_BYTES, TOO_LONG, read_whole
from narrative_spacy.texts.documents import Item, Line, OpenFile, Skipped, read_lines
from narrative_spacy.texts.records import choose_fields, fold, record_document

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
"""A separator that no text holds, for a table of one column."""
_HEADER_WITHIN = 50
"""The number of lines in which the header is looked for."""
_MOST_HEADER_WORDS = 3
_QUOTED_CELL = re.compile(r'\s*"[^"]*(?:""[^"]*)*"\s*')

Convert = Callable[[OpenFile, int, Any], Item]
"""Makes an item of a row, given its line and its cells by their headers."""


class _Lines:
    """Lines for `csv.reader`. Those that a stray quotation mark drew into a cell can be put back.

    Attributes:
        waiting: Lines that were put back, and are given again first.
        taken: The lines given since the current row began.
        failures: The lines that could not be read.
    """

    def __init__(self, file: OpenFile) -> None:
        self._lines = read_lines(file)
        self.waiting: deque[Line] = deque()
        self.taken: list[Line] = []
        self.failures: list[Skipped] = []

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        line = self.waiting.popleft() if self.waiting else next(self._lines)
        while isinstance(line, Skipped):
            self.failures.append(line)
            line = next(self._lines)
        self.taken.append(line)
        return line[1]

    def keep(self, count: int) -> None:
        """Put back all but the first `count` of the lines taken."""
        self.waiting.extendleft(reversed(self.taken[count:]))
        self.taken.clear()

    def skip_quoted(self) -> int:
        """Pass over the rest of a quoted cell, and return the number of its last line."""
        quotes = sum(line.count('"') for _, line in self.taken)
        while quotes % 2:
            quotes += next(self, '"').count('"')
            del self.taken[:-1]
        return self.taken[-1][0]


def read_table(file: OpenFile, convert: Convert = record_document) -> Iterator[Item]:
    """Yield an item for each row of a CSV or TSV file."""
    # Any line fits this limit, so that an oversized text is refused later, as one document.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
    lines = _Lines(file)
    head = list(islice(lines, _HEADER_WITHIN))
    if any(line.strip() for line in head):
        place, separator, header = _find_header(head, file.options.text_field)
        choose_fields(header, file.options)
        lines.keep(place + 1)
        is_unquoted = separator == "\t" and _is_unquoted(head[place:], len(header))
        reader = csv.reader(
            lines,
            delimiter=separator,
            strict=True,
            skipinitialspace=f"{separator} " in head[place],
            quoting=csv.QUOTE_NONE if is_unquoted else csv.QUOTE_MINIMAL,
        )
        for row in _read_rows(file, lines, reader, len(header)):
            if isinstance(row, Skipped):
                yield row
            elif item := _row_document(file, *row, header, convert):
                yield item
    yield from lines.failures


class _Sheet(NamedTuple):
    name: str
    header: list[str]
    rows: list[tuple[int, list[str]]]
    """Those under the header, each with its number."""


def read_workbook(file: OpenFile, convert: Convert = record_document) -> Iterator[Item]:
    """Yield an item for each row of every visible sheet that has the text column."""
    text_field = file.options.text_field
    sheets = list(_visible_sheets(read_whole(file.stream), text_field))
    sheets = [sheet for sheet in sheets if _has_field(sheet.header, text_field)] or sheets[:1]
    for name, header, rows in sheets:
        choose_fields(header, file.options)
        source = file
        if len(sheets) > 1:
            source = replace(file, source=f"{file.source}/{name}", name=f"{file.name}/{name}")
        for number, row in rows:
            named = [cell if title else "" for title, cell in zip(header, row, strict=True)]
            if item := _row_document(source, number, named, header, convert):
                yield item


def _visible_sheets(data: bytes, text_field: str) -> Iterator[_Sheet]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    if not data:
        return
    if zipfile.is_zipfile(io.BytesIO(data)):
        open_package(data).close()
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for sheet in book.sheets_metadata:
        cells = book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
        if cells and sheet.visible == SheetVisibleEnum.Visible:
            rows = [list(map(_cell_text, row)) for row in cells]
            head = [[cell.strip() for cell in row] for row in rows[:_HEADER_WITHIN]]
            place = _header_place(head, text_field)
            yield _Sheet(sheet.name, head[place], list(enumerate(rows, 1))[place + 1 :])


def _cell_text(value: object) -> str:
    """Return a cell as text: "7" for the id 7, which a workbook stores as 7.0."""
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _find_header(head: list[str], text_field: str) -> tuple[int, str, list[str]]:
    """Return the header's index among the first lines, its separator and its cells."""
    ways = list(product(range(len(head)), _NO_SEPARATOR + _SEPARATORS))
    rows = [[cell.strip() for cell in _split(head[place], mark)] for place, mark in ways]
    best = _header_place(rows, text_field)
    return *ways[best], rows[best]


def _header_place(rows: Sequence[list[str]], text_field: str) -> int:
    """Return the index of the first row that names the text field, or else of the likeliest."""
    filled = [sum(map(bool, row)) for row in rows]
    named = [n for n, row in enumerate(rows) if _has_field(row, text_field)]
    if named:  # a title above the table may be "Text" too, but it fills only one cell
        return max(named, key=lambda n: min(filled[n], 2))
    # Prose splits at its commas too, but into longer cells than a header does.
    terse = [
        n
        for n, row in enumerate(rows)
        if all(len(cell.split()) <= _MOST_HEADER_WORDS for cell in row)
    ]
    return max(terse or range(len(rows)), key=filled.__getitem__)


def _has_field(row: list[str], field: str) -> bool:
    return fold(field) in map(fold, row)


def _is_unquoted(lines: list[str], width: int) -> bool:
    """Whether each line is a row, and some cell has quotation marks that are not CSV's quoting."""
    cells = [cell for line in lines for cell in line.split("\t") if '"' in cell]
    return _are_rows(lines, width) and not all(map(_QUOTED_CELL.fullmatch, cells))


def _are_rows(lines: list[str], width: int) -> bool:
    """Whether each line has the tabs of a full row, and none is an indented paragraph."""
    filled = [line for line in lines if line.strip()]
    return all(line.count("\t") == width - 1 for line in filled) and not any(
        line.startswith("\t") for line in filled[1:]
    )


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _read_rows(
    file: OpenFile, lines: _Lines, reader: Any, width: int
) -> Iterator[tuple[int, list[str]] | Skipped]:
    """Yield each row's line number and cells, or a failure. A full row has `width` cells."""
    separator = reader.dialect.delimiter
    while True:
        lines.taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield _recover_row(file, lines, error, separator, width)
            continue
        number, line = lines.taken[0]
        taken = [line for _, line in lines.taken]
        if separator == "\t" and len(taken) > 1 and _are_rows(taken, width):
            lines.keep(1)  # a speech that opens in one row and closes in a later one
            cells = line.rstrip("\n").split(separator)
        yield number, cells


def _recover_row(
    file: OpenFile, lines: _Lines, error: csv.Error, separator: str, width: int
) -> tuple[int, list[str]] | Skipped:
    """Return a row that `csv.reader` rejected, or its failure, and move `lines` on to the next."""
    number, line = lines.taken[0]
    if "field limit" in str(error):
        last = lines.skip_quoted()
        return file.failure(number, f"the cell that runs to line {last} is {TOO_LONG}")
    lines.keep(1)
    cells = line.rstrip("\n").split(separator)
    # Without quoting, as TSV often is, a story may simply open with speech.
    if separator in ("\t", _NO_SEPARATOR) and len(cells) == width:
        return number, cells
    return file.failure(number, "unbalanced quotes")


def _row_document(
    file: OpenFile, line: int, cells: list[str], header: list[str], convert: Convert
) -> Item | None:
    """Return a row as an item, or None if it is blank or repeats the header."""
    stripped = [cell.strip() for cell in cells]
    if not any(stripped) or stripped == header:
        return None
    width = max(place for place, name in enumerate(header, 1) if name)
    if any(stripped[width:]):
        advice = "put quotes around text that holds the separator"
        return file.failure(line, f"{len(cells)} cells under {width} headers; {advice}")
    if fold(file.options.text_field) not in map(fold, header[: len(cells)]):
        return file.failure(line, f"the row ends before the column {file.options.text_field!r}")
    return convert(file, line, dict(zip_longest(header, cells[: len(header)])))
