"""Splitting a plain-text collection, such as one of Lang's Fairy Books, into its tales."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from narrative_spacy.errors import NarrativeError
from narrative_spacy.outputs.files import new_file
from narrative_spacy.texts.decoding import read_document
from narrative_spacy.texts.gutenberg import strip_gutenberg
from narrative_spacy.texts.inputs import find_inputs

LONGEST_HEADING = 150
LEAST_MATCH = 20
LEAST_WORDS = 40

_PARAGRAPH = re.compile(r"(\n*)((?:.+\n)+)")
_BOOK_TITLE = re.compile(r"^Title: *(.+)", re.MULTILINE)
_ILLUSTRATION = re.compile(r"\[Illustration[^][]*(?:\[[^][]*\][^][]*)*\]")
_NOTE_MARK = re.compile(r"\(\d{1,3}\)|\[(?:FN#)?\d{1,3}(?::[^][]*)?\]")
# "(From the German)", or the same after a run of spaces.
_TITLE_SOURCE = re.compile(r"\s*\([^()]*\)\W*$|\s{3,}From\s.*", re.DOTALL)
_NOT_A_TALE = re.compile(
    r"(?:\w+'s )?(?:preface|introduction|foreword|dedication|contents|(?:foot)?notes?|index"
    r"|appendix|glossary|(?:list of )?illustrations|table of contents)\W*",
    re.IGNORECASE,
)
_PART_NUMBER = re.compile(r"(?i:chapter |part )?(?:[IVXL]+|\d+)\.?")
_CREDIT = re.compile(
    r"[\[(].*[])]\.?|(?:From|By|Translated|Adapted|End of)(?: from| the| an?)* \W?[A-Z].{,140}"
)
_SPEECH = re.compile(r"[!?]|,['’\"”] (?!by )")


class Tale(NamedTuple):
    book: str
    title: str
    text: str


class _Paragraph(NamedTuple):
    space: int  # the blank lines above it
    text: str


def write_tales(books: Iterable[str | Path], output: str | Path) -> dict[str, int]:
    """Write the tales of `books` (files, folders or globs) as JSON Lines, and count each book's.

    A file that already holds these tales is left untouched, so later steps see no change.
    """
    output, lines = Path(output), []
    counts: Counter[str] = Counter()
    ids: Counter[str] = Counter()
    if output.suffix.lower() != ".jsonl":
        raise NarrativeError(f"{output}: the tales are JSON Lines, so name a .jsonl file")
    for file in find_inputs(books, output):
        if file.path.resolve() == output.resolve():
            continue
        tales = split_book(read_document(file.path.open("rb")), file.path.stem)
        if not tales:
            raise NarrativeError(f"{file.path}: found no tale under a heading of its own")
        for tale in tales:
            key = f"{_slug(tale.book)}/{_slug(tale.title)}"
            counts[tale.book] += 1
            ids[key] += 1
            record = {"id": key if ids[key] == 1 else f"{key}#{ids[key]}", **tale._asdict()}
            lines.append(json.dumps(record, ensure_ascii=False) + "\n")
    data = "".join(lines).encode()
    if not (output.is_file() and output.read_bytes() == data):
        with new_file(output) as path:
            path.write_bytes(data)
    return dict(counts)


def _slug(text: str) -> str:
    return "-".join(re.findall(r"\w+", text.lower()))


def split_book(text: str, name: str) -> list[Tale]:
    """The tales of a book, which is called `name` unless Project Gutenberg's header names it.

    A tale opens with a heading that the table of contents lists, or that has as much space above
    it as the listed ones. Front matter, notes, illustrations and source lines are left out.
    """
    named = _BOOK_TITLE.search(text, 0, 5000)
    lines = _ILLUSTRATION.sub("", strip_gutenberg(text)[1]).rstrip().split("\n")
    body = "".join(f"{line.rstrip()}\n" for line in lines)
    paragraphs = [_Paragraph(len(m[1]), m[2]) for m in _PARAGRAPH.finditer(body)]
    tales = []
    for start, end in pairwise([*_openings(paragraphs), len(paragraphs)]):
        title, story = _title(paragraphs[start].text), _story(paragraphs[start + 1 : end])
        if not _NOT_A_TALE.fullmatch(title) and sum(len(p.split()) for p in story) >= LEAST_WORDS:
            tales.append(Tale(named[1].strip() if named else name, title, "\n\n".join(story)))
    return tales


def _openings(paragraphs: Sequence[_Paragraph]) -> list[int]:
    """The paragraphs that open a tale, or a section that is none."""
    titles = {n: _title(p.text) for n, p in enumerate(paragraphs) if _is_heading(p.text)}
    sections = [n for n, title in titles.items() if _NOT_A_TALE.fullmatch(title)]
    first, contents = _contents(paragraphs, titles)
    headings = [n for n in titles if n >= first and n not in sections]
    listed = {n for n in headings if paragraphs[n].space > 1 and _lists(contents, titles[n])}
    if not headings:
        return sections
    usual = median_low(paragraphs[n].space for n in listed or headings)
    return sorted(
        [*sections, *(n for n in headings if n in listed or paragraphs[n].space >= usual)]
    )


def _contents(paragraphs: Sequence[_Paragraph], titles: dict[int, str]) -> tuple[int, str]:
    """Where the table of contents ends, and its letters."""
    for start, title in titles.items():
        if title.lower().rstrip(".:").endswith("contents") and start < len(paragraphs) / 2:
            ends = (n for n in range(start + 2, len(paragraphs)) if paragraphs[n].space > 1)
            end = next(ends, start + 1)
            return end, _letters("".join(p.text for p in paragraphs[start + 1 : end]))
    return 0, ""


def _lists(contents: str, title: str) -> bool:
    """Two thirds of the title will do, since tables of contents have their own misprints."""
    letters = _letters(title)
    size = max(len(letters) * 2 // 3, min(len(letters), LEAST_MATCH))
    return any(letters[at : at + size] in contents for at in range(len(letters) - size + 1))


def _is_heading(text: str) -> bool:
    """Short, and either without a sentence's closing punctuation or capitalised like a name."""
    if len(text) > LONGEST_HEADING or text.lstrip().startswith(("[", "(")):
        return False
    title = _title(text)
    if _PART_NUMBER.fullmatch(title) or not title[:1].isupper() or title.endswith((",", ";")):
        return False
    return text.rstrip()[-1].isalpha() or _is_capitalised(title)


def _is_capitalised(text: str) -> bool:
    words = [word for word in text.split() if len(word) > 3 and word[0].isalpha()]
    return text.isupper() or 2 * sum(word[0].isupper() for word in words) > len(words)


def _title(text: str) -> str:
    title = _TITLE_SOURCE.sub("", _NOTE_MARK.sub("", text.replace("_", "")).strip())
    return " ".join(title.split()).strip("'‘’\"“”").rstrip(".")


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))


def _story(paragraphs: Sequence[_Paragraph]) -> list[str]:
    """Each paragraph of the story on one line."""
    texts = [" ".join(paragraph.text.replace("_", "").split()) for paragraph in paragraphs]
    texts = [text for text in texts if _letters(text) and not _NOTE_MARK.match(text)]
    for edge in (0, -1):
        while texts and _is_credit(texts[edge]):
            del texts[edge]
    return [_NOTE_MARK.sub("", text) for text in texts if not _PART_NUMBER.fullmatch(text)]


def _is_credit(text: str) -> bool:
    """A line that names a tale's source, above or below it."""
    named = len(text) <= LONGEST_HEADING and _is_capitalised(text) and not _SPEECH.search(text)
    return named or bool(_CREDIT.fullmatch(text))
