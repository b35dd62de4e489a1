"""Read and check a cast file. The command line imports this, so it imports no heavy library."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, partial
from os import PathLike
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from narrative_spacy.english.nouns import ANY_GENDER, FEMALE, MALE, NEUTER
from narrative_spacy.english.numerals import DOCUMENT_NOUNS, PASSAGE_NOUNS
from narrative_spacy.english.typography import with_keyboard_marks
from narrative_spacy.errors import NarrativeError
from narrative_spacy.outputs.spreadsheets import unescaped
from narrative_spacy.texts.documents import Document, OpenFile, ReadOptions, Skipped
from narrative_spacy.texts.inputs import InputFile
from narrative_spacy.texts.records import fold

GENDERS = {"he": MALE, "she": FEMALE, "it": NEUTER, "they": ANY_GENDER}
NARRATOR = "i"
"""The `spelling` of the alias that names the narrator."""
PLACE_PREFIX = "#"
NUMBER_PREFIX = "no. "

_GENDER_WORDS = {"m": "he", "male": "he", "f": "she", "female": "she"}
_UNUSED_SHOWN = 10
_SHORTEST_PASSAGE = 2
"""In words. A single word could match elsewhere in a text that has changed."""
_WHOLE_FLOAT = re.compile(r"^(\d+)\.0$")
"""A whole number, as pandas saves it in a column with empty cells."""
_COLUMN_AFFIXES = re.compile(
    r"^(?:(?:only|in|from|to|until|start|end)_?)+(?=[a-z]{3})"
    r"|_?(?:id|no|num|number|name|title|range|from|to|until|start|end)?s?$"
)
"""What can stand around the noun in a column's name: "only_in_chapters", "book_id"."""


class CastRow(NamedTuple):
    """An alias and the character that it names. An empty field sets no limit."""

    alias: str
    character: str
    gender: str = ""
    section: str = ""
    """A title; "no. 2" for the section that is numbered 2; "#2" for `doc._.sections[2]`; a range.

    A bare "2" comes only from a pipeline that release 0.2.0 saved. It is a title or else a place.
    """
    doc_id: str = ""
    passage: str = ""
    """Words of the text. The row then holds for the alias's one use among them.

    The aliases "speaker" and "narrator" stand for whoever speaks or narrates these words.
    """


class MissingPassage(NarrativeError, UserWarning):
    """A row's passage is not in the text. It is a warning if the row may be for another text."""


Cast = list[CastRow]


@dataclass(frozen=True, slots=True, kw_only=True)
class _CastLine(Document):
    row: CastRow
    is_old_draft: bool
    """Release 0.2.0's `cast` command wrote this row."""


def spelling(words: Iterable[str]) -> str:
    """The letters and digits of an alias in lower case, by which aliases are compared."""
    return "".join(filter(str.isalnum, normalize("NFKC", "".join(words)).casefold()))


def genders_of(cast: Iterable[CastRow]) -> dict[str, str]:
    """Each character's gender, or "", in the rows for one document. A `doc_id` row decides."""
    ranked = sorted(cast, key=lambda row: (bool(row.gender), bool(row.doc_id)))
    return {row.character: row.gender for row in ranked}


def read_cast(path: str | PathLike[str]) -> Cast:
    """The rows of a CSV, TSV or Excel file, without repeats and rows that lack a character."""
    path = Path(path).expanduser()
    if not path.is_file():
        raise NarrativeError(f"{path}: is not a file; `narrative-spacy cast` drafts a cast file")
    lines = [line for line in _read_lines(path) if line.row.character]
    number_prefix = PLACE_PREFIX if _counts_from_zero(lines) else NUMBER_PREFIX
    rows: dict[tuple[str, ...], CastRow] = {}
    names: dict[str, str] = {}
    genders: dict[tuple[str, str], str] = {}
    for line in lines:
        alias, character, gender, section, doc_id, passage = line.row
        name = names.setdefault(_name_key(character), character)
        section = number_prefix + section if section.isdecimal() else section
        row = CastRow(alias or name, name, gender, section, doc_id, passage)
        first = rows.setdefault((spelling(row.alias), section.casefold(), doc_id, passage), row)
        known_gender = genders[name, doc_id] = genders.get((name, doc_id)) or gender
        if fault := _passage_fault(line.row) or _conflict(row, first, known_gender):
            raise NarrativeError(f"{path}:{line.line}: {fault}")
    cast = [r._replace(gender=genders.get((r.character, r.doc_id), "")) for r in rows.values()]
    if circle := _circle(cast):
        raise NarrativeError(
            f"{path}: the aliases {' and '.join(map(repr, circle))} name each other; "
            "if they are one person, give their rows the same character"
        )
    return cast


def unused_warnings(rows: Cast) -> Iterator[UserWarning]:
    """A warning for the aliases that never occurred, and one for such passages."""
    if aliases := _listed([row for row in rows if not row.passage]):
        has_sections = any(row.section for row in rows if not row.passage)
        advice = "; check too that the text has those sections" if has_sections else ""
        yield UserWarning(f"the cast file has aliases that never occur: {aliases}{advice}")
    if passages := _listed([row for row in rows if row.passage]):
        yield MissingPassage(
            f"the cast file has passages that are not in the text: {passages}; "
            "copy their words from the text again, or remove their rows"
        )


