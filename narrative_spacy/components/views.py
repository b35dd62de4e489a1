"""The typed views of a processed `Doc`: its chains, quotations, sections and predictions."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

from spacy.tokens import Doc, Span, Token

from narrative_spacy.corpus import stored
from narrative_spacy.corpus.doc_records import (
    STORED_FIELDS,
    innermost,
    mention_confidences,
    stored_events,
    token_offsets,
)
from narrative_spacy.corpus.schema import Event
from narrative_spacy.errors import NarrativeError
from narrative_spacy.model.queries import Candidate

MEASURES = ("surprise", "expectedness")
_EVENTS_SHOWN = 3


class DocEvent(Event):
    """An `Event` in its `Doc`. Tokens, spans and links are made when they are read."""

    _views: "DocViews"
    _chain: int
    _position: int

    @property
    def token(self) -> Token:
        """The verb."""
        return self._views.doc[self._stored["token"]]

    @property
    def mention(self) -> Span | None:
        """The words that fill the role. None on a `Doc` that release 0.1.0 stored."""
        extent = self._stored.get("mention")
        return self._views.doc[extent[0] : extent[1]] if extent else None

    @property
    def participants(self) -> dict[str, "Chain"]:
        """The chain in each of the verb's roles. Of several, it is this one or else the first."""
        found = self._views.roles[self._stored["token"]] | {self.dep: self._chain}
        return {dep: self._views.chain(number) for dep, number in found.items()}

    @property
    def quote(self) -> "Quote | None":
        """The innermost quotation that holds the verb."""
        number = self._views.quote_at[self._stored["token"]] if self.quoted else None
        return None if number is None else self._views.quotes[number]

    @property
    def surprise(self) -> float | None:
        """-log2 P(event | the chain's earlier events). None if no model can score the event."""
        return self._measure("surprise")

    @property
    def expectedness(self) -> float | None:
        """log2 P(event | earlier events) - log2 P(event). None where `surprise` is."""
        return self._measure("expectedness")

    @property
    def _stored(self) -> dict[str, Any]:
        return self._views.stored_chains[self._chain]["events"][self._position]

    def _measure(self, name: str) -> float | None:
        values = self._views.predictions.get(name)
        return values[self._chain][self._position] if values else None


@dataclass(frozen=True, eq=False, repr=False)
class Chain:
    """An entity and its events, in text order. Its lists are made when they are first read."""

    FIELDS = ("name", "mentions", "events", "aliases", "gender", "person")

    name: str
    """Its commonest name or noun phrase, or else a pronoun."""
    aliases: list[str]
    """The names and descriptions used for it, commonest first."""
    gender: str | None
    """By the text's own pronouns: "he", "she", "they" or "it"."""
    person: bool | None
    """It is a person, or an animal or a thing that acts as one."""
    _views: "DocViews"
    _number: int

    @cached_property
    def mentions(self) -> list[Span]:
        """The pronouns and noun phrases that stand for it."""
        doc, extents = self._views.doc, self._views.stored_chains[self._number]["mentions"]
        return [Span(doc, start, end) for start, end in extents]

    @cached_property
    def confidences(self) -> list[float | None]:
        """For each of `mentions`, the probability that it belongs to this chain."""
        return list(mention_confidences(self._views.stored_chains[self._number]))

    @cached_property
    def events(self) -> list[DocEvent]:
        """The events in which it has a role, in text order."""
        views = self._views
        events = stored_events(views.stored_chains[self._number], views.offsets, DocEvent)
        for position, event in enumerate(events):
            event._views, event._chain, event._position = views, self._number, position
        return events

    def __eq__(self, other: object) -> bool:
        same = (getattr(self, name) == getattr(other, name) for name in self.FIELDS)
        return isinstance(other, Chain) and all(same)

    def __hash__(self) -> int:
        return hash((self.name, *self._views.stored_chains[self._number]["mentions"][0]))

    def __repr__(self) -> str:
        return f"<Chain {self.name!r}: {_first_events(self.events)}>"


@dataclass(frozen=True, slots=True)
class Quote:
    """A speech or a letter, with its quotation marks.

    The speaker or the addressee is None for someone who is unknown or has no event.
    """

    span: Span
    speaker: Chain | None
    addressee: Chain | None
    confidence: float | None = None
    """The probability that `speaker` is right, which is 0 if there is none."""


@dataclass(frozen=True, slots=True)
class Section:
    """A chapter or a headed entry, from its heading on. A text without any is one section."""

    span: Span
    title: str | None
    narrator: Chain | None
    """Who says "I" outside quotations."""


@dataclass(frozen=True, repr=False)
class Cloze:
    """A gap before `chain.events[position]`, and the events that could fill it, best first."""

    FIELDS = ("chain", "position", "token", "dep", "candidates")

    chain: Chain
    position: int
    token: Token | None
    """The first underscore of a typed `___`, or None for the gap at a chain's end."""
    dep: str | None
    """The role that the entity has in a typed `___`."""
    _rows: Sequence = field(compare=False)

    @cached_property
    def candidates(self) -> list[Candidate]:
        return [Candidate(*row) for row in self._rows]

    def __repr__(self) -> str:
        question = "next" if self.dep is None else f"___/{self.dep}"
        return f"<Cloze {self.chain.name!r} {question}: {_first_events(self.candidates)}>"


def _first_events(events: Sequence[Event | Candidate]) -> str:
    """The first few `events` as "verb/dep", for a repr."""
    shown = [f"{event.verb}/{event.dep}" for event in events[:_EVENTS_SHOWN]]
    return ", ".join(shown + ["..."] * (len(events) > _EVENTS_SHOWN))


