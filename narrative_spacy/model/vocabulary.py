"""The events that a model knows."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from narrative_spacy.corpus.schema import EventKey, as_event

UNKNOWN = -1


class Vocabulary(Sequence[EventKey]):
    """The training events as (verb, dep), commonest first; an event's id is its index.

    counts: (events,) how often each occurs in the training chains.
    dropped: the commonest events, which the `novel` protocol leaves out.
    """

    def __init__(
        self, events: Iterable[EventKey], counts: np.ndarray, dropped: Iterable[EventKey] = ()
    ) -> None:
        self.events = list(events)
        self.counts = counts
        self.dropped = list(dropped)
        self.ids = {event: number for number, event in enumerate(self.events)}

    def __len__(self) -> int:
        return len(self.events)

    def __getitem__(self, number: int) -> EventKey:  # type: ignore[override]
        if number == UNKNOWN:
            raise IndexError(f"{UNKNOWN} stands for an event outside the vocabulary")
        return self.events[number]

    def __iter__(self) -> Iterator[EventKey]:
        return iter(self.events)

    def __repr__(self) -> str:
        return f'<{len(self):,} events; narrative_spacy.table(model, "events") lists them>'

    def count(self, event: Any) -> int:
        """How often `event` occurs in the training chains."""
        number = self.ids.get(as_event(event)[:2])
        return 0 if number is None else int(self.counts[number])

    def __contains__(self, event: object) -> bool:
        return event in self.ids

    def encode(self, events: Iterable[tuple]) -> np.ndarray:
        """The ids of (verb, dep) pairs, with UNKNOWN for those outside the vocabulary."""
        return np.array([self.ids.get(event, UNKNOWN) for event in events], np.int32)

    def ids_of_verbs(self, verbs: Iterable[str]) -> list[int]:
        """The ids of the events that have one of `verbs`, in any role."""
        return [event for verb in verbs for event in self.by_verb.get(verb, ())]

    @cached_property
    def probabilities(self) -> np.ndarray:
        """The unigram probability P(e)."""
        return self.counts / self.counts.sum()

    @cached_property
    def singletons(self) -> list[tuple[EventKey]]:
        """Each event in a tuple of one. Evidence reuses these, to save allocating its own."""
        return [(event,) for event in self.events]

    @cached_property
    def deps(self) -> np.ndarray:
        """(events,) each event's role."""
        return np.array([dep for _, dep in self.events])

    @cached_property
    def by_verb(self) -> dict[str, list[int]]:
        """The ids of each verb's events, one for each of its roles."""
        found: dict[str, list[int]] = {}
        for number, (verb, _) in enumerate(self.events):
            found.setdefault(verb, []).append(number)
        return found

    @cached_property
    def same_verb(self) -> np.ndarray:
        """(events, roles) the ids of the events with the same verb, repeated to fill each row."""
        groups = [self.by_verb[verb] for verb, _ in self.events]
        width = max(map(len, groups))
        return np.array([(group * width)[:width] for group in groups], np.int32)
