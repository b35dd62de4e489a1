"""A cast file as a spreadsheet saves it. Nothing heavy is imported here."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from narrative_spacy.english.nouns import ANY_GENDER, FEMALE, MALE, NEUTER
from narrative_spacy.errors import NarrativeError
from narrative_spacy.outputs.spreadsheets import unescaped
from narrative_spacy.texts.documents import Document, OpenFile, ReadOptions, Skipped
from narrative_spacy.texts.inputs import InputFile
from narrative_spacy.texts.records import fold

GENDERS = {"he": MALE, "she": FEMALE, "it": NEUTER, "they": ANY_GENDER}
NARRATOR = "i"
_GENDER_WORDS = {"m": "he", "male": "he", "f": "she", "female": "she"}
_UNUSED_SHOWN = 10


class CastRow(NamedTuple):
    alias: str
    character: str
    gender: str = ""
    section: str = ""
    """A section's title or number, to which the row is limited."""
    doc_id: str = ""


Cast = list[CastRow]


@dataclass(frozen=True, slots=True, kw_only=True)
class _Line(Document):
    row: CastRow


def spelling(words: Iterable[str]) -> str:
    """An alias without what differs in typing it: case, spaces and punctuation."""
    return "".join(filter(str.isalnum, "".join(words).casefold()))


def read_cast(path: str | PathLike[str]) -> Cast:
    """The rows of a CSV, TSV or Excel file. One without a character is passed over."""
    from narrative_spacy.texts.formats import READERS, Readers, read_file
    from narrative_spacy.texts.tables import read_table, read_workbook

    path = Path(path).expanduser()
    if not path.is_file():
        raise NarrativeError(f"{path}: is not a file; `narrative-spacy cast` drafts a cast file")
    readers: Readers = dict.fromkeys(READERS, partial(read_table, convert=_line))
    readers["xlsx"] = partial(read_workbook, convert=_line)
    rows: dict[tuple[str, ...], CastRow] = {}
    names: dict[str, str] = {}
    genders: dict[tuple[str, str], str] = {}
    for line in read_file(InputFile(path, path.name), ReadOptions(text_field="alias"), readers):
        if isinstance(line, Skipped):
            cause = str(line).removesuffix("; choose one with --text-field")
            raise NarrativeError(cause.replace("holds no documents", "holds no aliases"))
        assert isinstance(line, _Line)
        if not line.row.character:
            continue
        name = names.setdefault(line.row.character.casefold(), line.row.character)
        row = line.row._replace(alias=line.row.alias or name, character=name)
        first = rows.setdefault((spelling(row.alias), row.section.casefold(), row.doc_id), row)
        if first.character != name:
            fault = f"{row.alias!r} is both {first.character!r} and {name!r}; give each a section"
        elif row.gender and row.gender not in GENDERS:
            fault = f"the gender must be {', '.join(GENDERS)} or empty, not {row.gender!r}"
        elif row.gender and genders.setdefault((name, row.doc_id), row.gender) != row.gender:
            fault = f"{name!r} is both {genders[name, row.doc_id]!r} and {row.gender!r}"
        else:
            continue
        raise NarrativeError(f"{path}:{line.line}: {fault}")
    return [r._replace(gender=genders.get((r.character, r.doc_id), "")) for r in rows.values()]


def _line(file: OpenFile, line: int, record: Mapping[str, str | None]) -> Document:
    cells = {fold(name): " ".join(unescaped(cell or "").split()) for name, cell in record.items()}
    if "character" not in cells:
        raise NarrativeError("a cast file needs the columns alias and character")
    row = CastRow(*(cells.get(name, "") for name in CastRow._fields))
    gender = _GENDER_WORDS.get(row.gender.lower(), row.gender.lower())
    section = row.section.removesuffix(".0")  # as pandas saves a column with empty cells
    return _Line(file.source, line, "", "", row=row._replace(gender=gender, section=section))


def describe_unused(rows: Cast) -> str:
    """The report of the rows whose alias was never met."""
    aliases = [
        repr(row.alias) + (f" in {place!r}" if (place := row.section or row.doc_id) else "")
        for row in rows
    ]
    more = f" and {len(rows) - _UNUSED_SHOWN} more" if len(rows) > _UNUSED_SHOWN else ""
    return f"the cast file has aliases that never occur: {', '.join(aliases[:_UNUSED_SHOWN])}{more}"
