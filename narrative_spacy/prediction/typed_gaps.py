"""The verb of a typed gap, by the words around it and the chains of all who take part in it."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from narrative_spacy.english.inflection import PAST_PARTICIPLE, PRESENT_PARTICIPLE, VERB_TAGS
from narrative_spacy.model.itemsets import PAD
from narrative_spacy.model.queries import CandidateRow, Queries, Query
from narrative_spacy.prediction.joining import TINY, event_lemmas, probabilities, with_words
from narrative_spacy.prediction.reader.reader import GapReader
from narrative_spacy.prediction.script_model import ScriptModel
from narrative_spacy.rankers.filters import discount_frequency, stop_set
from narrative_spacy.rankers.shortlist import best, evidence_rows

CHAIN_POWER = 0.2
BACKOFF = 0.2  # the share of plain frequency in a chain's opinion, so that no chain has a veto
GAPS_AT_ONCE = 64


class GapRole(NamedTuple):
    """A character's part in a typed gap."""

    query: Query
    is_passive_subject: bool = False
    """As the parser saw "she was ___", without knowing whether she was paid or was paying."""
    verbs: Collection[str] = ()
    """Those of the whole chain, for the `repeats` filter."""


class TypedGap(NamedTuple):
    """The gap at `words[place]`, in a text of word ids."""

    words: np.ndarray
    place: int
    roles: Sequence[GapRole]


class Filling(NamedTuple):
    """A character's role in a gap, and its candidates."""

    dep: str
    candidates: list[CandidateRow]


