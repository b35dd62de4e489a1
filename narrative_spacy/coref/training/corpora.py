"""Read coreference annotation: LitBank's CoNLL-2012 files and GUM's CorefUD CoNLL-U files."""

import gzip
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from narrative_spacy.errors import NarrativeError

_BRACKET = re.compile(r"\((\w+)[^()|]*(\))?|(\w+)\)")
_ENTITY = re.compile(r"(?:^|\|)Entity=([^|]*)")


@dataclass
class Annotated:
    things_marked: bool
    """LitBank marks only people, places and organisations; GUM marks everything."""
    words: list[str] = field(default_factory=list)
    spaces: list[bool] = field(default_factory=list)
    sent_starts: list[bool] = field(default_factory=list)
    spans: list[tuple[int, int, str]] = field(default_factory=list)
    """Each mention's first token, last token and entity."""


def read_folder(folder: Path) -> list[Annotated]:
    """One document from each .conll or .conllu file, gzipped or not."""
    paths = sorted(folder.glob("*.conll*"))
    if not paths:
        raise NarrativeError(f"{folder}: is not a folder with .conll or .conllu files")
    return [read_file(path) for path in paths]


def read_file(path: Path) -> Annotated:
    document = Annotated(things_marked=".conllu" in path.suffixes)
    try:
        content = path.read_bytes()
        text = (gzip.decompress(content) if path.suffix == ".gz" else content).decode("utf-8-sig")
        _read_lines(text.splitlines(), document)
    except (IndexError, EOFError, UnicodeDecodeError, gzip.BadGzipFile) as error:
        raise NarrativeError(
            f"{path}: is not UTF-8 CoNLL with paired brackets ({error})"
        ) from error
    if not document.spans:
        raise NarrativeError(f"{path}: has no coreference annotation")
    return document


def _read_lines(lines: list[str], document: Annotated) -> None:
    unclosed: dict[str, list[int]] = defaultdict(list)
    opens_sentence = True
    for line in lines:
        if not line.strip() or line.startswith("#"):
            opens_sentence = True
            continue
        columns = line.split("\t")
        if document.things_marked:
            if not columns[0].isdigit():
                continue
            word, brackets = columns[1], "".join(_ENTITY.findall(columns[9]))
        else:
            word, brackets = columns[3], columns[-1]
        token = len(document.words)
        document.words.append(word)
        document.spaces.append("SpaceAfter=No" not in columns[-1])
        document.sent_starts.append(opens_sentence)
        opens_sentence = False
        for opened, at_once, closed in _BRACKET.findall(brackets):
            if opened:
                unclosed[opened].append(token)
            if at_once or closed:
                entity = opened or closed
                document.spans.append((unclosed[entity].pop(), token, entity))
