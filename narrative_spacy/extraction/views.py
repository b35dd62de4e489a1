"""The typed views behind `doc._.event_chains` and `doc._.cloze_predictions`."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import Any

from spacy.tokens import Doc, Span, Token

from narrative_spacy.extraction import stored
from narrative_spacy.model.events import Candidate


@dataclass(frozen=True, slots=True)
class Event:
    """A main verb and the role that a chain's entity has in it."""

    token: Token
    verb: str
    """The lemma in lower case, without its particle."""
    dep: str
    form: str
    """The verb as written, in lower case."""
    particle: str | None
    negated: bool
    subject: str | None
    """Like `object` and `oblique`, the head word of another of the verb's arguments."""
    object: str | None
    oblique: str | None
    surprise: float | None = None
    """In bits, under the script model. None without one, and for roles that it does not use."""


@dataclass(frozen=True, slots=True)
class Chain:
    """An entity and its events, in text order."""

    name: str
    mentions: list[Span]
    events: list[Event]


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


def event_chains(doc: Doc) -> list[Chain]:
    chains = stored.read(doc, "chains", "doc._.event_chains")
    if stored.has(doc, "predictions"):
        surprises = stored.read(doc, "predictions", "doc._.event_chains")["surprise"]
    else:
        surprises = [[None] * len(chain["events"]) for chain in chains]
    return [
        Chain(
            chain["name"],
            [doc[start:end] for start, end in chain["mentions"]],
            [
                Event(**{**event, "token": doc[event["token"]], "surprise": surprise})
                for event, surprise in zip(chain["events"], bits, strict=True)
            ],
        )
        for chain, bits in zip(chains, surprises, strict=True)
    ]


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
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    return value
