"""Clusters on a `Doc`, by spaCy's convention: `doc.spans["coref_clusters_1"]` onward."""

from collections.abc import Iterable, Sequence

from spacy.tokens import Doc, SpanGroup

from narrative_spacy.parsing.phrases import phrase_start
from narrative_spacy.parsing.tree import Tree

PREFIX = "coref_clusters_"
RESOLVED = "narrative_resolved"
"""A key of `doc.user_data`: one of our resolvers has run, even if it found no cluster."""


def read_clusters(doc: Doc) -> list[SpanGroup]:
    return [group for key, group in doc.spans.items() if key.startswith(PREFIX)]


def write_clusters(doc: Doc, tree: Tree, clusters: Iterable[Sequence[int]]) -> None:
    """Replace the `Doc`'s clusters. Each is given as the head words of its mentions."""
    for key in [key for key in doc.spans if key.startswith(PREFIX)]:
        del doc.spans[key]
    linked = sorted(sorted(heads) for heads in clusters if len(heads) > 1)
    for number, heads in enumerate(linked, 1):
        spans = [tree.span(doc, phrase_start(tree, head), head + 1) for head in heads]
        doc.spans[f"{PREFIX}{number}"] = spans
    doc.user_data[RESOLVED] = True
