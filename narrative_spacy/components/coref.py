"""`narrative_coref`: the built-in resolver."""

from spacy.language import Language
from spacy.tokens import Doc

from narrative_spacy.coref.clusters import write_clusters
from narrative_spacy.coref.rules import complete_clusters
from narrative_spacy.parsing.tree import Tree


class NarrativeCoref:
    def __init__(self, nlp: Language, name: str, *, weights: str | None = None) -> None:
        self.name = name

    def __call__(self, doc: Doc) -> Doc:
        tree = Tree.of(doc, self.name)
        write_clusters(doc, tree, complete_clusters(tree, []))
        return doc
