"""The headings of a book's chapters, and of its diary entries and letters."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from narrative_spacy.english import book_parts
from narrative_spacy.english.book_parts import DIVISIONS, ENTRY_NOUNS
from narrative_spacy.english.function_words import LOWER_CASE_IN_TITLES
from narrative_spacy.english.numerals import NUMBER_WORDS
from narrative_spacy.english.quotation import QUOTATION_MARKS

HEADING_MARK = "\u2029"
"""Unicode's paragraph separator. The readers put it after a line that markup declares a heading.

It is white space, so it adds no word to the text and does not change the text's fingerprint.
"""

# Lengths in characters.
_LONGEST_HEADING = 200
_LONGEST_TITLE = 80
"""For a title with no number, or one that stands apart from its number."""
_LONGEST_WRAPPED_LINE = 120

NUMERAL = r"(?:(?=[IVXLC])C{0,3}(?:X[CL]|L?X{0,4})(?:I[XV]|V?I{0,4})|\d{1,3})"
_DIVISION = "|".join(sorted(DIVISIONS, reverse=True))
_NUMBER_WORD = "|".join(sorted([*NUMBER_WORDS, "last"], reverse=True))
_NUMBER = rf"(?:{NUMERAL}|(?:{_NUMBER_WORD})(?:[- ](?:{_NUMBER_WORD}))?)(?![\w'’])"
# "Chapter 3: The Storm" and "Book the First".
_DIVISION_THEN_NUMBER = re.compile(
    rf"(?P<kind>{_DIVISION})\.? (?:the )?(?P<number>{_NUMBER})(?P<rest>.*)", re.IGNORECASE
)
# "The Third Book".
_NUMBER_THEN_DIVISION = re.compile(
    rf"(?:the )?(?P<number>{_NUMBER}) (?P<kind>{_DIVISION})(?P<rest>\.?)", re.IGNORECASE
)
# "IV. The Storm" and "Seven".
_NUMBER_ALONE = re.compile(
    rf"(?P<number>{NUMERAL}|(?i:{_NUMBER_WORD})(?=$))(?P<rest>|[.:—–\-\s].*)"
)
_NUMBER_ONE = re.compile(r"I|0?1|one|first", re.IGNORECASE)
_UNNUMBERED_DIVISION = re.compile(rf"(?:the )?(?:{book_parts.UNNUMBERED_DIVISIONS})", re.IGNORECASE)
# "Dr. Seward's Diary", "Letter from Mina to Lucy", "The Narrative of Walter Hartright".
_ENTRY = re.compile(
    rf"(?:[\w.-]+ ){{0,4}}[\w-]+['’]s? (?:\w+ )?(?:{ENTRY_NOUNS})(?:$| ?[,:(—–-]| continued)"
    rf"|(?:(?:the|an?) )?(?:{ENTRY_NOUNS})(?: \([^()]*\))?"
    r"(?:[,:]|(?: left| continued| begun)? (?:from|to|by|of)) (?:the )?\W?(?-i:[A-Z])",
    re.IGNORECASE,
)
_BEFORE_SIGNATURE = re.compile(rf"\b(?:{book_parts.BEFORE_SIGNATURE})\b", re.IGNORECASE)
_BLOCK = re.compile(r"\S[^\n]*(?:\n[^\S\n]*\S[^\n]*)*")
_LINE = re.compile(r"\S[^\n]*")
_DIVISION_LINE = re.compile(rf"\n[^\S\n]*(?:#|(?:{_DIVISION})\b)", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_][\w'’]*")
_MARKDOWN_HEADING = re.compile(r"#{1,6} +\S")
_MARKED_END = re.compile(rf"{HEADING_MARK}(?:\n\n|\Z)")
_AFTER_SENTENCE_END = QUOTATION_MARKS + ")]_* \t\r"
_AFTER_NUMBER = " .:—–-"


class Heading(NamedTuple):
    """`text[start:end]` is the heading; `title` is its words on one line, without emphasis."""

    start: int
    end: int
    title: str


class Paragraph(NamedTuple):
    """`start` and `end` are character offsets."""

    start: int
    end: int
    blank_lines: int
    """The number of them above it."""
    text: str
    is_marked: bool
    """Whether markup declares it a heading: `HEADING_MARK` follows, or Markdown's # opens it."""


class _Candidate(NamedTuple):
    """A paragraph that looks like a heading."""

    heading: Heading
    kind: str
    """A division such as "chapter"; "numeral" for a bare number; "entry" for a diary or a letter;
    "certain" for a marked title or a prologue; or "title" for one that is only capitalised."""
    is_first: bool
    """Whether its number is one, or it has none."""
    is_marked: bool
    prose_before: int
    """The number of paragraphs of prose before it."""


