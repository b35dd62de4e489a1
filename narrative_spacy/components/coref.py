"""`narrative_coref`: the built-in resolver."""

from collections.abc import Iterable
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from narrative_spacy.components.garbage import collector_paused
from narrative_spacy.coref.clusters import write_clusters
from narrative_spacy.coref.resolver import resolve
from narrative_spacy.coref.weights import BUNDLED_WEIGHTS, Weights
from narrative_spacy.parsing.tree import Tree

_FILE = "weights.npz"


class NarrativeCoref:
    """Writes clusters to `doc.spans["coref_clusters_1"]` onward, after any English parser.

    `weights` is a file from `train-coref`. It is read on first use, because a saved pipeline
    carries its own copy and must load where that file is gone.
    """

    def __init__(self, nlp: Language, name: str, *, weights: str | None = None) -> None:
        self.name = name
        self._source = Path(weights) if weights else BUNDLED_WEIGHTS
        self._weights: Weights | None = None

    def open(self) -> Weights:
        if self._weights is None:
            self._weights = Weights.load(self._source)
        return self._weights

    @collector_paused()
    def __call__(self, doc: Doc) -> Doc:
        tree = Tree.of(doc, self.name)
        write_clusters(doc, tree, resolve(tree, self.open()))
        return doc

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.open().to_bytes()

    def from_bytes(self, content: bytes, *, exclude: Iterable[str] = ()) -> "NarrativeCoref":
        self._weights = Weights.from_bytes(content, self.name)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / _FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "NarrativeCoref":
        self._weights = Weights.load(Path(path) / _FILE)
        return self
