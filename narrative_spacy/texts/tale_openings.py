"""Which headings of a collection open a tale, as its contents and its spacing show."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low

from narrative_spacy.texts.headings import NUMERAL, Paragraph, ends_sentence, is_title

LONGEST_HEADING = 150
LEAST_MATCH = 20
LEAST_WORDS = 40
_BACK_SECTIONS = 5

NOTE_MARK = re.compile(r"\(\d{1,3}\)|\[(?:FN#)?\d{1,3}(?::[^][]*)?\]")
PART_NUMBER = re.compile(r"(?i:chapter |part )?(?:[IVXL]+|\d+)\.?")
_NOT_A_TALE = re.compile(
    r"(?:\w+['’]s )?(?:preface|introduction|foreword|dedication|contents|index|appendix|glossary"
    r"|(?:foot)?notes?(?: and \w+| (?:to|on) the (?:tales|stories|text))?|bibliography"
    r"|(?:list of )?illustrations|table of contents)\W*",
    re.IGNORECASE,
)
# "(From the German)", or the same after a run of spaces.
_TITLE_SOURCE = re.compile(r"\s*\([^()]*\)\W*$|\s{3,}From\s.*", re.DOTALL)
# "12 Rapunzel", "IV. The Storm" and "ADVENTURE II. THE LEAGUE", but not "I Know".
_LABEL = r"(?i:adventure|legend|story|tale|fable|no\.) "
_TALE_NUMBER = re.compile(
    rf"(?:{_LABEL}{NUMERAL}\s|\d{{1,3}}\*?\s|(?:{_LABEL})?{NUMERAL}(?: ?[.:—\n]|--))"
    r"[\s—-]*(?=\W?[A-Z])"
)


def find_openings(book: Sequence[Paragraph]) -> list[tuple[int, str | None]]:
    """The paragraphs that open a section, each with its title, or None if it is no tale."""
    titles = {n: _title(p.text) for n, p in enumerate(book) if _is_heading(p.text)}
    sections = [n for n, title in titles.items() if _NOT_A_TALE.fullmatch(title)]
    first, contents = _contents(book, titles)
    titles = {n: title for n, title in titles.items() if n >= first and n not in sections}
    tales = _without_notes(_tale_headings(book, titles, contents), sections, titles)
    return [(n, titles.get(n)) for n in sorted([*sections, *tales])]


def _tale_headings(book: Sequence[Paragraph], titles: dict[int, str], contents: str) -> list[int]:
    """Those that the contents list, and those with as much space above them."""
    space = {n: _space(book, n) for n in titles}
    in_contents = [n for n in titles if _lists(contents, titles[n])]
    numbered = {n for n in titles if _TALE_NUMBER.match(book[n].text)}
    listed = {n for n in in_contents if space[n] > 1 or n in numbered}
    if 2 * len(listed & numbered) > len(listed):  # the contents may give a tale another name
        listed |= {n for n in numbered if space[n] > 1}
    clear = [n for n in titles if is_title(titles[n]) and book[n].text[0] not in "\"'“‘"]
    leading = [n for n, end in pairwise([*clear, len(book)]) if _words(book[n:end]) > LEAST_WORDS]
    set_off = [n for n in leading if space[n] > 1]
    if not listed and not set_off:  # spacing says nothing, as in a page or a Word file
        unstopped = [n for n in titles if book[n].text[-1].isalpha() and "\n" not in book[n].text]
        return in_contents if len(in_contents) > 1 else unstopped or leading
    usual = median_low(space[n] for n in listed or set_off)
    # Nothing stands above a title on the first line.
    at_top = not contents and leading[:1] == [0] and 1 not in titles and ends_sentence(book[1].text)
    return [n for n in titles if n in listed or space[n] >= usual or (n == 0 and at_top)]


def _space(book: Sequence[Paragraph], n: int) -> int:
    """The blank lines above a title, or above its number where that stands alone."""
    numbered = n and re.fullmatch(rf"{NUMERAL}\.?", book[n - 1].text)
    return max(book[n].space, book[n - 1].space if numbered else 0)


def _words(paragraphs: Sequence[Paragraph]) -> int:
    return sum(len(paragraph.text.split()) for paragraph in paragraphs)


def _without_notes(tales: list[int], sections: list[int], titles: dict[int, str]) -> list[int]:
    """Notes at the back of a book repeat the tales' titles, under a heading that says so."""
    for section in sections[-_BACK_SECTIONS:]:
        before = [n for n in tales if n < section]
        letters = _letters("".join(titles[n] for n in before))
        repeats = [_lists(letters, titles[n]) for n in tales[len(before) :]]
        if 2 * sum(repeats) > len(repeats) and any(repeats[:3]):
            return before
    return tales


def _contents(book: Sequence[Paragraph], titles: dict[int, str]) -> tuple[int, str]:
    """Where the table of contents ends, and its letters."""
    for start, title in titles.items():
        if title.lower().rstrip(".:").endswith("contents") and start < len(book) / 2:
            seen = {titles.get(start + 1, "").lower()}
            end = start + 2
            while end < len(book) and book[end].space <= 1:
                is_prose = _words([book[end]]) > LEAST_WORDS and not _is_list(book[end].text)
                if is_prose or (end in titles and titles[end].lower() in seen):
                    break
                end += 1
            return end, _letters("".join(p.text for p in book[start + 1 : end]))
    return 0, ""


def _is_list(text: str) -> bool:
    return is_capitalised(text) or not ends_sentence(text)


def _lists(contents: str, title: str) -> bool:
    """Two thirds of the title will do, since tables of contents have their own misprints."""
    letters = _letters(title)
    size = max(len(letters) * 2 // 3, min(len(letters), LEAST_MATCH))
    return any(letters[at : at + size] in contents for at in range(len(letters) - size + 1))


def _is_heading(text: str) -> bool:
    """Short, and either without a sentence's closing punctuation or capitalised like a name."""
    if len(text) > LONGEST_HEADING or text.startswith(("[", "(")):
        return False
    title = _title(text)
    if PART_NUMBER.fullmatch(title) or not title[:1].isupper() or title.endswith((",", ";")):
        return False
    return text[-1].isalpha() or is_capitalised(title)


def is_capitalised(text: str) -> bool:
    words = [word for word in text.split() if len(word) > 3 and word[0].isalpha()]
    return text.isupper() or 2 * sum(word[0].isupper() for word in words) > len(words)


def _title(text: str) -> str:
    title = _TITLE_SOURCE.sub("", NOTE_MARK.sub("", text.replace("_", "")).strip())
    number = _TALE_NUMBER.match(title)
    return " ".join(title[number.end() if number else 0 :].split()).strip("'‘’\"“”").rstrip(".")


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))
