"""The sections that a cast file means by a title, a number, a place or a range of them."""

import re
from collections.abc import Container, Iterable, Sequence
from unicodedata import normalize

from narrative_spacy.coref.cast.cast_table import NUMBER_PREFIX, PLACE_PREFIX
from narrative_spacy.english.numerals import BOOK_OR_PLAY_DIVISIONS, NUMBER_WORDS, numeral_value
from narrative_spacy.errors import NarrativeError

_Words = tuple[str | int, ...]
_WORD = re.compile(r"\d+(?:\.\d+)+|\w+")
_DIGITS = re.compile(r"\d{1,6}")
_RANGE_MARK = re.compile(r"\s+(?:to|through)\s+|\s*(?:[-‐‑–—−]+|\.\.+|…)\s*", re.IGNORECASE)
_OPEN_RANGE = re.compile(
    r"((?:[a-z]+ )?#?\d+)(?:\s*[-–]|(?:\s*[-–]| to(?: the)?)\s*end| on(?:wards?)?)", re.IGNORECASE
)
"""A range to the last section: "2-", "Chapter 2 to the end", "#2 onwards"."""
_PLURAL_DIVISION = re.compile(rf"^({'|'.join(sorted(BOOK_OR_PLAY_DIVISIONS))})s\b", re.IGNORECASE)
_LAST_WORD = re.compile(r"\w+\W*$")
_CHAPTERS = ("chapter", "chap")


class SectionIndex:
    """Finds sections by name. A section's place is its index in `titles`."""

    def __init__(self, titles: Sequence[str | None]) -> None:
        self._titles = [_words(title or "") for title in titles]

    def places(self, name: str) -> set[int]:
        """The places of the sections that `name`, the `section` of a `CastRow`, stands for."""
        if open_range := _OPEN_RANGE.fullmatch(name):
            name = f"{open_range[1]} to {PLACE_PREFIX}{len(self._titles) - 1}"
        return self._named(name) or self._range(name)

    def _range(self, name: str) -> set[int]:
        """The places from one section to another, as in "2 to 5", "#3-#9" or "Letters I-IV"."""
        name = _PLURAL_DIVISION.sub(r"\1", name)
        for mark in _RANGE_MARK.finditer(name):
            first, last = name[: mark.start()], name[mark.end() :]
            if [type(word) for word in _words(last)] == [int] and PLACE_PREFIX not in last:
                last = _LAST_WORD.sub("", first) + last
            starts, ends = (
                self._named(NUMBER_PREFIX * end.isdecimal() + end) for end in (first, last)
            )
            if not (first and last and starts and ends):
                continue
            if len(starts) > 1 or len(ends) > 1:
                raise NarrativeError(
                    f"the cast file's range {name!r} has an end that several sections fit; "
                    f"write their places, as in '#{min(starts)} to #{max(ends)}'"
                )
            return set(range(min(starts), max(ends) + 1))
        return set()

    def _named(self, name: str) -> set[int]:
        everywhere = set(range(len(self._titles)))
        if not name:
            return everywhere
        if (place := number_after(PLACE_PREFIX, name)) is not None:
            return {place} & everywhere
        if (number := number_after(NUMBER_PREFIX, name)) is not None:
            return self._numbered(number)
        words = _words(name)
        exact = {place for place, title in enumerate(self._titles) if words and title == words}
        if (place := number_after("", name)) is not None:
            return exact or {place} & everywhere
        found = exact or self._beginning_with(words)
        if not found and len(words) == 1 and isinstance(words[0], int):  # "II" for "CHAPTER II"
            return self._numbered(words[0])
        return found

    def _beginning_with(self, words: _Words) -> set[int]:
        titles = enumerate(self._titles)
        return {place for place, title in titles if words and title[: len(words)] == words}

    def _numbered(self, number: int) -> set[int]:
        """The chapters with this number, or other divisions where there are no chapters.

        If the headings have no numbers, the sections with a heading are counted from 1.
        """
        for divisions in (_CHAPTERS, ("",), BOOK_OR_PLAY_DIVISIONS):
            numbers = [_number_of(title, divisions) for title in self._titles]
            if number in numbers or len(numbers) - numbers.count(None) > 1:
                return {place for place, own in enumerate(numbers) if own == number}
        headed = [place for place, title in enumerate(self._titles) if title] or [0]
        return set(headed[number - 1 : number])


def place_ranges(places: Iterable[int]) -> list[range]:
    """The runs of consecutive places."""
    runs: list[range] = []
    for place in sorted(places):
        start = runs.pop().start if runs and runs[-1].stop == place else place
        runs.append(range(start, place + 1))
    return runs


def range_name(places: range) -> str:
    """The places as "#3" or "#3 to #9". A spreadsheet would turn "3-9" into a date."""
    return " to ".join(f"{PLACE_PREFIX}{place}" for place in sorted({places[0], places[-1]}))


def number_after(prefix: str, name: str) -> int | None:
    """The number, if `name` is `prefix` and a number."""
    digits = name.removeprefix(prefix).strip()
    return int(digits) if name.startswith(prefix) and _DIGITS.fullmatch(digits) else None


def _words(title: str) -> _Words:
    """A title's words in lower case, with its number as an integer.

    "CHAPTER XXI.", "Chapter Twenty-One" and "The Twenty-First Chapter" give ("chapter", 21).
    """
    words = _WORD.findall(re.sub("['’_]", "", normalize("NFKC", title).casefold()))
    division = words[:1] if words and words[0] in BOOK_OR_PLAY_DIVISIONS else []
    rest = words[len(division) :]
    rest = rest[1:] if rest[:1] == ["the"] else rest
    number, length = _leading_number(rest)
    after = rest[length:]
    if not length:
        return tuple(words)
    if not division and after and after[0] in BOOK_OR_PLAY_DIVISIONS:
        return (after[0], number, *after[1:])
    is_number = division or not after or rest[0] not in NUMBER_WORDS  # not "The Two Brothers"
    return (*division, number, *after) if is_number else tuple(words)


def _leading_number(words: list[str]) -> tuple[int, int]:
    """The number that `words` begin with, and how many words it takes, which is 0 for none."""
    first, second = [*words, "", ""][:2]
    if first not in NUMBER_WORDS:
        value = numeral_value(first)
        return (0, 0) if value is None else (value, 1)
    tens, units = NUMBER_WORDS[first], NUMBER_WORDS.get(second, 0)
    return (tens + units, 2) if tens >= 20 and 0 < units < 10 else (tens, 1)


def _number_of(title: _Words, divisions: Container[str]) -> int | None:
    """The number of a title that names one of these `divisions`, where "" is a bare number."""
    match title:
        case (int(number), *_) if "" in divisions:
            return number
        case (str(division), int(number), *_) if division in divisions:
            return number
    return None
