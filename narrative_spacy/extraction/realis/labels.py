"""Read the texts whose realis events are marked."""

import gzip
import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from narrative_spacy.coref.training.datasets import file_lines, texts_by_digest
from narrative_spacy.errors import NarrativeError


class MarkedText(NamedTuple):
    doc: Doc
    """Tokenized, and not yet parsed."""
    events: set[int]
    """Its realis tokens."""


def read_marked_texts(source: Path, texts: Sequence[Path], nlp: Language) -> list[MarkedText]:
    """The texts of a folder of LitBank's .tsv files, or of a JSON Lines file of offsets.

    A line has the `digest` of a text in one of the `texts` files, the `end` of the labelled part,
    and as `realis` the offset of each verb that happened.
    """
    if source.is_dir():
        files = sorted(source.glob("*.tsv"))
        if not files:
            raise NarrativeError(f"{source}: is a folder without .tsv event files")
        return [_read_table(file, nlp) for file in files]
    try:
        known = texts_by_digest(texts)
        records = [json.loads(line) for line in file_lines(source)]
        if missing := [record["id"] for record in records if record["digest"] not in known]:
            raise NarrativeError(
                f"{source}: the text of {missing[0]} is in none of the --texts files"
            )
        return [
            _mark(nlp.make_doc(known[record["digest"]][: record["end"]]), {*record["realis"]})
            for record in records
        ]
    except NarrativeError:
        raise
    except (KeyError, ValueError, TypeError, EOFError, gzip.BadGzipFile) as error:
        raise NarrativeError(f"{source}: is not a file of realis labels ({error!r})") from error


def _mark(doc: Doc, offsets: set[int]) -> MarkedText:
    return MarkedText(doc, {token.i for token in doc if token.idx in offsets})


def _read_table(file: Path, nlp: Language) -> MarkedText:
    """A text from a word and its label a line, with a blank line after each sentence."""
    try:
        blocks = file.read_text("utf-8-sig").split("\n\n")
        sentences = [
            [line.split() for line in block.split("\n") if line.strip()] for block in blocks
        ]
        rows = [
            (word, not place, {"EVENT": True, "O": False}[label])
            for sentence in sentences
            for place, (word, label) in enumerate(sentence)
        ]
        words, starts, labels = map(list, zip(*rows, strict=True))
    except (ValueError, KeyError) as error:
        raise NarrativeError(f"{file}: is not UTF-8 lines of a word and EVENT or O") from error
    events = {token for token, is_event in enumerate(labels) if is_event}
    return MarkedText(Doc(nlp.vocab, words, sent_starts=starts), events)
