"""The fields of an event, defined once: a Doc, a shard and a model all take them from here."""

from collections.abc import Iterable
from dataclasses import dataclass, field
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
    """The role: "nsubj", "dobj", "dative", "prep_to", "prep_out_of" and so on."""
    form: str | None = None
    """The verb as written, in lower case."""
    particle: str | None = None
    """The "up" of "gave up"."""
    negated: bool | None = None
    """The text denies it."""
    realis: bool | None = None
    """The text states that it happened."""
    quoted: bool | None = None
    """It is in a quotation or a letter, not in the narration."""
    subject: str | None = None
    """Like `object` and `oblique`, another argument's head word, with pronouns resolved."""
    object: str | None = None
    oblique: str | None = None
    governor: str | None = None
    """The verb whose complement or purpose this one is: "decide" in "decided to bake"."""
    start: int | None = None
    """With `end`, the verb's character offsets in the document's text."""
    end: int | None = None
    confidence: float | None = None
    """The probability that it is in the right character's chain. None if that is unknown."""


class EventLinks(NamedTuple):
    """Where an event stands, and whom it involves. Each number counts from 0 in the document."""

    sentence: int | None
    section: int | None
    quote: int | None
    """The innermost quotation that holds the verb, or None in narration."""
    subject_chain: int | None
    """The chain that the event's `subject` belongs to. The next two fields are alike."""
    object_chain: int | None
    oblique_chain: int | None
    mention_start: int | None
    """With `mention_end`, the offsets of the words that fill the role."""
    mention_end: int | None


class DocumentKey(NamedTuple):
    """The columns that say which document a row belongs to."""

    document: int
    """Unique in a shard folder, where `doc_id` may repeat."""
    doc_id: str
    source: str | None
    """The input file."""
    fingerprint: str | None
    """A digest of the text, from `document_keys.fingerprints`."""
    literal_fingerprint: str | None
    """The digest that does not ignore typography, or None if it equals `fingerprint`."""


class CharacterRecord(NamedTuple):
    """What is known of a chain's character."""

    character: str | None
    head: str | None
    """The word that stands for it as another event's `subject`, `object` or `oblique`."""
    gender: str | None
    person: bool | None
    aliases: list[str] | None


class MentionRecord(NamedTuple):
    """One mention of a chain's character. `start` and `end` are character offsets."""

    start: int
    end: int
    word: str
    """The head word alone, in lower case, so that a shard holds no running text."""
    section: int | None
    quote: int | None
    confidence: float | None = None


class QuoteRecord(NamedTuple):
    """A speech or a letter, with the chains of its speaker and addressee if they are known."""

    start: int
    end: int
    section: int | None
    speaker_chain: int | None
    addressee_chain: int | None
    confidence: float | None = None
    """The probability that the speaker is right, which is 0 if there is none."""


class SectionRecord(NamedTuple):
    """A chapter or an entry, with the chain of its first-person narrator if it has one."""

    start: int
    end: int
    title: str | None
    narrator_chain: int | None


@dataclass(slots=True)
class StoryRecord:
    """All that a shard keeps of one document. The first four lists have one entry per chain."""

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
"""The fields that make an event's type. No model tells apart events that agree in all."""
WORD_FIELDS = ("form", "particle", "subject", "object", "oblique")
"""What a ranker that `needs_words` reads of an event."""
words_of = attrgetter(*WORD_FIELDS)


def as_event(event: object) -> Event:
    """Return an `Event` from "verb/dep", its fields, or any object with `verb` and `dep`."""
    if isinstance(event, Event):
        return event
    if isinstance(event, str):
        verb, _, dep = event.replace("->", "/").rpartition("/")
        if verb and dep:
            return Event(verb, dep)
    if hasattr(event, "verb") and hasattr(event, "dep"):
        return Event._make(getattr(event, name, None) for name in Event._fields)
    if (
        isinstance(event, tuple | list)
        and 2 <= len(event) <= len(Event._fields)
        and isinstance(event[0], str)
        and isinstance(event[1], str)
    ):
        return Event(*event)
    raise NarrativeError(
        f'an event must be "verb/dep" or a (verb, dep) pair of strings, not {event!r}'
    )


def as_events(chain: Any) -> list[Event]:
    """Return the events of a `Doc`'s `Chain`, of a list of events, or of a single "verb/dep"."""
    events = [chain] if isinstance(chain, str) else getattr(chain, "events", chain)
    if not isinstance(events, Iterable):
        raise NarrativeError(f"a chain must be a Chain or a list of events, not {chain!r}")
    return [as_event(event) for event in events]
