"""The `narrative_coreferee` component."""

from collections.abc import Iterable
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from narrative_spacy.coref.clusters import write_clusters
from narrative_spacy.coref.coreferee.linker import Linker
from narrative_spacy.coref.coreferee.stock import is_stock, read_stock, released_folder
from narrative_spacy.coref.coreferee.weights import BUNDLED, FILE, Weights
from narrative_spacy.coref.rules import complete_clusters
from narrative_spacy.parsing.tree import Tree


class NarrativeCoreferee:
    """Coreference by coreferee and the shared rules, written to `doc.spans`.

    `weights` is None for the bundled weights, "released" for coreferee's, or a folder. It is read
    on first use: a saved pipeline brings its own copy before then, and so never opens a pickle.
    """

    def __init__(self, nlp: Language, name: str, *, weights: str | None = None) -> None:
        self.nlp = nlp
        self.name = name
        self._choice = weights
        self._linker: Linker | None = None

    def __call__(self, doc: Doc) -> Doc:
        tree = Tree.of(doc, self.name)
        write_clusters(doc, tree, complete_clusters(tree, self.open().links(doc, tree)))
        return doc

    def open(self) -> Linker:
        if self._linker is None:
            self._linker = Linker(self._chosen_weights())
        return self._linker

    def _chosen_weights(self) -> Weights:
        if self._choice is None:
            return Weights.load(BUNDLED)
        folder = (
            released_folder() if self._choice == "released" else Path(self._choice).expanduser()
        )
        if (folder / FILE).is_file() or not is_stock(folder):
            return Weights.load(folder)
        wrapped = (getattr(pipe, "parser_meta", None) for _, pipe in self.nlp.components)
        return read_stock(folder, next(filter(None, wrapped), self.nlp.meta))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.open().weights.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "NarrativeCoreferee":
        self._linker = Linker(Weights.from_bytes(data, self.name))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.open().weights.save(Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "NarrativeCoreferee":
        self._linker = Linker(Weights.load(Path(path)))
        return self
