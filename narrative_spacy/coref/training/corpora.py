"""Read coreference annotation: LitBank's CoNLL-2012 files and GUM's CorefUD CoNLL-U files."""

import gzip
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from spacy.lang.en import English

from narrative_spacy.errors import NarrativeError

_BRACKET = re.compile(r"\((\w+)[^()|]*(\))?|(\w+)\)")
_LABEL = re.compile(r"(?<=[A-Za-z])(?:[’']s|(?<=s)[’'])?(\d+)(?:\+(\d+))?")
_ENTITY = re.compile(r"(?:^|\|)Entity=([^|]*)")


@dataclass
class Annotated:
    things_marked: bool
    """LitBank marks only people, places and organisations; GUM marks everything."""
    words: list[str] = field(default_factory=list)
    spaces: list[bool] = field(default_factory=list)
    sent_starts: list[bool] = field(default_factory=list)
    """Empty where they are left to the parser."""
    spans: list[tuple[int, int, str]] = field(default_factory=list)
    """Each mention's first token, last token and entity."""
    coordinations: dict[int, str] = field(default_factory=dict)
    """The entity of "Hans and Greta" under its first member's token, where no span gives it."""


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


def read_stories() -> list[Annotated]:
    """The package's own stories, which a language model wrote and labelled.

    There is one a line, with ¶ between paragraphs. A number after a mention's head is its entity,
    and a second one is that of the coordination which it opens: "Leo1+3 and Sam2 ran. They3 hid."
    """
    tokenizer = English().tokenizer
    stories = []
    for path in sorted((Path(__file__).parent / "stories").glob("*.txt")):
        for line in path.read_text("utf-8").replace(" ¶ ", "\f").split("\n")[:-1]:
            doc = tokenizer(_LABEL.sub(_unlabelled, line))
            story = Annotated(True, [t.text for t in doc], [bool(t.whitespace_) for t in doc])
            token_at = [token.i for token in doc for _ in token.text_with_ws]
            removed = 0
            for label in _LABEL.finditer(line):
                token = token_at[label.start() - removed - 1]
                removed += len(label[0]) - len(_unlabelled(label))
                story.spans.append((token, token, label[1]))
                if label[2]:
                    story.coordinations[token] = label[2]
            stories.append(story)
    return stories


def _unlabelled(label: re.Match[str]) -> str:
    return label[0].rstrip("0123456789+")
