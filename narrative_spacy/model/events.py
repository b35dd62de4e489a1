"""Events, questions and answers as plain values. Nothing heavy is imported here."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

EventKey = tuple[str, str]  # (verb, dep)
# A prediction as JSON-safe values: (verb, dep, score, ((events, weight), ...)).
CandidateRow = tuple


class Event(NamedTuple):
    """An event with the words around it. Any tuple of its first two or more fields will do."""

    verb: str
    dep: str
    form: str | None = None
    particle: str | None = None
    subject: str | None = None
    object: str | None = None
    oblique: str | None = None


WORD_FIELDS = Event._fields[2:]


class Query(NamedTuple):
    """A chain with a gap before `context[position]`, or at the end if `position` is None.

    `dep` limits the candidates to one role, and the events in `exclude` are not candidates.
    """

    context: Sequence[Sequence]
    position: int | None = None
    dep: str | None = None
    exclude: Collection[EventKey] = ()


@dataclass(frozen=True, slots=True)
class Evidence:
    """Context events that spoke for a candidate (one of a pair, or a rule's antecedent)."""

    events: tuple[EventKey, ...]
    weight: float


@dataclass(frozen=True, slots=True)
class Candidate:
    """A predicted event, with its strongest evidence first."""

    verb: str
    dep: str
    score: float
    evidence: tuple[Evidence, ...] = ()

    @classmethod
    def from_row(cls, row: Sequence) -> "Candidate":
        verb, dep, score, reasons = row
        evidence = (Evidence(tuple(map(tuple, events)), weight) for events, weight in reasons)
        return cls(verb, dep, score, tuple(evidence))
