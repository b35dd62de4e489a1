"""Queries for a gap in a chain, their encoding for rankers, and the predicted candidates."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import Literal, NamedTuple

import numpy as np

from narrative_spacy.corpus.ragged import offsets_of, owners
from narrative_spacy.corpus.schema import WORD_FIELDS, EventKey, as_event, words_of
from narrative_spacy.errors import NarrativeError
from narrative_spacy.model.settings import Settings
from narrative_spacy.model.vocabulary import Vocabulary

# A candidate as JSON-safe values: (verb, dep, score, ((events, weight), ...)), which its form and
# its object may follow. A reason with no events stands for the surrounding words.
CandidateRow = tuple

ARGUMENTS = slice(WORD_FIELDS.index("subject"), None)
"""The subject, object and oblique among an event's words."""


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
    """One context event, or a rule's antecedent, that raised a candidate's score by `weight`.

    If the `source` is the text's words, `events` is empty.
    """

    events: tuple[EventKey, ...]
    weight: float
    source: Literal["events", "words"] = "events"


class Candidate:
    """A predicted event.

    Attributes:
        verb (str): The lemma.
        dep (str): The character's role.
        score (float): Higher for a likelier event. The learned ranker's is a probability.
        form (str | None): The verb as it would be written in a typed gap.
        object (str | None): The head word of its likeliest object, as in `Event.object`.
    """

    FIELDS = ("verb", "dep", "score", "evidence", "form", "object")
    __slots__ = ("_reasons", "dep", "form", "object", "score", "verb")

    def __init__(
        self,
        verb: str,
        dep: str,
        score: float,
        reasons: Sequence = (),
        form: str | None = None,
        object: str | None = None,
    ) -> None:
        self.verb, self.dep, self.score = verb, dep, score
        self._reasons, self.form, self.object = reasons, form, object

    @classmethod
    def from_row(cls, row: Sequence) -> "Candidate":
        """The candidate whose values are in a `CandidateRow`, such as `predict_batch` gives."""
        return cls(*row)

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        """The reasons for this candidate, strongest first."""
        return tuple(
            Evidence(tuple(map(tuple, events)), weight, "events" if events else "words")
            for events, weight in self._reasons
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Candidate) and _values(self) == _values(other)

    def __hash__(self) -> int:
        return hash(_values(self))

    def __repr__(self) -> str:
        form = f" {self.form!r}" if self.form else ""
        object = f" + {self.object}" if self.object else ""
        return f"<Candidate {self.verb}/{self.dep}{form}{object} {self.score:.3g}>"


_values = attrgetter(*Candidate.FIELDS)


@dataclass(frozen=True, eq=False)
class Queries:
    """Context `i` is `events[offsets[i]:offsets[i + 1]]`, with a gap at `positions[i]`.

    events: int32 vocabulary ids. Unknown events and the held-out event are not among them.
    words: (events, 5) str or None, as in `Chains.words`; None unless the ranker `needs_words`.
    places: (events,) each one's index in the context that `encode` was given.
    """

    events: np.ndarray
    offsets: np.ndarray
    positions: np.ndarray
    words: np.ndarray | None = None
    places: np.ndarray | None = None

    @classmethod
    def encode(
        cls, queries: Sequence[Query], settings: Settings, vocabulary: Vocabulary, *, words: bool
    ) -> "Queries":
        """The queries as ids, without the events that the settings or the vocabulary leave out."""
        events: list[int] = []
        argument_words: list[tuple] = []
        lengths, positions, places = [], [], []
        key, lookup, novel = settings.key, vocabulary.ids.get, settings.protocol == "novel"
        for context, position, _, _ in queries:
            if position is None:
                position = len(context)
            if not 0 <= position <= len(context):
                raise NarrativeError(f"position must be from 0 to {len(context)}, not {position}")
            seen: set[int] = set()
            start, before = len(events), 0
            for place, event in enumerate(context):
                number = lookup(key(*event))  # type: ignore[arg-type]
                if number is None or (novel and number in seen):
                    continue
                seen.add(number)
                events.append(number)
                places.append(place)
                before += place < position
                if words:
                    argument_words.append(words_of(as_event(event)))
            lengths.append(len(events) - start)
            positions.append(before)
        return cls(
            np.array(events, np.int32),
            offsets_of(lengths),
            np.array(positions, np.int64),
            np.array(argument_words, object).reshape(-1, len(WORD_FIELDS)) if words else None,
            np.array(places, np.int64),
        )

    def __len__(self) -> int:
        return len(self.positions)

    def context(self, query: int) -> np.ndarray:
        """The ids of one query's context."""
        return self.events[self.offsets[query] : self.offsets[query + 1]]

    @cached_property
    def owners(self) -> np.ndarray:
        """(events,) the query that each context event belongs to."""
        return owners(self.offsets)

    @cached_property
    def distances(self) -> np.ndarray:
        """(events,) each context event's place relative to its gap: ..., -2, -1, 1, 2, ..."""
        gaps = self.offsets[:-1] + self.positions
        distances = np.arange(len(self.events)) - gaps[self.owners]
        return distances + (distances >= 0)