def find_headings(text: str) -> list[Heading]:
    """Return the headings of `text` in order, in time linear in its length.

    A number and the title under it are one heading. What markup declares a heading always counts.
    Otherwise bare numerals count only in a text without "Chapter" headings, and titles with no
    number only in a text without either, and there must be two of them. The lines of a table of
    contents are left out.
    """
    if "\n" not in text:
        return []
    found = _outside_contents(list(_candidates(list(paragraphs(text)))))
    counts = Counter(candidate.kind for candidate in found)
    ignored = {kind for kind in ("numeral", "title") if counts[kind] < 2 or counts["chapter"] > 1}
    if counts["numeral"] > counts["title"] / 2 or counts["certain"]:
        ignored.add("title")
    return [one.heading for one in found if one.is_marked or one.kind not in ignored]


def without_needless_marks(text: str) -> str:
    """Return `text` without any `HEADING_MARK`, unless the marks reveal sections.

    They do not if the same headings are found without them, or if they mark only the title and
    the author at the top. The text and its offsets are then those of a plain file.
    """
    if HEADING_MARK not in text:
        return text
    plain = text.replace(HEADING_MARK, "")
    up_to_last_mark = text[: text.rindex(HEADING_MARK) + 1]
    if all(paragraph.is_marked for paragraph in paragraphs(up_to_last_mark)):
        return plain
    with_marks, without = ([one.title for one in find_headings(form)] for form in (text, plain))
    return plain if with_marks == without else text


def division_named(line: str) -> tuple[str, str] | None:
    """Return ("chapter", "iv") for "CHAPTER IV. The Storm", and None for any other kind of line."""
    match = _match_division(line)
    return (_kind(match), match["number"].lower()) if match else None


def paragraphs(text: str) -> Iterator[Paragraph]:
    """Yield the paragraphs: parted by blank lines, or by line ends where `text` is not wrapped."""
    previous_end = 0
    for block in _BLOCK.finditer(text):
        for start, stop in _split_block(text, *block.span()):
            words = text[start:stop].rstrip()
            end = start + len(words)
            is_marked = bool(_MARKED_END.match(text, end) or _MARKDOWN_HEADING.match(words))
            yield Paragraph(start, end, text.count("\n", previous_end, start) - 1, words, is_marked)
            previous_end = end


