"""Read each kind of coreference label, and parse the texts for training."""

import csv
import gzip
import hashlib
import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from narrative_spacy.coref.cast.cast_table import spelling
from narrative_spacy.coref.proper_names import find_names
from narrative_spacy.coref.training.corpora import Annotated, read_folder
from narrative_spacy.coref.training.gold import Coverage, Gold
from narrative_spacy.errors import NarrativeError
from narrative_spacy.parsing.installed import pipeline_folder
from narrative_spacy.parsing.language import NarrativeEnglish, narrative_english
from narrative_spacy.parsing.parser import Parser
from narrative_spacy.parsing.repairs import tree_of
from narrative_spacy.parsing.tree import Tree
from narrative_spacy.texts.decoding import MAX_CHARACTERS

_GAP_WEIGHT, _TALE_WEIGHT, _THINGS_WEIGHT = 3, 2, 3
"""How many times their examples are shown, so that the novels do not outweigh them."""


@dataclass
class Labelled:
    """A text whose labels are character offsets."""

    text: str
    spans: list[tuple[int, int, str]]
    coverage: Coverage
    parts: list[tuple[int, str, list[str]]] = field(default_factory=list)
    cast: dict[str, list[str]] = field(default_factory=dict)
    weight: int = 1


def read_labels(path: Path, texts: Iterable[Path] = ()) -> list[Annotated] | list[Labelled]:
    """A folder of CoNLL files, a GAP table, or JSON Lines, whose texts may be in `texts`."""
    if path.is_dir() or not path.exists():
        return read_folder(path)
    try:
        if ".tsv" in path.suffixes:
            rows = csv.DictReader(file_lines(path), delimiter="\t", quoting=csv.QUOTE_NONE)
            return [_gap_passage(row) for row in rows]
        sources = texts_by_digest(texts)
        return [_record(record, sources, path) for record in map(json.loads, file_lines(path))]
    except NarrativeError:
        raise
    except (KeyError, ValueError, TypeError, EOFError, gzip.BadGzipFile) as error:
        raise NarrativeError(f"{path}: is not a file of coreference labels ({error!r})") from error


def text_digest(text: str) -> str:
    """The `digest` by which a line of labels names a text that it does not hold."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def texts_by_digest(files: Iterable[Path]) -> dict[str, str]:
    """The text of each line of some JSON Lines files, by its `text_digest`."""
    records = (json.loads(line) for file in files for line in file_lines(file))
    return {text_digest(record["text"]): record["text"] for record in records}


def file_lines(path: Path) -> Iterator[str]:
    """The lines that are not blank, of a plain or gzipped file."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
        yield from filter(str.strip, lines)


def _gap_passage(row: dict[str, str]) -> Labelled:
    """Webster et al. 2018: a pronoun and two names, of which at most one is its antecedent."""
    spans = []
    for name in ("Pronoun", "A", "B"):
        start, linked = int(row[f"{name}-offset"]), row.get(f"{name}-coref", "TRUE") == "TRUE"
        spans.append((start, start + len(row[name]), "pronoun" if linked else name))
    return Labelled(row["Text"], spans, "some", weight=_GAP_WEIGHT)


def _record(record: dict[str, Any], sources: dict[str, str], path: Path) -> Labelled:
    """A novel with its cast and quotations, or a text with all its mentions."""
    text = record.get("text") or sources.get(record["digest"])
    if text is None:
        raise NarrativeError(f"{path}: the text of {record['id']} is in none of the --texts files")
    spans = [(start, end, str(entity)) for start, end, entity, *_ in record["mentions"]]
    parts = [
        (start, quote["speaker"], quote["addressees"])
        for quote in record.get("quotes", ())
        for start, _ in quote["spans"]
        if not quote["speaker"].startswith("_")
    ]
    if parts:
        return Labelled(text, spans, "some", parts, record.get("cast", {}))
    return Labelled(text, spans, "everything", weight=_TALE_WEIGHT)


def parse_labelled(documents: Sequence[Annotated | Labelled], parser: str) -> Iterator[Gold]:
    """Each document as the pipeline `parser` parses it, with its labels."""
    nlp = narrative_english(NarrativeEnglish())
    nlp.max_length = MAX_CHARACTERS
    loaded = Parser(pipeline_folder(parser), nlp.vocab, entities=False, precision="auto", gpu=None)
    for each in documents:
        doc = unparsed_doc(nlp, each)
        loaded.parse([doc])
        tree = tree_of(doc)
        yield gold_text(each, tree, doc.to_array("IDX")[tree.index].tolist())


def unparsed_doc(nlp: Language, document: Annotated | Labelled) -> Doc:
    """A `Doc` with the document's own tokens and sentences if it has them, or else tokenized."""
    if isinstance(document, Labelled):
        return nlp.make_doc(document.text)
    return Doc(nlp.vocab, document.words, document.spaces, sent_starts=[*document.sent_starts])


def gold_text(document: Annotated | Labelled, tree: Tree, offsets: list[int]) -> Gold:
    """A document's labels as ranges of words. `offsets` gives each word's first character."""
    if isinstance(document, Annotated):
        spans = [
            (range(bisect_left(tree.index, first), bisect_right(tree.index, last)), entity)
            for first, last, entity in document.spans
        ]
        if document.things_marked:
            return Gold(tree, spans, "everything", weight=_THINGS_WEIGHT)
        return Gold(tree, spans, "people", weight=_TALE_WEIGHT)
    spans = [
        (range(bisect_right(offsets, start) - 1, bisect_left(offsets, end)), entity)
        for start, end, entity in document.spans
    ]
    who = {spelling(alias): name for name, aliases in document.cast.items() for alias in aliases}
    for name in find_names(tree) if who else ():
        if character := who.get(spelling(tree.lower[name.start : name.end])):
            spans.append((range(name.head, name.head + 1), character))
    parts = {
        bisect_right(offsets, start) - 1: (one, others) for start, one, others in document.parts
    }
    return Gold(tree, spans, document.coverage, parts, document.weight)


def without_paragraphs(text: Gold) -> Gold:
    """The text as one paragraph, as it is when a user passes it already tokenized."""
    return replace(text, tree=replace(text.tree, paragraph=[0] * len(text.tree)))
