"""The headings of a book's chapters, and of its diary entries and letters."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

LONGEST_HEADING = 200
LONGEST_TITLE = 80
"""For a title with no number, or one that stands apart from its number."""
LONGEST_WRAPPED_LINE = 120

NUMERAL = r"(?:(?=[IVXLC])C{0,3}(?:X[CL]|L?X{0,4})(?:I[XV]|V?I{0,4})|\d{1,3})"
_NUMBER_WORD = (
    r"(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|first|second|third|fifth"
    r"|(?:four|six|seven|nin|ten|eleven)th|eighth|twelfth|(?:thir|four|fif|six|seven|eigh|nine)"
    r"teen(?:th)?|(?:twen|thir|for|fif|six|seven|eigh|nine)t(?:y|ieth)|last)"
)
_NUMBER = rf"(?:{NUMERAL}|{_NUMBER_WORD}(?:[- ]{_NUMBER_WORD})?)(?![\w'’])"
_DIVISION = "chapter|chap|book|part|volume|vol|stave|section|letter|canto"
_NUMBERED = re.compile(
    rf"(?P<kind>{_DIVISION})\.? (?:the )?(?P<number>{_NUMBER})(?P<rest>.*)", re.IGNORECASE
)
_NUMBER_FIRST = re.compile(
    rf"(?:the )?(?P<number>{_NUMBER}) (?P<kind>{_DIVISION})(?P<rest>\.?)", re.IGNORECASE
)
_BARE = re.compile(rf"(?P<number>{NUMERAL}|(?i:{_NUMBER_WORD})(?=$))(?P<rest>|[.:—–\-\s].*)")
_FIRST = re.compile(r"I|0?1|one|first", re.IGNORECASE)
_UNNUMBERED = re.compile(r"(?:the )?(?:prologue|epilogue|conclusion|postscript)", re.IGNORECASE)
_WRITING = (
    "journal|diary|letters?|telegram|memorandum|note|notebook|report|narrative|log|statement"
    "|testimony|confession|memoirs?|cutting|extracts?|account|story|manuscript|e-?mail"
)
# "Dr. Seward's Diary", "Letter from Mina to Lucy", "The Narrative of Walter Hartright".
_ENTRY = re.compile(
    rf"(?:[\w.-]+ ){{0,4}}[\w-]+['’]s? (?:\w+ )?(?:{_WRITING})(?:$| ?[,:(—–-]| continued)"
    rf"|(?:(?:the|an?) )?(?:{_WRITING})(?: \([^()]*\))?"
    r"(?:[,:]|(?: left| continued| begun)? (?:from|to|by|of)) (?:the )?\W?(?-i:[A-Z])",
    re.IGNORECASE,
)
_MINOR_WORDS = frozenset(
    "a an the and or but nor of to in on at by for from with into upon as is was it his her its "
    "their that who which etc de la von van left continued hand care".split()
)
_CLOSING = re.compile(r"\b(?:yours|sincerely|faithfully|affectionate(?:ly)?|signed)\b", re.I)
_BLOCK = re.compile(r"\S[^\n]*(?:\n[^\S\n]*\S[^\n]*)*")
_LINE = re.compile(r"\S[^\n]*")
_DIVISION_LINE = re.compile(rf"\n[^\S\n]*(?:#|(?:{_DIVISION})\b)", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_][\w'’]*")
_MARKDOWN = re.compile(r"#{1,6} +\S")
_QUOTES = "\"'“”‘’"
_CLOSERS = _QUOTES + ")]_* \t\r"


class Heading(NamedTuple):
    """`text[start:end]` is the heading; `title` is its words on one line, without emphasis."""

    start: int
    end: int
    title: str


class Paragraph(NamedTuple):
    start: int
    end: int
    space: int
    """The number of blank lines above it."""
    text: str


class _Candidate(NamedTuple):
    heading: Heading
    kind: str  # "chapter", "book" and so on, or "numeral", "entry", "marked" or "title"
    first: bool  # its number is one
    prose: int  # the paragraphs of prose before it


def find_headings(text: str) -> list[Heading]:
    """The headings of `text` in order, in time linear in its length.

    A number and the title under it are one heading. Bare numerals count only in a text without
    "Chapter" headings, and titles with no number only in a text without either; one of them
    alone is no heading. The lines of a table of contents are left out.
    """
    if "\n" not in text:
        return []
    found = list(_outside_contents(list(_candidates(list(paragraphs(text))))))
    counts = Counter(candidate.kind for candidate in found)
    ignored = {kind for kind in ("numeral", "title") if counts[kind] < 2 or counts["chapter"] > 1}
    if counts["numeral"] > counts["title"] / 2 or counts["marked"]:
        ignored.add("title")
    return [candidate.heading for candidate in found if candidate.kind not in ignored]


def paragraphs(text: str) -> Iterator[Paragraph]:
    """The paragraphs of `text`: parted by blank lines, or by line ends where it is not wrapped."""
    end = 0
    for block in _BLOCK.finditer(text):
        for start, stop in _cut(text, *block.span()):
            piece = text[start:stop].rstrip()
            yield Paragraph(start, start + len(piece), text.count("\n", end, start) - 1, piece)
            end = start + len(piece)


def _cut(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The paragraphs within a run of lines."""
    block = text[start:end]
    if "\n" in block and max(map(len, block.split("\n"))) > LONGEST_WRAPPED_LINE:
        yield from (line.span() for line in _LINE.finditer(text, start, end))
        return
    if "\n" in block and _DIVISION_LINE.search(f"\n{block}"):
        above = "."
        lines = list(_LINE.finditer(text, start, end))
        for line, below in zip(lines, [*lines[1:], None], strict=True):
            apart = ends_sentence(above) or line.start() == start
            if apart and (_MARKDOWN.match(line[0]) or _numbered(_plain(line[0]))):
                if line.start() > start:
                    yield start, line.start()
                start = line.start()
                if below and not is_title(_plain(below[0])) and not below[0][0].islower():
                    yield line.span()
                    start = below.start()
            above = line[0]
    yield start, end


