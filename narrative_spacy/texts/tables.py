"""CSV and TSV as spreadsheets save them."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import Any

from narrative_spacy.texts.decoding import MAX_CHARACTERS, TOO_LONG
from narrative_spacy.texts.documents import Item, Line, OpenFile, Skipped, read_lines
from narrative_spacy.texts.records import choose_fields, fold, record_document

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_HEADER_WITHIN = 50


class _Lines:
    """Lines for `csv.reader`, which can be taken back when a stray quote has swallowed them."""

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


def read_table(file: OpenFile) -> Iterator[Item]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
    lines = _Lines(file)
    head = list(islice(lines, _HEADER_WITHIN))
    if any(line.strip() for line in head):
        place, separator, header = _find_header(head, file.options.text_field)
        choose_fields(header, file.options)
        lines.keep(place + 1)
        spaced = f"{separator} " in head[place]
        reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=spaced)
        for row in _read_rows(file, lines, reader, len(header)):
            if isinstance(row, Skipped):
                yield row
            elif item := _row_document(file, *row, header):
                yield item
    yield from lines.failures


def _find_header(head: list[str], text_field: str) -> tuple[int, str, list[str]]:
    """The first row that names the text field, or failing that the one most like a header."""
    rows = [
        (place, separator, [cell.strip() for cell in _split(line, separator)])
        for place, line in enumerate(head)
        for separator in _NO_SEPARATOR + _SEPARATORS
    ]
    named = [row for row in rows if fold(text_field) in map(fold, row[2])]
    if named:  # a title can be that very word, but stands alone
        return max(named, key=lambda row: min(sum(map(bool, row[2])), 2))
    # Prose splits at its commas too, but into longer cells than a header does.
    terse = [row for row in rows if all(len(cell.split()) <= 3 for cell in row[2])]
    return max(terse or rows, key=lambda row: sum(map(bool, row[2])))


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _read_rows(
    file: OpenFile, lines: _Lines, reader: Any, width: int
) -> Iterator[tuple[int, list[str]] | Skipped]:
    separator = reader.dialect.delimiter
    while True:
        lines.taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            number, line = lines.taken[0]
            if "field limit" in str(error):
                last = lines.skip_quoted()
                yield file.failure(number, f"the cell that runs to line {last} is {TOO_LONG}")
                continue
            lines.keep(1)
            cells = line.rstrip("\n").split(separator)
            # Without quoting, as TSV often is, a story may simply open with speech.
            is_literal = separator in ("\t", _NO_SEPARATOR) and len(cells) == width
            yield (number, cells) if is_literal else file.failure(number, "unbalanced quotes")
        else:
            yield lines.taken[0][0], cells


def _row_document(file: OpenFile, line: int, cells: list[str], header: list[str]) -> Item | None:
    stripped = [cell.strip() for cell in cells]
    if not any(stripped) or stripped == header:
        return None
    width = max(place for place, name in enumerate(header, 1) if name)
    if any(stripped[width:]):
        advice = "put quotes around text that holds the separator"
        return file.failure(line, f"{len(cells)} cells under {width} headers; {advice}")
    return record_document(file, line, dict(zip_longest(header, cells[: len(header)])))
