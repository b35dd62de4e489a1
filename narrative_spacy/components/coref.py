"""The components of the two resolvers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar

from spacy.language import Language
from spacy.tokens import Doc

from narrative_spacy.components.base import collector_paused
from narrative_spacy.components.stored import write_clusters
from narrative_spacy.coref.builtin.resolver import resolve
from narrative_spacy.coref.registry import RESOLVERS
from narrative_spacy.coref.rules import complete_clusters
from narrative_spacy.coref.weights import Weights
from narrative_spacy.errors import NarrativeError
from narrative_spacy.parsing.repairs import tree_of
from narrative_spacy.parsing.tree import Tree


class CorefComponent(ABC):
    """Writes clusters to `doc.spans["coref_clusters_1"]` onward, after any English parser.

    `weights` are read on first use, because a saved pipeline carries its own copy and must load
    where the original is gone.
    """

    file: ClassVar[str]

    def __init__(self, nlp: Language, name: str, *, weights: str | None = None) -> None:
        self.nlp, self.name = nlp, name
        self._source = weights
        self._weights: Any = None

    @abstractmethod
    def _read(self, source: str | None) -> Any: ...

    @abstractmethod
    def _decode(self, content: bytes, source: str) -> Any: ...

    @abstractmethod
    def _clusters(self, doc: Doc, tree: Tree) -> list[list[int]]: ...

    def open(self) -> Any:
        if self._weights is None:
            self._weights = self._read(self._source)
        return self._weights

    @collector_paused()
    def __call__(self, doc: Doc) -> Doc:
        tree = tree_of(doc, self.name)
        write_clusters(doc, tree, self._clusters(doc, tree))
        return doc

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.open().to_bytes()

    def from_bytes(self, content: bytes, *, exclude: Iterable[str] = ()) -> "CorefComponent":
        self._weights = self._decode(content, self.name)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, self.file).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "CorefComponent":
        file = Path(path, self.file)
        if not file.is_file():
            raise NarrativeError(f"{file}: is missing; save the pipeline again")
        self._weights = self._decode(file.read_bytes(), str(file))
        return self


class NarrativeCoref(CorefComponent):
    """The built-in resolver. `weights` is a file from `train-coref`."""

    file = "weights.npz"

    def _read(self, source: str | None) -> Weights:
        return Weights.load(Path(source or RESOLVERS["builtin"].weights))

    def _decode(self, content: bytes, source: str) -> Weights:
        return Weights.from_bytes(content, source)

    def _clusters(self, doc: Doc, tree: Tree) -> list[list[int]]:
        return resolve(tree, self.open())


class NarrativeCoreferee(CorefComponent):
    """coreferee and the shared rules. `weights` is a folder, or "released" for coreferee's."""

    file = "coreferee.npz"

    def _read(self, source: str | None) -> Any:
        from narrative_spacy.coref.coreferee.linker import Linker
        from narrative_spacy.coref.coreferee.weights import choose_weights

        wrapped = (getattr(pipe, "parser_meta", None) for _, pipe in self.nlp.components)
        return Linker(choose_weights(source, lambda: next(filter(None, wrapped), self.nlp.meta)))

    def _decode(self, content: bytes, source: str) -> Any:
        from narrative_spacy.coref.coreferee.linker import Linker
        from narrative_spacy.coref.coreferee.weights import CorefereeWeights

        return Linker(CorefereeWeights.from_bytes(content, source))

    def _clusters(self, doc: Doc, tree: Tree) -> list[list[int]]:
        return complete_clusters(tree, self.open().links(doc, tree))