def _split_block(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield the span of each paragraph within a run of lines that has no blank one."""
    block = text[start:end]
    if "\n" not in block:
        yield start, end
    elif max(map(len, block.split("\n"))) > _LONGEST_WRAPPED_LINE:
        yield from (line.span() for line in _LINE.finditer(text, start, end))
    elif _DIVISION_LINE.search(f"\n{block}"):
        starts = {start, *_starts_at_headings(list(_LINE.finditer(text, start, end)))}
        yield from pairwise([*sorted(starts), end])
    else:
        yield start, end


def _starts_at_headings(lines: Sequence[re.Match[str]]) -> Iterator[int]:
    """Yield the offset of each heading among wrapped lines, and of the prose that follows it."""
    for n, line in enumerate(lines):
        if n and not ends_sentence(lines[n - 1][0]):
            continue
        if _MARKDOWN_HEADING.match(line[0]) or _match_division(_one_line(line[0])):
            yield line.start()
            if n + 1 < len(lines) and _opens_prose(lines[n + 1][0]):
                yield lines[n + 1].start()


def _opens_prose(line: str) -> bool:
    return not is_title(_one_line(line)) and not line[0].islower()


def _candidates(book: Sequence[Paragraph]) -> Iterator[_Candidate]:
    prose, subtitle = 0, None
    for n, paragraph in enumerate(book):
        if n == subtitle:
            continue
        if len(paragraph.text) > 2 * _LONGEST_HEADING:
            prose += 1
            continue
        title = _one_line(paragraph.text)
        heading = Heading(paragraph.start, paragraph.end, title)
        if match := _match_division(title) or _match_numeral(title):
            if match["rest"] in ("", ".") and _has_subtitle(book, n):
                subtitle = n + 1
                title = f"{title} {_one_line(book[subtitle].text)}"
                heading = Heading(paragraph.start, book[subtitle].end, title)
            is_first = bool(_NUMBER_ONE.fullmatch(match["number"]))
            yield _Candidate(heading, _kind(match), is_first, paragraph.is_marked, prose)
        elif kind := _unnumbered_kind(book, n, title):
            yield _Candidate(heading, kind, True, paragraph.is_marked, prose)
        elif is_sentence(title):
            prose += 1


def _outside_contents(found: Sequence[_Candidate]) -> list[_Candidate]:
    """Return the candidates that are not lines of a table of contents.

    Such lines are of one kind and have no prose between them. A number one that follows them
    directly is the book's real first heading.
    """
    listed: set[int] = set()
    last_of_kind: dict[str, int] = {}
    for n, candidate in enumerate(found):
        before = last_of_kind.get(candidate.kind)
        last_of_kind[candidate.kind] = n
        if before is None or candidate.kind in ("entry", "certain"):
            continue
        if found[before].prose_before == candidate.prose_before:
            listed.update([before] if candidate.is_first else [before, n])
    return [one for n, one in enumerate(found) if one.is_marked or n not in listed]


def _kind(match: re.Match[str]) -> str:
    kind = match.groupdict().get("kind", "numeral").lower()
    return book_parts.ABBREVIATED_DIVISIONS.get(kind, kind)


def _match_division(title: str) -> re.Match[str] | None:
    """Match "CHAPTER I. The Storm", but not "Part one was dull." or a list of chapters."""
    match = _DIVISION_THEN_NUMBER.fullmatch(title) or _NUMBER_THEN_DIVISION.fullmatch(title)
    if not match or (title[0].islower() and match["rest"]):
        return None
    words = match["rest"].lstrip(_AFTER_NUMBER)
    if words[:1].islower() or words.startswith(",") or _is_contents(words, match["kind"]):
        return None
    return match


def _is_contents(words: str, kind: str) -> bool:
    """Whether `words` name a further division of this kind, or have a row of leader dots."""
    return bool(re.search(rf"\b{kind}\.? {_NUMBER}|\.{{4}}|(?:\. ){{4}}", words, re.IGNORECASE))


def _match_numeral(title: str) -> re.Match[str] | None:
    """Match "IV", "12." or "IV. The Storm", but not "I ran." or "C. Dickens"."""
    match = _NUMBER_ALONE.fullmatch(title)
    if not match or title[0].islower():
        return None
    is_initial = match["number"] in ("L", "C") and match["rest"]
    return match if not is_initial and _may_follow_numeral(match["rest"]) else None


def _may_follow_numeral(rest: str) -> bool:
    """Whether `rest` is nothing, a full stop, or a title after punctuation or in capitals."""
    words = rest.lstrip(_AFTER_NUMBER)
    if not words:
        return rest in ("", ".")
    if rest[0] == " " and not words.isupper():
        return False
    lists_more = re.search(rf" {NUMERAL}\. ", words)
    return is_title(words) and not lists_more


def _unnumbered_kind(book: Sequence[Paragraph], n: int, title: str) -> str | None:
    """Return the `_Candidate.kind` of paragraph `n`, which has no number, or None."""
    if n == len(book) - 1:  # nothing would stand under it
        return None
    if book[n].is_marked or _UNNUMBERED_DIVISION.fullmatch(title.rstrip(".")):
        return "certain"
    if not is_title(title) or title[0] in QUOTATION_MARKS:
        return None
    if _is_entry(title):
        return "entry"
    is_one_short_line = len(title) <= _LONGEST_TITLE and "\n" not in book[n].text
    return "title" if is_one_short_line and _stands_apart(book, n, title) else None


def _stands_apart(book: Sequence[Paragraph], n: int, title: str) -> bool:
    """Whether a title has extra space above it, or else is no signature and has no punctuation."""
    if book[n].blank_lines > 1:
        return True
    above = book[n - 1].text if n else "."
    is_signature = len(above) < _LONGEST_TITLE and _BEFORE_SIGNATURE.search(above)
    return ends_sentence(above) and not is_signature and title[-1].isalpha()


def _is_entry(title: str) -> bool:
    return bool(_ENTRY.match(title.rstrip(".")))


def _has_subtitle(book: Sequence[Paragraph], n: int) -> bool:
    """Whether the paragraph under the number in paragraph `n` is its title."""
    if n + 2 >= len(book) or len(book[n + 1].text) > _LONGEST_HEADING:
        return False
    title = _one_line(book[n + 1].text)
    if not title or _match_division(title) or _match_numeral(title):
        return False
    return book[n + 1].is_marked or _reads_as_subtitle(title)


def _reads_as_subtitle(title: str) -> bool:
    if title[0] in "([":
        return False
    if title.isupper() or not ends_sentence(title):
        return is_title(title) or (len(title) <= _LONGEST_TITLE and title[-1].isalpha())
    return not is_sentence(title) and title[0] not in QUOTATION_MARKS and title.endswith(".")


def is_title(line: str) -> bool:
    """Whether a short line is in capitals or in title case, and does not lead into the next."""
    if len(line) > _LONGEST_HEADING or line.endswith((",", ";", ":", "-", "—")):
        return False
    words = _WORD.findall(line)
    if not words or not words[0][0].isupper() or line[0] in "([":
        return False
    major = [word for word in words if word not in LOWER_CASE_IN_TITLES]
    lower_case = sum(word[0].islower() for word in major)
    return lower_case <= len(major) / 4 or (lower_case == 1 and _is_entry(line))


def is_sentence(line: str) -> bool:
    """Whether a line ends as a sentence does, and is no title of several words."""
    return ends_sentence(line) and not (is_title(line) and " " in line)


def ends_sentence(text: str) -> bool:
    """Whether `text` ends in a full stop or the like, before any closing marks."""
    return text.rstrip(_AFTER_SENTENCE_END).endswith((".", "!", "?", "…"))


def _one_line(text: str) -> str:
    """Return `text` on one line, without the marks of emphasis and of a Markdown heading."""
    return " ".join(text.replace("_", "").replace("*", "").lstrip("#\ufeff").split())
