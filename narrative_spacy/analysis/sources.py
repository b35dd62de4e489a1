"""Passages from the files that were extracted, since shards hold no running text."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import product
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from narrative_spacy.corpus.document_keys import fingerprints
from narrative_spacy.corpus.shard_folder import ShardFolder, read_json
from narrative_spacy.english.orthography import ABBREVIATED_TITLES
from narrative_spacy.texts.documents import Document, ReadOptions
from narrative_spacy.texts.formats import read_file
from narrative_spacy.texts.inputs import InputFile, find_inputs

if TYPE_CHECKING:
    from narrative_spacy.corpus.chain_files import Paths

REACH = 240
"""The most characters shown on either side of a verb."""
# A stop that follows no title or initial and precedes no lower-case letter, or a blank line.
_SENTENCE_END = re.compile(
    "(?=[.!?])"  # so that the titles are not looked for at every character
    + "".join(rf"(?<!\b{title})" for title in ABBREVIATED_TITLES)
    + r"""(?<!\b[A-HJ-Z])[.!?]+["'”’)]*\s+(?![a-z\s])"""
    r"|\n\s*\n\s*"
)
_SPACES = re.compile(r"\s+")
HeldTexts = dict[str | None, list[Document]]


class VerbToken(NamedTuple):
    """A verb's character offsets, and its spelling in lower case."""

    start: int
    end: int
    form: str | None


class Excerpt(str):
    """The sentences around some verbs. `pieces` splits that text, with the verbs at odd indices."""

    pieces: Sequence[str]


@dataclass(frozen=True, slots=True)
class Origin:
    """What identifies a document of the shards, and can find its text again."""

    doc_id: str
    source: str | None
    fingerprint: str | None
    sources: "Sources" = field(repr=False, compare=False)

    def excerpt(self, verbs: Sequence[VerbToken]) -> Excerpt | None:
        """The verbs' sentences, or None if no text is found with the verbs at their offsets."""
        if (document := self.document(verbs)) is None:
            return None
        shift = document.offset
        return excerpt(document.text, [(verb.start - shift, verb.end - shift) for verb in verbs])

    def document(self, verbs: Sequence[VerbToken]) -> Document | None:
        """The text that has these verbs at their offsets, if one is found."""
        for document in self.sources.documents(self):
            text, shift = document.text, document.offset
            spans = [(verb.start - shift, verb.end - shift) for verb in verbs]
            # A fingerprint ignores white space, so an equal text may still have moved verbs.
            found = (fingerprints(text[start:end])[0] for start, end in spans)
            if all(fingerprints(verb.form or "")[0] == next(found) for verb in verbs):
                return document
        return None


class Sources:
    """The texts of a corpus's documents, read from their source files when they are needed.

    Each file is read at most once, and only the documents that `origin` was called for are kept.
    `held` has the texts that are in memory, by `text_key`.
    """

    def __init__(self, folders: Collection[Path], texts: "Paths | None", held: HeldTexts) -> None:
        self._held = held
        self._folders = folders
        self._texts = None
        if texts is not None:
            named = [texts] if isinstance(texts, str | PathLike) else texts
            self._texts = [file.path for file in find_inputs(named, next(iter(folders)))]
        self._wanted: set[str | None] = set()
        self._found: dict[str | None, list[Document]] = defaultdict(list)
        self._read: set[Path] = set()

    def origin(
        self, doc_id: str, source: str | None, fingerprint: str | None, literal: str | None
    ) -> Origin:
        """A document's `Origin`. Its literal fingerprint is used if the shards have one."""
        self._wanted.add(literal or fingerprint)
        return Origin(doc_id, source, literal or fingerprint, self)

    def documents(self, origin: Origin) -> list[Document]:
        """The texts that have the document's fingerprint."""
        if origin.fingerprint in self._held:
            return self._held[origin.fingerprint]
        for path in self._files(origin.source) if origin.fingerprint else ():
            if origin.fingerprint in self._found:
                break
            if path not in self._read:
                self._read.add(path)
                self._keep_wanted(path)
        return self._found.get(origin.fingerprint, [])

    def _files(self, source: str | None) -> Iterator[Path]:
        """The files that may hold a document from `source`, the likeliest first."""
        if self._texts is not None:
            yield from self._texts
        elif source:
            # A relative path starts where `extract` ran, which is mostly above its output.
            above = (parent for folder in self._folders for parent in folder.resolve().parents)
            # A member of an archive is named as if the archive were a folder.
            for base, path in product([Path(), *above], [Path(source), *Path(source).parents]):
                if os.path.isfile(base / path):
                    yield base / path

    def _keep_wanted(self, path: Path) -> None:
        for options in self._options:
            for item in read_file(InputFile(path, path.name), options):
                if isinstance(item, Document) and (key := text_key(item.text)) in self._wanted:
                    self._found[key].append(item)

    @cached_property
    def _options(self) -> set[ReadOptions]:
        return read_options(self._folders)


def read_options(folders: Collection[Path]) -> set[ReadOptions]:
    """The options with which `extract` filled `folders`, or the defaults if none are recorded."""
    manifests = (ShardFolder(folder).manifest for folder in folders)
    used: list[dict] = [
        read_json(path, "settings")["settings"] if path.exists() else {} for path in manifests
    ]
    names = [option.name for option in fields(ReadOptions)]
    return {ReadOptions(**{name: own[name] for name in names if name in own}) for own in used}


def text_key(text: str) -> str:
    """The fingerprint by which an `Origin` finds `text`."""
    folded, literal = fingerprints(text)
    return literal or folded


def excerpt(text: str, spans: Sequence[tuple[int, int]]) -> Excerpt:
    """The sentence of each span, on one line. An ellipsis stands for what is left out."""
    pieces, reached = [""], None
    for start, end in spans:
        opening, is_whole = _sentence_start(text, start)
        if reached is None:
            pieces[-1] = "… " * (not is_whole) + text[opening:start].lstrip()
        elif (closing := _sentence_end(text, reached)[0]) >= opening:
            pieces[-1] = text[reached:start]
        else:
            pieces[-1] = f"{text[reached:closing]} … {text[opening:start]}"
        pieces += [text[start:end], ""]
        reached = end
    closing, is_whole = _sentence_end(text, spans[-1][1])
    pieces[-1] = text[reached:closing].rstrip() + " …" * (not is_whole)
    pieces = [_SPACES.sub(" ", piece) for piece in pieces]
    whole = Excerpt("".join(pieces))
    whole.pieces = pieces
    return whole


def _sentence_start(text: str, start: int) -> tuple[int, bool]:
    """The offset of the sentence's start and True, or of the first word within REACH and False."""
    limit = max(start - REACH, 0)
    ends = [match.end() for match in _SENTENCE_END.finditer(text, limit, start + 1)]
    if ends or limit == 0:
        return max(ends, default=0), True
    return max(text.find(" ", limit, start) + 1, limit), False


def _sentence_end(text: str, end: int) -> tuple[int, bool]:
    """The offset of the sentence's end and True, or of the last word within REACH and False."""
    limit = end + REACH
    if match := _SENTENCE_END.search(text, end, limit):
        return match.end(), True
    if limit >= len(text):
        return len(text), True
    return max(text.rfind(" ", end, limit), end), False