class TypedGaps:
    """P(verb | words) times, for each role, (P(verb | role, chain) / P(verb)) ** CHAIN_POWER.

    The verbs are the reader's and then the model's others. The reader has no opinion on those, so
    they keep the probability that the chains give them.
    """

    def __init__(self, model: ScriptModel, reader: GapReader, options: dict[str, Any]) -> None:
        self._model, self._reader, self._options = model, reader, options
        self._ranker, lemmas = model.ranker(options["ranker"]), event_lemmas(model, reader)
        self._verbs = list(dict.fromkeys([*reader.verbs, *lemmas]))
        self._ids = {verb: number for number, verb in enumerate(self._verbs)}
        self._verb_of = np.array([self._ids[verb] for verb in lemmas])
        others = len(self._verbs) - len(reader.verbs)
        self._priors = np.pad(reader.priors, (0, others), constant_values=reader.priors.min())
        self._stopped = self._verb_ids(stop_set(options["stop_verbs"]))
        self._events: dict[str, np.ndarray] = {}
        self._event_of: dict[str, np.ndarray] = {}
        for dep in set(model.vocabulary.deps.tolist()):
            events = self._events[dep] = np.flatnonzero(model.vocabulary.deps == dep)
            verbs, commonest = np.unique(self._verb_of[events], return_index=True)
            self._event_of[dep] = np.full(len(self._verbs), PAD)
            self._event_of[dep][verbs] = events[commonest]

    def fill(self, gaps: Sequence[TypedGap]) -> list[Filling]:
        """The filling of every role of every gap, in order. One gap's roles get the same verbs."""
        starts = range(0, len(gaps), GAPS_AT_ONCE)
        return [
            found for start in starts for found in self._fill(gaps[start : start + GAPS_AT_ONCE])
        ]

    def _fill(self, gaps: Sequence[TypedGap]) -> list[Filling]:
        by_words, tags = self._reader.read_gaps([(gap.words, gap.place) for gap in gaps])
        asked = list(map(self._settle_voice, gaps, by_words, tags))
        queries = [query for own in asked for query in own]
        owners = np.repeat(np.arange(len(gaps)), list(map(len, asked)))
        # Characters in one role share that role's say.
        shares = np.array(
            [
                (query.dep in self._events) / counts[query.dep]
                for own in asked
                for counts in [Counter(query.dep for query in own)]
                for query in own
            ],
            np.float32,
        )
        batches = self._encode(queries)
        by_events = [probabilities(self._model, self._ranker, batch) for batch in batches.values()]
        by_chains = np.array(list(map(self._by_verb, queries, np.vstack(by_events))))
        scores = self._join(by_words, by_chains, shares * (owners == np.arange(len(gaps))[:, None]))
        self._filter(scores, gaps)
        found = best(scores, self._options["top"])
        lifts = np.zeros_like(scores)
        lifts[:, : by_words.shape[1]] = np.log(by_words / self._reader.priors + TINY)
        lifts = np.take_along_axis(lifts, found, axis=1)
        whys: list[tuple] = []
        for start, batch in batches.items():
            rows = slice(start, start + len(batch))
            own = owners[rows]
            whys += self._explain(batch, queries[rows], found[own], shares[rows], lifts[own])
        candidates = list(map(self._candidates, found, scores, tags))
        return [
            Filling(
                str(query.dep),
                [
                    (verb, query.dep, score, whys[number * found.shape[1] + rank], form)
                    for rank, (verb, score, form) in enumerate(candidates[owner])
                ],
            )
            for number, (query, owner) in enumerate(zip(queries, owners.tolist(), strict=True))
        ]

    def _settle_voice(self, gap: TypedGap, by_words: np.ndarray, tags: np.ndarray) -> list[Query]:
        """The gap's queries. After "was", one participle is chosen for all candidates, in place."""
        if not any(role.is_passive_subject for role in gap.roles):
            return [role.query for role in gap.roles]
        is_active = tags[PRESENT_PARTICIPLE] > tags[PAST_PARTICIPLE]
        tag = PRESENT_PARTICIPLE if is_active else PAST_PARTICIPLE
        by_words *= self._reader.tags_of_verbs(tags)[:, tag]
        by_words /= by_words.sum()
        tags[:] = np.arange(len(VERB_TAGS)) == tag
        return [
            role.query._replace(dep="nsubj")
            if is_active and role.is_passive_subject
            else role.query
            for role in gap.roles
        ]

    def _encode(self, queries: list[Query]) -> dict[int, Queries]:
        """Batches for the ranker, by the number of their first query."""
        model, size = self._model, self._ranker.batch_size
        return {
            start: Queries.encode(
                queries[start : start + size],
                model.settings,
                model.vocabulary,
                words=self._ranker.needs_words,
            )
            for start in range(0, len(queries), size)
        }

    def _by_verb(self, query: Query, by_event: np.ndarray) -> np.ndarray:
        """(verbs,) P(verb | role, chain), all zero for a role that the model lacks."""
        events = self._events.get(str(query.dep), np.empty(0, np.intp))
        odds = np.bincount(self._verb_of[events], by_event[events], len(self._verbs))
        return (odds / (odds.sum() + TINY)).astype(np.float32)

    def _join(self, by_words: np.ndarray, by_chains: np.ndarray, says: np.ndarray) -> np.ndarray:
        """(gaps, verbs) probabilities. `says` is (gaps, roles): each role's weight in each gap."""
        known = by_words.shape[1]
        lifts = (1 - BACKOFF) * by_chains[:, :known] / self._reader.priors + BACKOFF
        odds = by_words * np.exp(CHAIN_POWER * says @ np.log(lifts))
        others = (1 - BACKOFF) * says @ by_chains[:, known:] / says.sum(axis=1).clip(min=1)[:, None]
        odds *= ((1 - others.sum(axis=1)) / odds.sum(axis=1))[:, None]
        return np.hstack([odds, others])

    def _filter(self, scores: np.ndarray, gaps: Sequence[TypedGap]) -> None:
        if self._options["specificity"]:
            discount_frequency(scores, self._priors, self._options["specificity"])
        scores[scores == 0] = scores[:, self._stopped] = -np.inf
        if not self._options["repeats"]:
            for row, gap in zip(scores, gaps, strict=True):
                row[self._verb_ids({verb for role in gap.roles for verb in role.verbs})] = -np.inf

    def _verb_ids(self, verbs: Collection[str]) -> list[int]:
        return [self._ids[verb] for verb in verbs if verb in self._ids]

    def _candidates(
        self, found: np.ndarray, scores: np.ndarray, tags: np.ndarray
    ) -> list[tuple[str, float, str]]:
        return [
            (self._verbs[verb], float(scores[verb]), self._reader.form(self._verbs[verb], tags))
            for verb in found[found != PAD].tolist()
        ]

    def _explain(
        self,
        encoded: Queries,
        queries: list[Query],
        verbs: np.ndarray,
        shares: np.ndarray,
        lifts: np.ndarray,
    ) -> list[tuple]:
        """The evidence for (queries, top) verbs: the character's own events, and the words."""
        events = np.full(verbs.shape, PAD)
        for row, query in enumerate(queries):
            if query.dep in self._event_of:
                events[row] = self._event_of[query.dep][verbs[row]]
        of_chain = self._ranker.explain(encoded, np.maximum(events, 0))
        powers = np.where(verbs < len(self._reader.verbs), CHAIN_POWER, 1)
        reasons = with_words(of_chain, powers * shares[:, None] * (events != PAD), lifts)
        limit = self._options["evidence"]
        return evidence_rows(reasons, verbs.size, limit, self._model.vocabulary)
