"""The fields of an event, defined once: a Doc, a shard and a model all take them from here."""

import hashlib
import unicodedata
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, NamedTuple, get_type_hints

from narrative_spacy.english.typography import with_keyboard_marks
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
    realis: bool | None = None
    """The text states that it happened."""
    quoted: bool | None = None
    """It is in a quotation or a letter, not in the narration."""
    subject: str | None = None
    """Like `object` and `oblique`, the head word of another of the verb's arguments."""
    object: str | None = None
    oblique: str | None = None
    governor: str | None = None
    """The verb that this one completes or serves: "decide" in "decided to bake"."""
    start: int | None = None
    """With `end`, the verb's character offsets in the document's text."""
    end: int | None = None


class EventLinks(NamedTuple):
    """Where an event stands, and whom it involves. Each number counts from 0 in the document."""

    sentence: int | None
    section: int | None
    quote: int | None
    """The innermost one."""
    subject_chain: int | None
    """Like the next two, the chain behind the event's `subject`."""
    object_chain: int | None
    oblique_chain: int | None
    mention_start: int | None
    """With `mention_end`, the offsets of the words that fill the role."""
    mention_end: int | None


class DocumentKey(NamedTuple):
    document: int
    """Unique in a shard folder, where `doc_id` may repeat."""
    doc_id: str
    source: str | None
    """The input file."""
    fingerprint: str | None
    """Shared by reprints."""
    literal_fingerprint: str | None
    """With typography left as it is, where that differs: the `fingerprint` of release 0.1.0."""


class CharacterRecord(NamedTuple):
    """What is known of a chain's character."""

    character: str | None
    head: str | None
    """The word that stands for it as another event's `subject`, `object` or `oblique`."""
    gender: str | None
    person: bool | None
    aliases: list[str] | None


class MentionRecord(NamedTuple):
    start: int
    end: int
    word: str
    """The head word alone, in lower case, so that a shard holds no running text."""
    section: int | None
    quote: int | None


class QuoteRecord(NamedTuple):
    start: int
    end: int
    section: int | None
    speaker_chain: int | None
    addressee_chain: int | None


class SectionRecord(NamedTuple):
    start: int
    end: int
    title: str | None
    narrator_chain: int | None


@dataclass(slots=True)
class StoryRecord:
    """All that a shard keeps of one document. The first four lists have an entry a chain."""

    characters: list[CharacterRecord] = field(default_factory=list)
    events: list[list[Event]] = field(default_factory=list)
    links: list[list[EventLinks]] = field(default_factory=list)
    mentions: list[list[MentionRecord]] = field(default_factory=list)
    quotes: list[QuoteRecord] = field(default_factory=list)
    sections: list[SectionRecord] = field(default_factory=list)


CHAIN_COLUMNS = get_type_hints(DocumentKey) | {"chain": int} | get_type_hints(CharacterRecord)
EVENT_COLUMNS = get_type_hints(Event) | get_type_hints(EventLinks)
LIST_COLUMNS = {
    "mentions": list[MentionRecord] | None,
    "quotes": list[QuoteRecord] | None,
    "sections": list[SectionRecord] | None,
}
"""A chain's first row has its mentions, and a document's has its quotations and sections."""
COLUMNS: dict[str, Any] = CHAIN_COLUMNS | {"position": int} | EVENT_COLUMNS | LIST_COLUMNS
"""The columns of a shard, one row an event, with their types. `position` is within the chain."""
TYPE_FIELDS = Event._fields[: Event._fields.index("subject")]
"""Events that agree in these are one event to any model."""
WORD_FIELDS = ("form", "particle", "subject", "object", "oblique")
"""What a ranker that `needs_words` reads of an event."""
words_of = attrgetter(*WORD_FIELDS)

_IGNORED = dict.fromkeys(map(ord, "\xad\u200b\u2060\ufeff"))
"""The invisible marks that a fingerprint ignores. Stored fingerprints depend on this list."""


def fingerprint(text: str) -> str:
    """A digest that is the same for texts that differ only in case, whitespace and typography."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", with_keyboard_marks(text).translate(_IGNORED))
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
