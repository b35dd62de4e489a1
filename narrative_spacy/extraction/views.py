"""The typed views behind `doc._.event_chains` and `doc._.cloze_predictions`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc, Span, Token

from narrative_spacy.extraction import stored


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


def event_chains(doc: Doc) -> list[Chain]:
    return [
        Chain(
            chain["name"],
            [doc[start:end] for start, end in chain["mentions"]],
            [Event(**{**event, "token": doc[event["token"]]}) for event in chain["events"]],
        )
        for chain in stored.read(doc, "chains", "doc._.event_chains")
    ]
