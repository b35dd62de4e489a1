"""What the components keep on a `Doc`: JSON-safe data in `doc._.narrative`, and clusters.

Clusters follow spaCy's convention: they are `doc.spans["coref_clusters_1"]` onward.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Doc, SpanGroup

from narrative_spacy.errors import NarrativeError
from narrative_spacy.parsing.tree import Tree, phrase_start

EXTENSION = "narrative"
_KEY: Any = ("._.", EXTENSION, None, None)
_WRITERS = {
    "predicates": "event_tagger",
    "chains": "chain_extractor",
    "predictions": "script_model",
}


def has(doc: Doc, part: str) -> bool:
    return part in (doc.user_data.get(_KEY) or ())


def read(doc: Doc, part: str, reader: str) -> Any:
    """One part of the data. `reader` is named in the error for a `Doc` that lacks it."""
    if not has(doc, part):
        raise NarrativeError(
            f"{reader} needs the {part} that {_WRITERS[part]} sets: run that component first "
            "(a DocBin keeps them with store_user_data=True)"
        )
    if doc.user_data[_KEY]["tokens"] != len(doc):
        raise NarrativeError(
            f"{reader}: tokens were merged or split after the {part} were found; "
            "retokenize before coreference, or run the pipeline on the Doc again"
        )
    return doc.user_data[_KEY][part]


def write(doc: Doc, part: str, value: Any) -> None:
    """Set one part, and drop the parts that were derived from its old value."""
    old, parts = doc.user_data.get(_KEY) or {}, list(_WRITERS)
    earlier = {name: old[name] for name in parts[: parts.index(part)] if name in old}
    doc.user_data[_KEY] = {"tokens": len(doc), **earlier, part: value}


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
