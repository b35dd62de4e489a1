"""All of a text's predictions, with the reader where it has something to say."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from narrative_spacy.corpus.schema import Event, EventKey
from narrative_spacy.model.queries import CandidateRow, Query
from narrative_spacy.prediction.joining import lemma_of
from narrative_spacy.prediction.next_events import ChainEnd, NextEvents
from narrative_spacy.prediction.options import PredictionOptions
from narrative_spacy.prediction.reader.reader import GapReader, bundled_reader
from narrative_spacy.prediction.script_model import ScriptModel
from narrative_spacy.prediction.typed_gaps import Filling, GapRole, TypedGap, TypedGaps

NEARBY = 64  # the events on each side of a gap for a ranker that sets no `reach`


class GapInChain(NamedTuple):
    """A typed gap before the chain's event at `position`, and at `place` in the text's words."""

    position: int
    dep: str
    place: int
    is_passive_subject: bool = False


class GappedChain(NamedTuple):
    events: Sequence[Event]
    gaps: Sequence[GapInChain]


class GappedText(NamedTuple):
    """All of a text's words, and those of its chains that have a role in a typed gap."""

    words: Sequence[str]
    chains: Sequence[GappedChain]


class TextPredictor:
    """A ranker that is asked for by name and gives no probabilities is left to itself."""

    def __init__(self, model: ScriptModel, options: PredictionOptions) -> None:
        self.model, self._has_reader = model, options.reader
        self._for_gaps, self._for_next = (options.resolved(filtered=on) for on in (False, True))
        ranker = model.ranker(options.ranker)  # a wrong name fails here
        self._is_joined = options.reader and (ranker.gives_probabilities or not options.ranker)
        self._reach = ranker.reach or (NEARBY if self._is_joined else None)

    def gaps(self, texts: Sequence[GappedText]) -> Iterator[Filling]:
        """The filling of each gap of each chain, in order."""
        gaps: list[TypedGap] = []
        order: list[tuple[int, int]] = []  # of a gap, and of a role in it
        for text in texts:
            words = self._reader.encode(text.words) if self._has_reader else np.empty(0)
            numbers: dict[int, int] = {}
            roles: dict[int, list[GapRole]] = defaultdict(list)
            for chain in text.chains:
                for gap, role in zip(chain.gaps, self._roles(chain), strict=True):
                    number = numbers.setdefault(gap.place, len(gaps) + len(numbers))
                    order.append((number, len(roles[gap.place])))
                    roles[gap.place].append(role)
            gaps += [TypedGap(words, place, own) for place, own in roles.items()]
        if not gaps:
            return iter(())
        found = iter(self._typed_gaps.fill(gaps) if self._is_joined else self._by_chains(gaps))
        fillings = [[next(found) for _ in gap.roles] for gap in gaps]
        return (fillings[gap][role] for gap, role in order)

    def next_events(self, ends: Sequence[ChainEnd]) -> list[list[CandidateRow]]:
        """The candidates at each chain's end.

        A third of all chains hold no role that the model uses. They share one answer.
        """
        key = self.model.settings.key
        is_told = [bool(end.subject or any(key(*event) for event in end.events)) for end in ends]
        found = iter(self._rank(list(compress(ends, is_told))))
        return [next(found) if told else list(self._opening) for told in is_told]

    def _rank(self, ends: list[ChainEnd]) -> list[list[CandidateRow]]:
        if self._is_joined:
            return self._next_events.predict(ends)
        return self.model.predict_batch([Query(end.events) for end in ends], **self._for_next)

    @cached_property
    def _opening(self) -> list[CandidateRow]:
        return self._rank([ChainEnd(())])[0]

    @property
    def _reader(self) -> GapReader:
        return bundled_reader()

    @cached_property
    def _typed_gaps(self) -> TypedGaps:
        return TypedGaps(self.model, self._reader, self._for_gaps)

    @cached_property
    def _next_events(self) -> NextEvents:
        return NextEvents(self.model, self._reader, self._for_next)

    def _roles(self, chain: GappedChain) -> Iterator[GapRole]:
        """Each gap with the known events near it, so that time is linear in a chain's gaps.

        A paper's ranker that is left to itself reads the whole chain.
        """
        keys: list[Any] = [self.model.settings.key(*event) for event in chain.events]
        is_known = [key in self.model.vocabulary for key in keys]
        known = [event for event, kept in zip(chain.events, is_known, strict=True) if kept]
        before = np.cumsum([0, *is_known]).tolist()
        reach = self._reach or len(known)
        verbs, exclude = {event.verb for event in chain.events}, self._ruled_out(set(keys))
        for gap in chain.gaps:
            position = before[gap.position]
            start = max(position - reach, 0)
            query = Query(known[start : position + reach], position - start, gap.dep, exclude)
            yield GapRole(query, gap.is_passive_subject, verbs)

    def _ruled_out(self, seen: set[EventKey]) -> set[EventKey]:
        """What a chain's events rule out for all of its gaps, however far away they are."""
        vocabulary = self.model.vocabulary
        seen = {event for event in seen if event in vocabulary}
        if not self._for_gaps["repeats"]:
            return {vocabulary[event] for verb, _ in seen for event in vocabulary.by_verb[verb]}
        return seen if self.model.settings.protocol == "novel" else set()

    def _by_chains(self, gaps: list[TypedGap]) -> Iterator[Filling]:
        """Each chain's own candidates. The reader, if there is one, gives only their forms."""
        queries = [role.query for gap in gaps for role in gap.roles]
        found = iter(self.model.predict_batch(queries, **self._for_gaps))
        for gap in gaps:
            fillings = [Filling(str(role.query.dep), next(found)) for role in gap.roles]
            if self._has_reader:
                [tags] = self._reader.read_gaps([(gap.words, gap.place)])[1]
                for _, rows in fillings:
                    lemmas = [lemma_of(row[0], self.model, self._reader) for row in rows]
                    forms = (self._reader.form(lemma, tags) for lemma in lemmas)
                    rows[:] = [(*row, form) for row, form in zip(rows, forms, strict=True)]
            yield from fillings
