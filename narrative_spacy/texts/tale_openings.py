"""Which headings of a collection open a tale, as its table of contents and its spacing show.

A paragraph is named by its index in `book`, and `titles` maps that index to the heading's title.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low

from narrative_spacy.english.book_parts import FRONT_AND_BACK_MATTER, TALE_LABELS
from narrative_spacy.texts.headings import NUMERAL, Paragraph, ends_sentence, is_title

LONGEST_TALE_TITLE = 150
"""In characters."""
LEAST_WORDS = 40
"""A tale has at least this many words."""
_ENOUGH_LETTERS = 20
"""A title of up to this many letters must be in the contents exactly."""
_LAST_SECTIONS = 5
"""The notes on the tales are looked for under this many headings of back matter."""
_FIRST_NOTES = 3
"""One of this many first headings of the notes must repeat a tale's title."""

NOTE_MARK = re.compile(r"\(\d{1,3}\)|\[(?:FN#)?\d{1,3}(?::[^][]*)?\]")
PART_NUMBER = re.compile(r"(?i:chapter |part )?(?:[IVXL]+|\d+)\.?")
_NOT_A_TALE = re.compile(rf"(?:\w+['’]s )?(?:{FRONT_AND_BACK_MATTER})\W*", re.IGNORECASE)
# "(From the German)", or the same after a run of spaces.
_TITLE_SOURCE = re.compile(r"\s*\([^()]*\)\W*$|\s{3,}From\s.*", re.DOTALL)
# "12 Rapunzel", "IV. The Storm" and "ADVENTURE II. THE LEAGUE", but not "I Know".
_LABEL = rf"(?i:{TALE_LABELS}) "
_TALE_NUMBER = re.compile(
    rf"(?:{_LABEL}{NUMERAL}\s|\d{{1,3}}\*?\s|(?:{_LABEL})?{NUMERAL}(?: ?[.:—\n]|--))"
    r"[\s—-]*(?=\W?[A-Z])"
)


def find_openings(book: Sequence[Paragraph]) -> list[tuple[int, str | None]]:
    """Return each paragraph that opens a section, with its title, or with None if it is no tale."""
    titles = {n: _title(p.text) for n, p in enumerate(book) if _is_heading(p.text)}
    others = [n for n, title in titles.items() if _NOT_A_TALE.fullmatch(title)]
    first, contents = _table_of_contents(book, titles)
    titles = {n: title for n, title in titles.items() if n >= first and n not in others}
    tales = _without_notes(_tale_headings(book, titles, contents), others, titles)
    return [(n, titles.get(n)) for n in sorted([*others, *tales])]


def _tale_headings(book: Sequence[Paragraph], titles: dict[int, str], contents: str) -> list[int]:
    """Return the headings that the contents list, and those with as much space above them."""
    space = {n: _blank_lines_above(book, n) for n in titles}
    in_contents = [n for n in titles if _is_listed(titles[n], contents)]
    listed = _listed_openings(book, in_contents, space)
    above_story = _titles_above_a_story(book, titles)
    examples = listed or {n for n in above_story if space[n] > 1}
    if not examples:  # all paragraphs are spaced alike, as in a page or a Word file
        return in_contents if len(in_contents) > 1 else _unpunctuated(book, titles) or above_story
    usual = median_low(space[n] for n in examples)
    if not contents and _opens_with_a_tale(book, titles, above_story):
        space[0] = usual  # no blank lines stand above a file's first line
    return [n for n in titles if n in listed or space[n] >= usual]


def _listed_openings(
    book: Sequence[Paragraph], in_contents: list[int], space: dict[int, int]
) -> set[int]:
    """Return the headings in the contents that also have a number or extra space above them."""
    numbered = {n for n in space if _TALE_NUMBER.match(book[n].text)}
    listed = {n for n in in_contents if space[n] > 1 or n in numbered}
    if len(listed & numbered) > len(listed) / 2:  # the contents may give a tale another name
        listed |= {n for n in numbered if space[n] > 1}
    return listed


def _titles_above_a_story(book: Sequence[Paragraph], titles: dict[int, str]) -> list[int]:
    """Return the headings in title case that have enough words for a tale under them."""
    clear = [n for n in titles if is_title(titles[n]) and book[n].text[0] not in "\"'“‘"]
    return [n for n, end in pairwise([*clear, len(book)]) if _words(book[n:end]) > LEAST_WORDS]