class DocViews:
    """The views of one `Doc`, which point at each other. `reader` is named in errors."""

    def __init__(self, doc: Doc, reader: str) -> None:
        if not isinstance(doc, Doc):
            kind = type(doc).__name__
            raise NarrativeError(f"{reader} needs a Doc, such as nlp(text), not {kind}")
        self.doc, self._reader = doc, reader
        self.stored_chains = stored.read(doc, "chains", reader)
        # Weak, so that views form no reference cycles and are freed without the garbage collector.
        self._chains: WeakValueDictionary[int, Chain] = WeakValueDictionary()
        predicted = stored.has(doc, "predictions")
        self.predictions = stored.read(doc, "predictions", reader) if predicted else {}

    @cached_property
    def offsets(self) -> list[list[int]]:
        return token_offsets(self.doc)

    @property
    def chains(self) -> list[Chain]:
        return list(map(self.chain, range(len(self.stored_chains))))

    def chain(self, number: int) -> Chain:
        """The chain with this index. It is the same object for as long as anything holds it."""
        if (found := self._chains.get(number)) is None:
            chain = self.stored_chains[number]
            traits = chain.get("aliases", []), chain.get("gender"), chain.get("person")
            found = self._chains[number] = Chain(chain["name"], *traits, self, number)
        return found

    @cached_property
    def quotes(self) -> list[Quote]:
        chain, rows = self._chain_or_none, stored.read(self.doc, "quotes", self._reader)
        return [
            Quote(self.doc[start:end], chain(speaker), chain(addressee), *confidence)
            for start, end, speaker, addressee, *confidence in rows
        ]

    @cached_property
    def sections(self) -> list[Section]:
        return [
            Section(self.doc[start:end], title, self._chain_or_none(narrator))
            for start, end, title, narrator in stored.read(self.doc, "sections", self._reader)
        ]

    @cached_property
    def quote_at(self) -> list[int | None]:
        """For each token, the index of the innermost quotation that holds it."""
        return innermost(stored.read(self.doc, "quotes", self._reader), len(self.doc))

    @cached_property
    def roles(self) -> dict[int, dict[str, int]]:
        """For each verb's token, the first chain in each of its roles."""
        rows = [
            (event.get("mention", (0,))[0], number, event["token"], event["dep"])
            for number, chain in enumerate(self.stored_chains)
            for event in chain["events"]
        ]
        roles: dict[int, dict[str, int]] = {}
        for _, number, token, dep in sorted(rows):
            roles.setdefault(token, {}).setdefault(dep, number)
        return roles

    def _chain_or_none(self, number: int | None) -> Chain | None:
        return None if number is None else self.chain(number)


def event_chains(doc: Doc) -> list[Chain]:
    return DocViews(doc, "doc._.event_chains").chains


def quotes(doc: Doc) -> list[Quote]:
    return DocViews(doc, "doc._.quotes").quotes


def sections(doc: Doc) -> list[Section]:
    return DocViews(doc, "doc._.sections").sections


def cloze_predictions(doc: Doc) -> list[Cloze]:
    return _clozes(doc, _stored_clozes(doc), event_chains(doc))


def _stored_clozes(doc: Doc) -> list[dict[str, Any]]:
    return stored.read(doc, "predictions", "doc._.cloze_predictions")["clozes"]


def _clozes(doc: Doc, clozes: list[dict[str, Any]], chains: Sequence[Any]) -> list[Cloze]:
    return [
        Cloze(
            chains[cloze["chain"]],
            cloze["position"],
            None if cloze["token"] is None else doc[cloze["token"]],
            cloze["dep"],
            cloze["candidates"],
        )
        for cloze in clozes
    ]


def to_json(doc: Doc) -> dict[str, Any]:
    """The plain data that `predict --json` prints: the views under their own field names.

    The keys are "text", "event_chains", "quotes", "sections" and "cloze_predictions". A token or a
    span is `{"text", "start", "end"}`, in characters of the text, in which `predict` has made every
    line end a newline. Outside "event_chains", a chain is its index there. Events have no
    `participants` or `quote`. Without a script model there are no clozes.
    """
    chains = DocViews(doc, "to_json").chains
    clozes = _stored_clozes(doc) if stored.has(doc, "predictions") else []
    found = {"text": doc.text, "event_chains": _plain(chains)}
    for chain, plain in zip(chains, found["event_chains"], strict=True):
        for mention, confidence in zip(plain["mentions"], chain.confidences, strict=True):
            mention["confidence"] = confidence
    for part, kind in (("quotes", Quote), ("sections", Section)):
        rows = stored.read(doc, part, "to_json") if stored.has(doc, part) else ()
        found[part] = _plain([kind(doc[start:end], *rest) for start, end, *rest in rows])
    return found | {"cloze_predictions": _plain(_clozes(doc, clozes, range(len(chains))))}


def _plain(value: Any) -> Any:
    """A view as JSON data. A token or a span becomes its text and character offsets."""
    if isinstance(value, Token):
        value = value.doc[value.i : value.i + 1]
    if isinstance(value, Span):
        return {"text": value.text, "start": value.start_char, "end": value.end_char}
    if isinstance(value, DocEvent):
        names = ("token", *STORED_FIELDS, "confidence", "mention", *MEASURES)
        return {name: _plain(getattr(value, name)) for name in names}
    if isinstance(value, Chain | Cloze | Candidate):
        return {name: _plain(getattr(value, name)) for name in value.FIELDS}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    return value
