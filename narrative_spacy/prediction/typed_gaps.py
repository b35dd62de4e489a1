"""The verb of a typed gap, predicted from the words around it and its participants' chains."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from narrative_spacy.english.inflection import PAST_PARTICIPLE, PRESENT_PARTICIPLE, VERB_TAGS
from narrative_spacy.model.itemsets import PAD
from narrative_spacy.model.queries import CandidateRow, Queries, Query
from narrative_spacy.prediction.joining import (
    TINY,
    combined_reasons,
    event_lemmas,
    mixture,
    probabilities,
)
from narrative_spacy.prediction.reader.reader import GapReader
from narrative_spacy.prediction.script_model import ScriptModel
from narrative_spacy.rankers.filters import discount_frequency, stop_set
from narrative_spacy.rankers.shortlist import best, evidence_rows

CHAIN_POWER = 0.2
BACKOFF = 0.2  # the weight of P(verb) in P(verb | role, chain), so that no chain rules a verb out
EMPTY_CHAIN_WEIGHT = 0.01  # roles are averaged by their number of known events, plus this
GAPS_AT_ONCE = 64


class GapRole(NamedTuple):
    """A character's part in a typed gap."""

    query: Query
    is_passive_subject: bool = False
    """The parser read "she was ___" as a passive, though the verb could be "paying"."""
    verbs: Collection[str] = ()
    """The verbs of the whole chain, for the `repeats` filter."""


class TypedGap(NamedTuple):
    """The gap at `words[place]`, in a text of word ids."""

    words: np.ndarray
    place: int
    roles: Sequence[GapRole]
    reader_share: float


class Filling(NamedTuple):
    """A character's role in a gap, and its candidates."""

    dep: str
    candidates: list[CandidateRow]


class TypedGaps:
    """Ranks verbs by a mixture of the chains' probabilities and the joined ones.

    The joined probability is in proportion to P(verb | words) times, for each role,
    (P(verb | role, chain) / P(verb)) ** CHAIN_POWER.
    Verb ids are the reader's, followed by the model's other verbs. Those get their probability from
    the chains alone.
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
        by_gap = list(map(self._settle_voice, gaps, by_words, tags))
        queries = [query for own in by_gap for query in own]
        owners = np.repeat(np.arange(len(gaps)), list(map(len, by_gap)))
        batches = self._encode(queries)
        by_events = [probabilities(self._model, self._ranker, batch) for batch in batches.values()]
        by_chains = np.array(list(map(self._by_verb, queries, np.vstack(by_events))))

        role_weights = np.concatenate(list(map(self._role_weights, by_gap)))
        weights = role_weights * (owners == np.arange(len(gaps))[:, None])
        mean_weights = _mean_weights(weights, batches.values())
        # A gap none of whose roles the model has is left to the reader.
        shares = np.where(weights.any(axis=1), [gap.reader_share for gap in gaps], 1)
        joined = self._join(by_words, by_chains, weights)
        scores, joined_part = mixture(shares, joined, mean_weights @ by_chains)
        self._filter(scores, gaps)
        found = best(scores, self._options["top"])

        joined_part = np.take_along_axis(joined_part, found, axis=1)
        of_words = (joined_part * self._word_lifts(by_words, found))[owners]
        powers = np.where(found < len(self._reader.verbs), CHAIN_POWER, 1)
        scales = weights.T @ (joined_part * powers) + mean_weights.T @ (1 - joined_part)
        evidence: list[tuple] = []
        for start, batch in batches.items():
            rows = slice(start, start + len(batch))
            verbs = found[owners[rows]]
            evidence += self._explain(batch, queries[rows], verbs, scales[rows], of_words[rows])
        candidates = list(map(self._candidates, found, scores, tags))
        return [
            _filling(str(query.dep), candidates[owner], evidence[first : first + found.shape[1]])
            for query, owner, first in zip(queries, owners.tolist(), count(0, found.shape[1]))
        ]

    def _word_lifts(self, by_words: np.ndarray, verbs: np.ndarray) -> np.ndarray:
        """(gaps, top) ln P(verb | words) / P(verb), or 0 for a verb that the reader lacks."""
        is_guessed = verbs < len(self._reader.verbs)
        verbs = np.where(is_guessed, verbs, 0)
        lifts = np.take_along_axis(by_words, verbs, axis=1) / self._reader.priors[verbs]
        return is_guessed * np.log(lifts + TINY)

    def _role_weights(self, queries: list[Query]) -> np.ndarray:
        """1 / n for each of a gap's n characters in one role, or 0 if the model lacks the role."""
        in_role = Counter(query.dep for query in queries)
        weights = [(query.dep in self._events) / in_role[query.dep] for query in queries]
        return np.array(weights, np.float32)

    def _settle_voice(self, gap: TypedGap, by_words: np.ndarray, tags: np.ndarray) -> list[Query]:
        """The gap's queries, with a passive subject made `nsubj` if the reader expects "-ing".

        For such a gap, `by_words` and `tags` are conditioned in place on the likelier participle.
        """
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

    def _join(self, by_words: np.ndarray, by_chains: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """(gaps, verbs) joined probabilities. `weights` is (gaps, roles), and 0 for other gaps'."""
        known = by_words.shape[1]
        lifts = (1 - BACKOFF) * by_chains[:, :known] / self._reader.priors + BACKOFF
        odds = by_words * np.exp(CHAIN_POWER * weights @ np.log(lifts))
        others = (
            (1 - BACKOFF)
            * weights
            @ by_chains[:, known:]
            / weights.sum(axis=1).clip(min=1)[:, None]
        )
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
        scales: np.ndarray,
        of_words: np.ndarray,
    ) -> list[tuple]:
        """The evidence for (queries, top) verbs: the character's own events, and the words."""
        events = np.full(verbs.shape, PAD)
        for row, query in enumerate(queries):
            if query.dep in self._event_of:
                events[row] = self._event_of[query.dep][verbs[row]]
        of_chain = self._ranker.explain(encoded, np.maximum(events, 0))
        reasons = combined_reasons(of_chain, scales * (events != PAD), of_words)
        limit = self._options["evidence"]
        return evidence_rows(reasons, verbs.size, limit, self._model.vocabulary)


def _mean_weights(weights: np.ndarray, batches: Iterable[Queries]) -> np.ndarray:
    """(gaps, roles) the `weights` times each role's number of known events, summing to 1 a row."""
    lengths = np.concatenate([np.diff(batch.offsets) for batch in batches])
    weights = weights * (lengths + EMPTY_CHAIN_WEIGHT).astype(np.float32)
    return weights / (weights.sum(axis=1, keepdims=True) + TINY)


def _filling(dep: str, candidates: list[tuple[str, float, str]], evidence: list[tuple]) -> Filling:
    """A role's filling from the gap's (verb, score, form) candidates, and its reasons for each."""
    pairs = zip(candidates, evidence, strict=False)
    return Filling(dep, [(verb, dep, score, why, form) for (verb, score, form), why in pairs])
