"""A processed `Doc`'s events as the columns of a chain shard."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import Any

from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc, Span, Token

from narrative_spacy.components import stored
from narrative_spacy.corpus.schema import Event
from narrative_spacy.model.queries import Candidate

_STORED_FIELDS = Event._fields[: Event._fields.index("start")]


class DocEvent(Event):
    """An `Event` in its `Doc`."""

    token: Token
    surprise: float | None
    """In bits, under the script model. None without one, and for roles that it does not use."""


@dataclass(frozen=True, slots=True)
class Chain:
    """An entity and its events, in text order."""

    name: str
    mentions: list[Span]
    events: list[DocEvent]
    aliases: list[str]
    """The names and descriptions used for it, commonest first."""
    gender: str | None
    """By the text's own pronouns: "he", "she", "they" or "it"."""
    person: bool | None
    """It is a person, or an animal or a thing that acts as one."""


@dataclass(frozen=True, slots=True)
class Quote:
    """A speech or a letter, with its quotation marks. Someone with no event has no chain."""

    span: Span
    speaker: Chain | None
    addressee: Chain | None


@dataclass(frozen=True, slots=True)
class Section:
    """A chapter or a headed entry, from its heading on."""

    span: Span
    title: str | None
    narrator: Chain | None
    """Who says "I" outside quotations."""


@dataclass(frozen=True, slots=True)
class Cloze:
    """A gap before `chain.events[position]`, and the events that could fill it, best first."""

    chain: Chain
    position: int
    token: Token | None
    """The first underscore of a typed ___, or None for the gap at a chain's end."""
    dep: str | None
    """The role that the entity has in a typed ___."""
    candidates: list[Candidate]


def chain_events(
    doc: Doc, reader: str, kind: type[Event] = Event, offset: int = 0
) -> list[list[Any]]:
    """Each chain's events, for a `Doc` that starts at `offset` in its file."""
    chains = stored.read(doc, "chains", reader)
    spans = (doc.to_array([IDX, LENGTH]).reshape(-1, 2).cumsum(axis=1) + offset).tolist()
    return [
        [kind(*map(event.get, _STORED_FIELDS), *spans[event["token"]]) for event in chain["events"]]
        for chain in chains
    ]


def event_chains(doc: Doc) -> list[Chain]:
    reader = "doc._.event_chains"
    chains, events = stored.read(doc, "chains", reader), chain_events(doc, reader, DocEvent)
    predicted = stored.has(doc, "predictions")
    surprises = stored.read(doc, "predictions", reader)["surprise"] if predicted else None
    for number, (chain, own) in enumerate(zip(chains, events, strict=True)):
        for place, (data, event) in enumerate(zip(chain["events"], own, strict=True)):
            event.token = doc[data["token"]]
            event.surprise = surprises[number][place] if surprises else None
    return [
        Chain(
            chain["name"],
            [doc[start:end] for start, end in chain["mentions"]],
            own,
            chain.get("aliases", []),
            chain.get("gender"),
            chain.get("person"),
        )
        for chain, own in zip(chains, events, strict=True)
    ]


def quotes(doc: Doc) -> list[Quote]:
    rows, chains = stored.read(doc, "quotes", "doc._.quotes"), dict(enumerate(event_chains(doc)))
    return [Quote(doc[a:b], chains.get(one), chains.get(other)) for a, b, one, other in rows]


def sections(doc: Doc) -> list[Section]:
    rows, chains = (
        stored.read(doc, "sections", "doc._.sections"),
        dict(enumerate(event_chains(doc))),
    )
    return [Section(doc[a:b], title, chains.get(teller)) for a, b, title, teller in rows]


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
            [Candidate.from_row(row) for row in cloze["candidates"]],
        )
        for cloze in clozes
    ]


def as_json(doc: Doc) -> dict[str, Any]:
    """Both views under their own field names. A cloze's `chain` is an index into the chains."""
    clozes, chains = _stored_clozes(doc), event_chains(doc)
    return {
        "text": doc.text,
        "event_chains": _plain(chains),
        "cloze_predictions": _plain(_clozes(doc, clozes, range(len(chains)))),
    }


def _plain(value: Any) -> Any:
    if isinstance(value, Token):
        value = value.doc[value.i : value.i + 1]
    if isinstance(value, Span):
        return {"text": value.text, "start": value.start_char, "end": value.end_char}
    if isinstance(value, DocEvent):
        return {
            name: _plain(getattr(value, name)) for name in ("token", *_STORED_FIELDS, "surprise")
        }
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    return value
