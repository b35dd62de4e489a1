"""The predictions for texts: typed gaps and next events, with or without the reader."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from narrative_spacy.corpus.schema import Event, EventKey
from narrative_spacy.model.queries import CandidateRow, Query
from narrative_spacy.prediction.joining import lemma_of
from narrative_spacy.prediction.next_events import ChainEnd, MarkedTexts, NextEvents
from narrative_spacy.prediction.options import PredictionOptions
from narrative_spacy.prediction.reader.reader import GapReader, bundled_reader
from narrative_spacy.prediction.reader.scenes import NOBODY
from narrative_spacy.prediction.reader_share import ReaderShares
from narrative_spacy.prediction.script_model import ScriptModel
from narrative_spacy.prediction.typed_gaps import Filling, GapRole, TypedGap, TypedGaps

DEFAULT_REACH = 64  # the events read on each side of a gap, for a ranker that sets no `reach`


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
    """Predicts with a model, joined with the reader unless the options turn that off.

    A ranker that is not the model's default and gives no probabilities is not joined with the
    reader, so that it scores as its paper says.
    """

    def __init__(self, model: ScriptModel, options: PredictionOptions) -> None:
        self.model, self._has_reader = model, options.reader
        self._for_gaps, self._for_next = (options.resolved(filtered=on) for on in (False, True))
        ranker = model.ranker(options.ranker)  # a wrong name fails here
        is_joinable = ranker.gives_probabilities or model.is_default(options.ranker)
        self._is_joined = options.reader and is_joinable
        self._reach = ranker.reach or (DEFAULT_REACH if self._is_joined else None)

    def gaps(self, texts: Sequence[GappedText]) -> Iterator[Filling]:
        """The filling of each gap of each chain, in order."""
        gaps: list[TypedGap] = []
        order: list[tuple[int, int]] = []  # the indices of a gap, and of a role in it
        for text in texts:
            words = self._reader.encode(text.words) if self._has_reader else np.empty(0)
            numbers: dict[int, int] = {}
            roles: dict[int, list[GapRole]] = defaultdict(list)
            for chain in text.chains:
                for gap, role in zip(chain.gaps, self._roles(chain), strict=True):
                    number = numbers.setdefault(gap.place, len(gaps) + len(numbers))
                    order.append((number, len(roles[gap.place])))
                    roles[gap.place].append(role)
            events = (event for chain in text.chains for event in chain.events)
            share = self._shares.of_typed_gaps(events) if self._is_joined else 0
            gaps += [TypedGap(words, place, own, share) for place, own in roles.items()]
        if not gaps:
            return iter(())
        found = iter(self._typed_gaps.fill(gaps) if self._is_joined else self._by_chains(gaps))
        fillings = [[next(found) for _ in gap.roles] for gap in gaps]
        return (fillings[gap][role] for gap, role in order)

    def next_events(self, ends: Sequence[ChainEnd], texts: MarkedTexts) -> list[list[CandidateRow]]:
        """The candidates at each chain's end.

        A third of all chains have no event that the model counts, and no scene. They all get the
        likeliest first events, which are ranked only once.
        """
        ends = [end._replace(events=self._counted(end.events)) for end in ends]
        has_context = [end.entity != NOBODY or bool(end.events) for end in ends]
        found = iter(self._rank(list(compress(ends, has_context)), texts))
        return [next(found) if ranked else list(self._opening) for ranked in has_context]

    def expectedness(
        self, chains: Sequence[Sequence[Event]], surprises: Sequence[Sequence[float | None]]
    ) -> list[list[float | None]]:
        """That of each chain's events. Only the reader knows their objects and negation."""
        return self.model.expectedness_of(chains, surprises, reader=self._has_reader)

    def _counted(self, events: Sequence[Event]) -> list[Event]:
        """The events, known or not, that the model's settings and protocol do not leave out."""
        key, left_out = self.model.settings.key, [None, *self.model.vocabulary.dropped]
        return [event for event in events if key(*event) not in left_out]

    def _rank(self, ends: list[ChainEnd], texts: MarkedTexts) -> list[list[CandidateRow]]:
        if self._is_joined:
            return self._next_events.predict(ends, texts)
        return self.model.predict_batch([Query(end.events) for end in ends], **self._for_next)

    @cached_property
    def _opening(self) -> list[CandidateRow]:
        return self._rank([ChainEnd(())], MarkedTexts([], [], [], [], []))[0]

    @property
    def _reader(self) -> GapReader:
        return bundled_reader()

    @cached_property
    def _shares(self) -> ReaderShares:
        return ReaderShares(self.model, self._reader)

    @cached_property
    def _typed_gaps(self) -> TypedGaps:
        return TypedGaps(self.model, self._reader, self._for_gaps)

    @cached_property
    def _next_events(self) -> NextEvents:
        return NextEvents(self.model, self._reader, self._shares.of_next_events, self._for_next)

    def _roles(self, chain: GappedChain) -> Iterator[GapRole]:
        """A query for each gap, with only the known events near it, so that time is linear.

        A count ranker that is not joined with the reader gets the whole chain. If no event is
        known, the query keeps an unknown one, so that the chain is not taken for an empty one.
        """
        keys: list[Any] = [self.model.settings.key(*event) for event in chain.events]
        is_known = [key in self.model.vocabulary for key in keys]
        known = [event for event, kept in zip(chain.events, is_known, strict=True) if kept]
        before = np.cumsum([0, *is_known]).tolist()
        reach = self._reach or len(known)
        verbs, exclude = {event.verb for event in chain.events}, self._ruled_out(set(keys))
        unknown = [] if known else self._counted(chain.events)[:1]
        for gap in chain.gaps:
            position = before[gap.position]
            start = max(position - reach, 0)
            context = known[start : position + reach] or unknown
            query = Query(context, position - start, gap.dep, exclude)
            yield GapRole(query, gap.is_passive_subject, verbs)

    def _ruled_out(self, seen: set[EventKey]) -> set[EventKey]:
        """The events that a chain with the `seen` events excludes from each of its gaps."""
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
