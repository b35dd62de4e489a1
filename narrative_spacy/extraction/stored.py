"""The JSON-safe data that the components keep in `doc._.narrative`."""

from typing import Any

from spacy.tokens import Doc

from narrative_spacy.errors import NarrativeError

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