def _candidates(pieces: Sequence[Paragraph]) -> Iterator[_Candidate]:
    prose, taken = 0, -1
    for n, piece in enumerate(pieces):
        if n == taken:
            continue
        if len(piece.text) > 2 * LONGEST_HEADING:
            prose += 1
            continue
        title = _plain(piece.text)
        match = _numbered(title) or _numeral(title)
        if match:
            kind = match.groupdict().get("kind", "numeral").lower()
            kind = {"chap": "chapter", "vol": "volume"}.get(kind, kind)
            end = piece.end
            if match["rest"] in ("", ".") and n + 2 < len(pieces) and _is_subtitle(pieces[n + 1]):
                taken, end = n + 1, pieces[n + 1].end
                title = f"{title} {_plain(pieces[taken].text)}"
            first = bool(_FIRST.fullmatch(match["number"]))
            yield _Candidate(Heading(piece.start, end, title), kind, first, prose)
        elif n + 1 < len(pieces) and (kind := _unnumbered_kind(pieces, n, title)):
            yield _Candidate(Heading(piece.start, piece.end, title), kind, True, prose)
        elif ends_sentence(title) and not (is_title(title) and " " in title):
            prose += 1


def _outside_contents(found: Sequence[_Candidate]) -> Iterator[_Candidate]:
    """Contents list one chapter after another with no prose between; the book starts at one."""
    listed: set[int] = set()
    last: dict[str, int] = {}
    for n, candidate in enumerate(found):
        before = last.get(candidate.kind)
        last[candidate.kind] = n
        if before is None or candidate.kind in ("entry", "marked"):
            continue
        if found[before].prose == candidate.prose:
            listed.update([before] if candidate.first else [before, n])
    return (candidate for n, candidate in enumerate(found) if n not in listed)


def _numbered(title: str) -> re.Match[str] | None:
    """The match of "CHAPTER I. The Storm", but not of "Part one was dull." or a whole list."""
    match = _NUMBERED.fullmatch(title) or _NUMBER_FIRST.fullmatch(title)
    if not match or (title[0].islower() and match["rest"]):
        return None
    words = match["rest"].lstrip(" .:—–-")
    if words[:1].islower() or words.startswith(",") or _lists_more(words, match["kind"]):
        return None
    return match


def _lists_more(words: str, kind: str) -> bool:
    return bool(re.search(rf"\b{kind}\.? {_NUMBER}|\.{{4}}|(?:\. ){{4}}", words, re.IGNORECASE))


def _numeral(title: str) -> re.Match[str] | None:
    """The match of "IV", "12." or "IV. The Storm", but not of "I ran." or "C. Dickens"."""
    match = _BARE.fullmatch(title)
    if not match or (match["number"] in ("L", "C") and match["rest"]) or title[0].islower():
        return None
    words = match["rest"].lstrip(" .:—–-")
    if not words:
        return match if match["rest"] in ("", ".") else None
    loose = match["rest"][0] == " " and not words.isupper()
    many = re.search(rf" {NUMERAL}\. ", words)
    return match if is_title(words) and not loose and not many else None


def _unnumbered_kind(pieces: Sequence[Paragraph], n: int, title: str) -> str | None:
    piece = pieces[n]
    if _MARKDOWN.match(piece.text) or _UNNUMBERED.fullmatch(title.rstrip(".")):
        return "marked"
    if not is_title(title) or title[0] in _QUOTES:
        return None
    if _is_entry(title):
        return "entry"
    above = pieces[n - 1].text if n else "."
    signed = (len(above) < LONGEST_TITLE and _CLOSING.search(above)) or not ends_sentence(above)
    set_off = piece.space > 1 or (not signed and title[-1].isalpha())
    return "title" if set_off and len(title) <= LONGEST_TITLE and "\n" not in piece.text else None


def _is_entry(title: str) -> bool:
    return bool(_ENTRY.match(title.rstrip(".")))


def _is_subtitle(piece: Paragraph) -> bool:
    if len(piece.text) > LONGEST_HEADING:
        return False
    title = _plain(piece.text)
    if not title or _numbered(title) or _numeral(title) or title[0] in "([":
        return False
    if title.isupper() or not ends_sentence(title):
        return is_title(title) or (len(title) <= LONGEST_TITLE and title[-1].isalpha())
    return is_title(title) and title[0] not in _QUOTES and title.endswith(".") and " " in title


def is_title(title: str) -> bool:
    """Whether a short line is in capitals, or capitalised as titles are, and is no lead-in."""
    if len(title) > LONGEST_HEADING or title.endswith((",", ";", ":", "-", "—")):
        return False
    words = _WORD.findall(title)
    if not words or not words[0][0].isupper() or title[0] in "([":
        return False
    major = [word for word in words if word not in _MINOR_WORDS]
    small = sum(word[0].islower() for word in major)
    return 4 * small <= len(major) or (small == 1 and _is_entry(title))


def ends_sentence(text: str) -> bool:
    return text.rstrip(_CLOSERS).endswith((".", "!", "?", "…"))


def _plain(text: str) -> str:
    return " ".join(text.replace("_", "").replace("*", "").lstrip("#\ufeff").split())
