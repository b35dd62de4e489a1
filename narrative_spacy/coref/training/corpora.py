"""Read coreference annotation: CoNLL-2012 (OntoNotes, LitBank) and CorefUD's CoNLL-U (GUM)."""

import gzip
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from narrative_spacy.errors import NarrativeError
from narrative_spacy.outputs.kinds import DAMAGED_GZIP
from narrative_spacy.texts.treebank import plain_word

_NEW_DOCUMENT = re.compile(r"^(?=# ?begin document|# newdoc\b)", re.MULTILINE)
# "(7", "7)" or "(7)". CorefUD adds "[1/2]" to a part of a mention, and "-person-2" to its opening.
_BRACKET = re.compile(r"(\()?([^-()|\[]+)(?:\[(\d+)/(\d+)\])?(-[^()|]*)?(\))?")
_ENTITY = re.compile(r"(?:^|\|)Entity=([^|]*)")
_ENTITY_FIELDS = re.compile(r"^# global\.Entity = (\S+)", re.MULTILINE)


@dataclass
class Annotated:
    """A tokenized text whose labels are token numbers."""

    things_marked: bool
    """LitBank marks only people, places and organisations; GUM and OntoNotes mark everything."""
    words: list[str] = field(default_factory=list)
    spaces: list[bool] = field(default_factory=list)
    sent_starts: list[bool] = field(default_factory=list)
    spans: list[tuple[int, int, str]] = field(default_factory=list)
    """Each mention's first token, last token and entity."""


def read_folder(folder: Path) -> list[Annotated]:
    """The documents of the folder's .conll and .conllu files, gzipped or not.

    CoNLL-2012's own *gold_conll files are found at any depth, as OntoNotes lays them out.
    """
    paths = sorted({*folder.glob("*.conll*"), *folder.rglob("*gold_conll*")})
    documents = [document for path in paths if path.is_file() for document in read_file(path)]
    if not documents:
        kinds = ".conll, .conllu or .gold_conll files"
        raise NarrativeError(f"{folder}: is not a folder with {kinds} that mark coreference")
    return documents


def read_file(path: Path) -> list[Annotated]:
    """The documents that mark any mention. Entities are numbered anew in each of them."""
    try:
        content = path.read_bytes()
        text = (gzip.decompress(content) if path.suffix == ".gz" else content).decode("utf-8-sig")
        parts = [re.split("\r\n?|\n", part) for part in _NEW_DOCUMENT.split(text)]
        if ".conllu" in path.suffixes:
            declared = _ENTITY_FIELDS.search(text)
            fields = declared[1].split("-") if declared else []
            documents = [_read_conllu(lines, fields) for lines in parts]
        else:
            documents = [_read_conll(lines) for lines in parts]
    except (IndexError, ValueError, *DAMAGED_GZIP) as error:
        raise NarrativeError(
            f"{path}: is not UTF-8 CoNLL with paired brackets ({error})"
        ) from error
    documents = [document for document in documents if document.spans]
    if not documents and "gold_conll" not in path.name:  # parts of OntoNotes have none
        raise NarrativeError(f"{path}: has no coreference annotation")
    return documents


def _rows(lines: list[str]) -> Iterator[tuple[bool, list[str]]]:
    """Each row's columns, and whether it opens a sentence."""
    opens_sentence = True
    for line in lines:
        if not line.strip() or line.startswith("#"):
            opens_sentence = True
        else:
            yield opens_sentence, line.split("\t") if "\t" in line else line.split()
            opens_sentence = False


def _read_conll(lines: list[str]) -> Annotated:
    rows = list(_rows(lines))
    # Only OntoNotes fills the column of tags, and it spells words as the Penn Treebank does.
    is_ontonotes = any(len(row) > 5 and row[4] not in ("_", "-") for _, row in rows)
    return Annotated(
        things_marked=is_ontonotes,
        words=[plain_word(row[3]) if is_ontonotes else row[3] for _, row in rows],
        spaces=[True] * len(rows),
        sent_starts=[opens for opens, _ in rows],
        spans=list(_mentions((row[-1] for _, row in rows), [])),
    )


def _read_conllu(lines: list[str], fields: list[str]) -> Annotated:
    document = Annotated(things_marked=True)
    brackets, before = [], [0]  # for each node; and the number of words before it
    opens_sentence, joined_until, joined_space = False, 0, True
    for opens, (number, word, *rest) in _rows(lines):
        opens_sentence, misc = opens_sentence or opens, rest[7]
        space = "SpaceAfter=No" not in misc
        if "-" in number:  # a multiword token, such as "can't", whose words follow
            joined_until, joined_space = int(number.partition("-")[2]), space
            continue
        if "." not in number:  # an empty node, such as an elided verb, is no word
            if joined_until:
                is_last = int(number) == joined_until
                space, joined_until = is_last and joined_space, 0 if is_last else joined_until
            document.words.append(word)
            document.spaces.append(space)
            document.sent_starts.append(opens_sentence)
            opens_sentence = False
        brackets.append("".join(_ENTITY.findall(misc)))
        before.append(len(document.words))
    spans = ((before[a], before[b + 1] - 1, entity) for a, b, entity in _mentions(brackets, fields))
    document.spans = [span for span in spans if span[0] <= span[1]]
    return document


def _mentions(column: Iterable[str], fields: list[str]) -> Iterator[tuple[int, int, str]]:
    """First node, last node and entity. Of a discontinuous mention, the part with its head."""
    unclosed: dict[tuple[str, str], list[tuple[int, str]]] = defaultdict(list)
    parts: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for node, brackets in enumerate(column):
        for opens, entity, part, total, values, closes in _BRACKET.findall(brackets):
            if opens:
                unclosed[entity, part].append((node, values))
            if not closes:
                continue
            first, values = unclosed[entity, part].pop()
            if not part:
                yield first, node, entity
                continue
            parts[entity].append((first, node))
            if part == total:
                head = dict(zip(fields, values.split("-"), strict=False)).get("head")
                yield *_part_with(int(head or 1), parts.pop(entity)), entity
    if left := [entity for (entity, _), starts in unclosed.items() if starts]:
        raise ValueError(f"a mention of entity {left[0]} is never closed")


def _part_with(head: int, parts: list[tuple[int, int]]) -> tuple[int, int]:
    """The part of a mention that holds its node number `head`, counted from 1."""
    return [(first, last) for first, last in parts for _ in range(first, last + 1)][head - 1]
