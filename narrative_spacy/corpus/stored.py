"""What the components keep on a `Doc`: JSON-safe data in `doc._.narrative`, and clusters.

Clusters follow spaCy's convention: they are `doc.spans["coref_clusters_1"]` onward.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from zlib import crc32

from spacy.attrs import ORTH
from spacy.tokens import Doc, Span, SpanGroup

from narrative_spacy.errors import NarrativeError
from narrative_spacy.parsing.tree import Tree

_KEY: Any = ("._.", "narrative", None, None)
"""Where spaCy keeps `doc._.narrative` in `doc.user_data`."""
_WRITERS = {
    "predicates": "event_tagger",
    "chains": "chain_extractor",
    "quotes": "chain_extractor",
    "sections": "chain_extractor",
    "predictions": "script_model",
}
"""The parts of the data, each derived from those before it, and the component that sets each."""


def has(doc: Doc, part: str) -> bool:
    """Whether `doc` has this part of the data."""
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
_OUTLINE = "outline"
_FASTCOREF: Any = ("._.", "coref_clusters", None, None)
"""Where spaCy keeps `doc._.coref_clusters`: for each cluster, its mentions' character offsets."""
_ORIGIN = "text-"
"""The `id` of each of our spans is this and a checksum of its `Doc`'s tokens."""


def read_clusters(doc: Doc) -> list[list[Span]]:
    """The clusters in `doc.spans`, or failing those the ones that fastcoref found."""
    groups = [group for key, group in doc.spans.items() if key.startswith(PREFIX)]
    if groups or doc.user_data.get(RESOLVED):
        return [cluster for group in groups for cluster in _by_origin(group)]
    return [
        [span for offsets in cluster if (span := _span_at(doc, offsets))]
        for cluster in doc.user_data.get(_FASTCOREF) or ()
    ]


def is_resolved(doc: Doc) -> bool:
    """Whether a resolver has run, as far as the `Doc` shows."""
    marked = doc.user_data.get(RESOLVED) or doc.user_data.get(_FASTCOREF) is not None
    return marked or any(key.startswith(PREFIX) for key in doc.spans)


def _span_at(doc: Doc, offsets: Sequence[int] | None) -> Span | None:
    """The tokens at fastcoref's character `offsets`, which can be missing."""
    if not offsets or None in offsets:
        return None
    return doc.char_span(offsets[0], offsets[1], alignment_mode="expand")


def _by_origin(group: SpanGroup) -> Iterable[list[Span]]:
    """One cluster for each text that has spans in `group`: `Doc.from_docs` joins groups by name.

    A span without one of our ids belongs with the span before it.
    """
    clusters: dict[int, list[Span]] = {}
    spans = list(group)
    ours = {key for key in {span.id for span in spans} if _is_origin(group.doc, key)}
    origin = next((span.id for span in spans if span.id in ours), 0)
    for span in spans:
        origin = span.id if span.id in ours else origin
        clusters.setdefault(origin, []).append(span)
    return clusters.values()


def _is_origin(doc: Doc, key: int) -> bool:
    strings: Any = doc.vocab.strings
    return key in strings and strings[key].startswith(_ORIGIN)


def write_clusters(
    doc: Doc, tree: Tree, clusters: Iterable[Sequence[range]], outline: Mapping[str, Any]
) -> None:
    """Replace the `Doc`'s clusters, given as ranges of words, and the outline found with them."""
    for key in [key for key in doc.spans if key.startswith(PREFIX)]:
        del doc.spans[key]
    origin = doc.vocab.strings.add(f"{_ORIGIN}{crc32(doc.to_array(ORTH).tobytes()):08x}")
    first, end = tree.index, tree.end
    for number, mentions in enumerate(clusters, 1):
        doc.spans[f"{PREFIX}{number}"] = [
            Span(doc, first[words.start], end[words.stop - 1], span_id=origin) for words in mentions
        ]
    doc.user_data[RESOLVED] = {"tokens": len(doc), _OUTLINE: outline}


def read_outline(doc: Doc) -> Any:
    """The outline from one of our resolvers, or None. Raises if the tokens have changed since."""
    if not isinstance(found := doc.user_data.get(RESOLVED), dict):
        return None
    if found["tokens"] != len(doc):
        raise NarrativeError(
            "tokens were merged or split after the clusters were found; "
            "retokenize before coreference, or run the pipeline on the Doc again"
        )
    return found[_OUTLINE]