def check_passages(cast: Cast, found: set[CastRow]) -> None:
    """Raise if a passage is not in the document that its row names."""
    missing = [row for row in cast if row.passage and row.doc_id and row not in found]
    for error in unused_warnings(missing):
        raise error


def _listed(rows: Cast) -> str:
    texts = [
        repr(row.passage or row.alias)
        + (f" in {place!r}" if (place := row.section or row.doc_id) else "")
        for row in rows[:_UNUSED_SHOWN]
    ]
    more = f" and {len(rows) - _UNUSED_SHOWN} more" if len(rows) > _UNUSED_SHOWN else ""
    return ", ".join(texts) + more


def _name_key(character: str) -> str:
    """A character's name without the differences that typing it again brings."""
    return with_keyboard_marks(normalize("NFKC", character)).casefold().rstrip(".")


def _read_lines(path: Path) -> Iterator[_CastLine]:
    from narrative_spacy.texts.formats import READERS, Readers, read_file
    from narrative_spacy.texts.tables import read_table, read_workbook

    readers: Readers = dict.fromkeys(READERS, partial(read_table, convert=_line))
    readers["xlsx"] = partial(read_workbook, convert=_line)
    for line in read_file(InputFile(path, path.name), ReadOptions(text_field="alias"), readers):
        if isinstance(line, Skipped):
            cause = str(line).removesuffix("; choose one with --text-field")
            raise NarrativeError(cause.replace("holds no documents", "holds no aliases"))
        assert isinstance(line, _CastLine)
        yield line


def _line(file: OpenFile, line: int, record: Mapping[str, str | None]) -> Document:
    """One row of the file, from its cells by their headers."""
    cells = {fold(name): " ".join(unescaped(cell or "").split()) for name, cell in record.items()}
    if "character" not in cells:
        raise NarrativeError("a cast file needs the columns alias and character")
    for name in record:
        if cells[fold(name)] and (column := _column_meant(fold(name))):
            raise NarrativeError(
                f"the column {name!r} is not read, so its rows would apply everywhere; "
                f"rename it to {column!r} to limit them, or to 'notes' if it is only a note"
            )
    row = CastRow(*(cells.get(name, "") for name in CastRow._fields))
    gender = _GENDER_WORDS.get(row.gender.lower(), row.gender.lower())
    section, doc_id = (_WHOLE_FLOAT.sub(r"\1", cell) for cell in (row.section, row.doc_id))
    is_old_draft = bool(cells.get("first_line")) and "first_heading" not in cells
    row = row._replace(gender=gender, section=section, doc_id=doc_id)
    return _CastLine(file.source, line, "", "", row=row, is_old_draft=is_old_draft)


@cache
def _column_meant(name: str) -> str | None:
    """The column that an unknown one is meant for, if its name suggests that it limits its rows."""
    if name in CastRow._fields:
        return None
    stem = _COLUMN_AFFIXES.sub("", re.sub(r"[^a-z_]", "", name).strip("_"))
    if get_close_matches(stem, ("passage",), cutoff=0.8):
        return "passage"
    for column, nouns in (("section", PASSAGE_NOUNS), ("doc_id", DOCUMENT_NOUNS)):
        if stem in nouns or name in nouns:
            return column
    return "section" if get_close_matches(stem, ("section", "chapter"), cutoff=0.8) else None


def _counts_from_zero(lines: list[_CastLine]) -> bool:
    """Whether the file shows that its section numbers are places, as in release 0.2.0.

    It does if it has a section 0, or a numbered narrator's row that was drafted by that release.
    """
    return any(
        line.row.section == "0" or (line.is_old_draft and spelling(line.row.alias) == NARRATOR)
        for line in lines
        if line.row.section.isdecimal()
    )


def _passage_fault(row: CastRow) -> str | None:
    if row.passage and not spelling(row.alias):
        return "a passage needs an alias: one of its words, speaker or narrator"
    if row.passage and len(re.findall(r"\w+", row.passage)) < _SHORTEST_PASSAGE:
        return f"the passage {row.passage!r} is too short; quote more of its words"
    return None


def _conflict(row: CastRow, first: CastRow, gender: str) -> str | None:
    """What is wrong with `row`, given the `first` row for its alias and its character's gender."""
    if first.character != row.character:
        both = f"{first.character!r} and {row.character!r}"
        advice = "remove one of the two rows" if row.passage else "give each a section or a passage"
        return f"{row.alias!r} is both {both}; {advice}"
    if row.gender and row.gender not in GENDERS:
        return f"the gender must be {', '.join(GENDERS)} or empty, not {row.gender!r}"
    if row.gender and row.gender != gender:
        return f"{row.character!r} is both {gender!r} and {row.gender!r}"
    return None


def _circle(cast: Cast) -> list[str]:
    """Aliases that name each other throughout a document, such as Tom, Sawyer and Tom again.

    Rows for a section or a passage are left out, since two characters can trade names there.
    """
    rows = {(spelling(r.alias), r.doc_id): r for r in cast if not (r.section or r.passage)}
    for (start, doc_id), row in rows.items():
        path = {start: row.alias}
        while (name := spelling(row.character)) not in path:
            if not (following := rows.get((name, doc_id)) or rows.get((name, ""))):
                break
            path[name], row = following.alias, following
        if name == start and len(path) > 1:
            return list(path.values())
    return []
