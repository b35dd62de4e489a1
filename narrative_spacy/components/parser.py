"""The `narrative_parser` component."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from narrative_spacy.components.base import Archived, Batched
from narrative_spacy.parsing.installed import pipeline_folder
from narrative_spacy.parsing.parser import Parser


class NarrativeParser(Batched, Archived):
    """Tags, lemmas and dependencies from the spaCy `pipeline`, run on a tidied copy of the text.

    That pipeline has a vocabulary of its own, so the vectors and norms of `nlp` stay as they are.
    It is loaded on first use, because a saved `nlp` has a copy and must load without the original.
    """

    def __init__(self, nlp: Language, name: str, *, pipeline: str, **settings: Any) -> None:
        self.name = name
        self._host_vocab, self._source, self.settings = nlp.vocab, pipeline, settings
        self._parser: Parser | None = None

    def open(self, *, share_vocab: bool = False) -> Parser:
        """The loaded parser. With `share_vocab`, its vectors and norms replace those of `nlp`."""
        if self._parser is None:
            self._parser = self._load(pipeline_folder(self._source), share_vocab=share_vocab)
        return self._parser

    def _load(self, folder: Path, *, share_vocab: bool) -> Parser:
        return Parser(folder, self._host_vocab if share_vocab else None, **self.settings)

    @property
    def precision(self) -> str:
        """The precision that the networks run in, which is never "auto"."""
        return self.open().hardware.precision

    def annotate(self, docs: Sequence[Doc]) -> Sequence[Doc]:
        self.open().parse(docs)
        return docs

    def memory_zone(self, mem: Any = None) -> AbstractContextManager[Any]:
        """`nlp.memory_zone` calls this, so that the parser's vocabulary forgets new words too."""
        vocab = self.open().pipeline.vocab
        return nullcontext() if vocab is self._host_vocab else vocab.memory_zone(mem)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.open().save(path)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "NarrativeParser":
        # Releases 0.1.0 and 0.2.0 saved the parser's vectors only in the outer vocabulary.
        self._parser = self._load(Path(path), share_vocab=not Path(path, "vocab").exists())
        return self


def parser_of(nlp: Language) -> tuple[Language, dict[str, Any]]:
    """The pipeline that parses for `nlp`, and the settings of the `narrative_parser` around it.

    Without that component, they are `nlp` itself and no settings.
    """
    for _, component in nlp.components:
        if isinstance(component, NarrativeParser):
            return component.open().pipeline, component.settings
    return nlp, {}
