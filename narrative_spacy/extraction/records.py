"""A processed `Doc`'s events as the columns of a chain shard."""

from typing import Any

from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc

from narrative_spacy.extraction import stored

_COPIED = ("verb", "dep", "form", "particle", "negated", "subject", "object", "oblique")


def event_columns(doc: Doc) -> dict[str, list[Any]]:
    """One list for each of the shard format's `EVENT_FIELDS`, with one entry an event."""
    chains = stored.read(doc, "chains", "a shard")
    events = [event for chain in chains for event in chain["events"]]
    tokens = [event["token"] for event in events]
    start, length = doc.to_array([IDX, LENGTH]).reshape(-1, 2)[tokens].T
    return {
        "chain": [number for number, chain in enumerate(chains) for _ in chain["events"]],
        "character": [chain["name"] for chain in chains for _ in chain["events"]],
        "position": [position for chain in chains for position in range(len(chain["events"]))],
        **{name: [event[name] for event in events] for name in _COPIED},
        "start": start.tolist(),
        "end": (start + length).tolist(),
    }
