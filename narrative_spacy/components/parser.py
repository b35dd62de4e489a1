"""The `narrative_parser` component."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from narrative_spacy.components.base import Archived, Batched
from narrative_spacy.parsing.installed import pipeline_folder
from narrative_spacy.parsing.parser import Parser


class NarrativeParser(Batched, Archived):
    """Tags, lemmas and dependencies from the spaCy `pipeline`, run on a tidied copy of the text.

    A saved pipeline carries that parser with it, so it is opened only when first needed.
    """

    def __init__(self, nlp: Language, name: str, *, pipeline: str, **settings: Any) -> None:
        self.name = name
        self._vocab, self._source, self._settings = nlp.vocab, pipeline, settings
        self._parser: Parser | None = None

    def open(self) -> Parser:
        if self._parser is None:
            self._parser = Parser(pipeline_folder(self._source), self._vocab, **self._settings)
        return self._parser

    @property
    def parser_meta(self) -> dict[str, Any]:
        """The wrapped pipeline's `meta`."""
        return self.open().pipeline.meta

    def annotate(self, docs: Sequence[Doc]) -> Sequence[Doc]:
        own = [self._own(doc) for doc in docs]
        self.open().parse(own)
        return own

    def _own(self, doc: Doc) -> Doc:
        """The parser reads word vectors from a `Doc`'s vocabulary, so it must be the pipeline's."""
        if doc.vocab is self._vocab:
            return doc
        copy = Doc(self._vocab).from_bytes(doc.to_bytes(exclude=["user_data"]))
        copy.user_data.update(doc.user_data)
        copy._context = doc._context  # of `nlp.pipe(as_tuples=True)`
        return copy

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.open().pipeline.to_disk(path, exclude=["vocab", "tokenizer"])

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "NarrativeParser":
        self._parser = Parser(Path(path), self._vocab, **self._settings)
        return self
