"""Splitting a collection, such as one of Lang's Fairy Books, into its tales."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path, PurePath
from typing import NamedTuple

from narrative_spacy.english.book_parts import CREDIT_OPENINGS
from narrative_spacy.errors import NarrativeError
from narrative_spacy.outputs.files import output_file
from narrative_spacy.outputs.kinds import TALES
from narrative_spacy.texts.decoding import read_document
from narrative_spacy.texts.documents import Document, Item, OpenFile, ReadOptions, Skipped
from narrative_spacy.texts.formats import READERS, read_file
from narrative_spacy.texts.gutenberg import book_spans
from narrative_spacy.texts.headings import Paragraph, paragraphs
from narrative_spacy.texts.inputs import InputFile, find_inputs
from narrative_spacy.texts.tale_openings import (
    LEAST_WORDS,
    LONGEST_TALE_TITLE,
    NOTE_MARK,
    PART_NUMBER,
    find_openings,
    is_capitalised,
)

_LEAST_KEPT = 0.5
"""The share of a book's words that its tales must hold."""
_LONGEST_HEADER = 5000
"""The number of characters in which the title of a book without a marked header is sought."""

_BOOK_TITLE = re.compile(r"^Title: *(.+)", re.MULTILINE)
_ILLUSTRATION = re.compile(r"\[Illustration[^][]*(?:\[[^][]*\][^][]*)*\]")
_CREDIT = re.compile(rf"[\[(].*[])]\.?|(?:{CREDIT_OPENINGS})(?: from| the| an?)* \W?[A-Z].{{,140}}")
_SPEECH = re.compile(r"[!?]|,['’\"”] (?!by )")


class Tale(NamedTuple):
    book: str
    title: str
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
        for tale in _read_tales(file):
            key = f"{_slug(tale.book)}/{_slug(tale.title)}"
            counts[tale.book] += 1
            ids[key] += 1
            record = {"id": key if ids[key] == 1 else f"{key}#{ids[key]}", **tale._asdict()}
            lines.append(json.dumps(record, ensure_ascii=False) + "\n")
    data = "".join(lines).encode()
    if not (output.is_file() and output.read_bytes() == data):
        with output_file(output, TALES) as path:
            path.write_bytes(data)
    return dict(counts)


def _slug(text: str) -> str:
    return "-".join(re.findall(r"\w+", text.lower()))


def _read_tales(file: InputFile) -> Iterator[Tale]:
    # A plain book keeps its Project Gutenberg header, for the sake of its title.
    for book in read_file(file, ReadOptions(), READERS | {"text": _read_unstripped}):
        if isinstance(book, Skipped):
            raise NarrativeError(str(book))
        try:
            yield from split_book(book.text, PurePath(book.id).stem)
        except NarrativeError as error:
            raise NarrativeError(f"{book.source}: {error}") from error


def _read_unstripped(file: OpenFile) -> Iterator[Item]:
    yield Document(file.source, None, file.name, read_document(file.stream))


def split_book(text: str, name: str) -> list[Tale]:
    """Return the tales of a book, called `name` unless Project Gutenberg's header names it.

    A tale opens with a heading that the table of contents lists, or that has as much space above
    it as the listed ones. Front matter, notes, illustrations and source lines are left out, but
    it is an error if most of the words would be.
    """
    tales, previous_end = [], 0
    for start, end in book_spans(text) or [(0, 0)]:
        named = _BOOK_TITLE.search(text, previous_end, max(start, _LONGEST_HEADER))
        tales += _split_volume(text[start:end], named[1].strip() if named else name)
        previous_end = end
    return tales


def _split_volume(text: str, name: str) -> list[Tale]:
    text = _ILLUSTRATION.sub("", text)
    book, tales = list(paragraphs(text)), []
    for (start, title), (end, _) in pairwise([*find_openings(book), (len(book), None)]):
        story = "\n\n".join(_story(book[start + 1 : end]))
        if title and len(story.split()) >= LEAST_WORDS:
            tales.append(Tale(name, title, story))
    if not tales:
        raise NarrativeError("found no tale under a heading of its own")
    kept = sum(len(tale.text.split()) for tale in tales) / len(text.split())
    if kept < _LEAST_KEPT:
        raise NarrativeError(
            f"the tales that were found hold only {kept:.0%} of its words; "
            "put each title on a line of its own, under two blank lines"
        )
    return tales


def _story(passage: Sequence[Paragraph]) -> list[str]:
    """Return each paragraph on one line, without notes, part numbers and source lines."""
    texts = [" ".join(paragraph.text.replace("_", "").split()) for paragraph in passage]
    texts = [text for text in texts if any(map(str.isalpha, text)) and not NOTE_MARK.match(text)]
    for edge in (0, -1):
        while texts and _is_credit(texts[edge]):
            del texts[edge]
    return [NOTE_MARK.sub("", text) for text in texts if not PART_NUMBER.fullmatch(text)]


def _is_credit(text: str) -> bool:
    """Whether a line names a tale's source, above or below it."""
    named = len(text) <= LONGEST_TALE_TITLE and is_capitalised(text) and not _SPEECH.search(text)
    return named or bool(_CREDIT.fullmatch(text))