def _unpunctuated(book: Sequence[Paragraph], titles: dict[int, str]) -> list[int]:
    """Return the headings that are one line and end in a letter."""
    return [n for n in titles if book[n].text[-1].isalpha() and "\n" not in book[n].text]


def _opens_with_a_tale(
    book: Sequence[Paragraph], titles: dict[int, str], above_story: list[int]
) -> bool:
    """Whether the first paragraph is a title, with prose directly under it."""
    return above_story[:1] == [0] and 1 not in titles and ends_sentence(book[1].text)


def _blank_lines_above(book: Sequence[Paragraph], n: int) -> int:
    """Count the blank lines above a title, or above its number where that stands alone."""
    numbered = n and re.fullmatch(rf"{NUMERAL}\.?", book[n - 1].text)
    return max(book[n].blank_lines, book[n - 1].blank_lines if numbered else 0)


def _words(paragraphs: Sequence[Paragraph]) -> int:
    return sum(len(paragraph.text.split()) for paragraph in paragraphs)


def _without_notes(tales: list[int], others: list[int], titles: dict[int, str]) -> list[int]:
    """Return `tales` without the notes at the back of the book, which repeat the tales' titles."""
    for section in others[-_LAST_SECTIONS:]:
        before = [n for n in tales if n < section]
        letters = _letters("".join(titles[n] for n in before))
        repeats = [_is_listed(titles[n], letters) for n in tales[len(before) :]]
        if sum(repeats) > len(repeats) / 2 and any(repeats[:_FIRST_NOTES]):
            return before
    return tales


def _table_of_contents(book: Sequence[Paragraph], titles: dict[int, str]) -> tuple[int, str]:
    """Return the paragraph after the table of contents and the table's letters, or (0, "")."""
    for start, title in titles.items():
        if title.lower().rstrip(".:").endswith("contents") and start < len(book) / 2:
            end = _end_of_contents(book, titles, start)
            return end, _letters("".join(p.text for p in book[start + 1 : end]))
    return 0, ""


def _end_of_contents(book: Sequence[Paragraph], titles: dict[int, str], start: int) -> int:
    """Return the first paragraph that has extra space, is prose, or repeats the first entry."""
    first_entry = titles.get(start + 1, "").lower()
    for n in range(start + 2, len(book)):
        repeats = n in titles and titles[n].lower() == first_entry
        if book[n].blank_lines > 1 or repeats or _is_prose(book[n].text):
            return n
    return len(book)


def _is_prose(text: str) -> bool:
    return len(text.split()) > LEAST_WORDS and ends_sentence(text) and not is_capitalised(text)


def _is_listed(title: str, contents: str) -> bool:
    """Whether two thirds of a title are in `contents`, which may have misprints of their own."""
    letters = _letters(title)
    size = max(len(letters) * 2 // 3, min(len(letters), _ENOUGH_LETTERS))
    return any(letters[at : at + size] in contents for at in range(len(letters) - size + 1))


def _is_heading(text: str) -> bool:
    """Whether a paragraph is short, and either ends in a letter or is capitalised like a name."""
    if len(text) > LONGEST_TALE_TITLE or text.startswith(("[", "(")):
        return False
    title = _title(text)
    if PART_NUMBER.fullmatch(title) or not title[:1].isupper() or title.endswith((",", ";")):
        return False
    return text[-1].isalpha() or is_capitalised(title)


def is_capitalised(text: str) -> bool:
    """Whether `text` is in capitals, or most of its words of over three letters begin with one."""
    words = [word for word in text.split() if len(word) > 3 and word[0].isalpha()]
    return text.isupper() or sum(word[0].isupper() for word in words) > len(words) / 2


def _title(text: str) -> str:
    """Return a heading on one line, without its number, source, note marks and quotation marks."""
    title = _TITLE_SOURCE.sub("", NOTE_MARK.sub("", text.replace("_", "")).strip())
    number = _TALE_NUMBER.match(title)
    return " ".join(title[number.end() if number else 0 :].split()).strip("'‘’\"“”").rstrip(".")


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))
