"""A batch of cloze questions, as rankers see them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from narrative_spacy.errors import NarrativeError
from narrative_spacy.model.events import WORD_FIELDS, Query
from narrative_spacy.model.ragged import offsets_of, owners
from narrative_spacy.model.settings import Settings
from narrative_spacy.model.vocabulary import Vocabulary

_NO_WORDS = (None,) * len(WORD_FIELDS)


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
        """Contexts as the model's training would have kept them."""
        events: list[int] = []
        extras: list[tuple] = []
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
                    extras.append((*event[2:], *_NO_WORDS)[: len(_NO_WORDS)])
            lengths.append(len(events) - start)
            positions.append(before)
        return cls(
            np.array(events, np.int32),
            offsets_of(lengths),
            np.array(positions, np.int64),
            np.array(extras, object).reshape(-1, len(_NO_WORDS)) if words else None,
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
