"""The fields of an event, defined once: a Doc, a shard and a model all take them from here."""

import hashlib
import unicodedata
from operator import attrgetter
from typing import Any, NamedTuple, get_type_hints

from narrative_spacy.errors import NarrativeError

EventKey = tuple[str, str]  # (verb, dep)


class Event(NamedTuple):
    """A main verb, and the role that a chain's character has in it.

    Where a model takes events, a plain (verb, dep) pair will do.
    """

    verb: str
    """The lemma in lower case, without its particle."""
    dep: str
    form: str | None = None
    """The verb as written, in lower case."""
    particle: str | None = None
    negated: bool | None = None
    subject: str | None = None
    """Like `object` and `oblique`, the head word of another of the verb's arguments."""
    object: str | None = None
    oblique: str | None = None
    start: int | None = None
    """With `end`, the verb's character offsets in the document's text."""
    end: int | None = None


class ChainKey(NamedTuple):
    """What the events of one chain share."""

    document: int
    """Unique in a shard folder, where `doc_id` may repeat."""
    doc_id: str
    source: str | None
    """The input file."""
    fingerprint: str | None
    """Shared by reprints."""
    literal_fingerprint: str | None
    """With typography left as it is, where that differs: the `fingerprint` of release 0.1.0."""
    chain: int
    """Numbered within the document."""
    character: str | None


COLUMNS: dict[str, Any] = get_type_hints(ChainKey) | {"position": int} | get_type_hints(Event)
"""The columns of a shard, one row an event, with their types. `position` is within the chain."""
TYPE_FIELDS = Event._fields[:4]
"""Events that agree in these are one event to any model."""
WORD_FIELDS = ("form", "particle", "subject", "object", "oblique")
"""What a ranker that `needs_words` reads of an event."""
words_of = attrgetter(*WORD_FIELDS)

# Typeset marks, by what a keyboard gives in their place.
_TYPESET = {"'": "‘’‚‛′´ʼ", '"': "“”„‟″«»", "-": "‐‑‒–−", "--": "—―", "": "\xad\u200b\u2060\ufeff"}
_PLAIN = {ord(mark): plain for plain, marks in _TYPESET.items() for mark in marks}


def fingerprint(text: str) -> str:
    """A digest that is the same for texts that differ only in case, whitespace and typography."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_PLAIN))
    return _digest(text)


def fingerprints(text: str) -> tuple[str, str | None]:
    """A text's `fingerprint` and `literal_fingerprint`."""
    folded, literal = fingerprint(text), _digest(text)
    return folded, None if literal == folded else literal


def _digest(text: str) -> str:
    folded = " ".join(text.casefold().split())
    return hashlib.blake2b(folded.encode("utf-8", "surrogatepass"), digest_size=8).hexdigest()


def as_event(event: object) -> Event:
    """An `Event` from a tuple of its fields, or from any object with `verb` and `dep`."""
    if isinstance(event, Event):
        return event
    if hasattr(event, "verb") and hasattr(event, "dep"):
        return Event._make(getattr(event, name, None) for name in Event._fields)
    if (
        isinstance(event, tuple | list)
        and 2 <= len(event) <= len(Event._fields)
        and isinstance(event[0], str)
        and isinstance(event[1], str)
    ):
        return Event(*event)
    raise NarrativeError(f"an event must be a (verb, dep) pair of strings, not {event!r}")
