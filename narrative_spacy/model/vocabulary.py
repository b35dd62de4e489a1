"""The events that a model knows."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from narrative_spacy.model.events import EventKey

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
        return self.events[number]

    def __contains__(self, event: object) -> bool:
        return event in self.ids

    def encode(self, events: Iterable[tuple]) -> np.ndarray:
        """The ids of (verb, dep) pairs, with UNKNOWN for those outside the vocabulary."""
        return np.array([self.ids.get(event, UNKNOWN) for event in events], np.int32)

    @cached_property
    def probabilities(self) -> np.ndarray:
        """The unigram probability P(e)."""
        return self.counts / self.counts.sum()

    @cached_property
    def deps(self) -> np.ndarray:
        """(events,) each event's role."""
        return np.array([dep for _, dep in self.events])
