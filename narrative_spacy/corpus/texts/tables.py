"""CSV and TSV as spreadsheets save them."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import islice

from narrative_spacy.corpus.decoding import MAX_BYTES, TOO_LONG
from narrative_spacy.corpus.texts.documents import Item, OpenFile, Skipped
from narrative_spacy.corpus.texts.lines import Line, read_lines
from narrative_spacy.corpus.texts.records import choose_fields, fold, record_document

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


def read_table(file: OpenFile) -> Iterator[Item]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
    lines = _Lines(file)
    head = list(islice(lines, _HEADER_WITHIN))
    if any(line.strip() for line in head):
        place, separator, header = _find_header(head, file.options.text_field)
        choose_fields(header, file.options)
        lines.keep(place + 1)
        yield from _read_rows(file, lines, separator, header)
    yield from lines.failures


def _find_header(head: list[str], text_field: str) -> tuple[int, str, list[str]]:
    """The first and widest row that names the text field, or failing that the widest row."""
    rows = [
        (place, separator, [cell.strip() for cell in _split(line, separator)])
        for place, line in enumerate(head)
        for separator in _NO_SEPARATOR + _SEPARATORS
    ]
    named = [row for row in rows if fold(text_field) in map(fold, row[2])]
    # Prose splits at its commas too, but into longer cells than a header does.
    terse = [row for row in rows if all(len(cell.split()) <= 3 for cell in row[2])]
    return max(named or terse or rows, key=lambda row: (sum(map(bool, row[2])), len(row[2])))


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _read_rows(file: OpenFile, lines: _Lines, separator: str, header: list[str]) -> Iterator[Item]:
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
    while True:
        try:
            cells = next(reader)
            number = lines.taken[0][0]
            lines.taken.clear()
        except StopIteration:
            return
        except csv.Error as error:
            number, line = lines.taken[0]
            lines.keep(1)
            cells = line.rstrip("\n").split(separator)
            # Without quoting, as TSV often is, a story may simply open with speech.
            if separator not in ("\t", _NO_SEPARATOR) or len(cells) != len(header):
                too_long = "field limit" in str(error)
                yield file.failure(number, TOO_LONG if too_long else f"unbalanced quotes: {error}")
                continue
        stripped = [cell.strip() for cell in cells]
        if not any(stripped) or stripped == header:
            continue
        named = header + [""] * (len(cells) - len(header))
        last = max(place for place, name in enumerate(named) if name)
        if any(stripped[last + 1 :]):
            cause = (
                f"{len(cells)} cells under {last + 1} headers; quote text that holds {separator!r}"
            )
            yield file.failure(number, cause)
        else:
            record = dict.fromkeys(header) | dict(zip(header, cells, strict=False))
            yield record_document(file, number, record)
