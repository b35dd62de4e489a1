"""A character's next event, predicted from its chain and the words of its last scene."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from narrative_spacy.corpus.schema import Event
from narrative_spacy.model.queries import CandidateRow, Queries, Query
from narrative_spacy.prediction.joining import (
    TINY,
    combined_reasons,
    event_lemmas,
    mixture,
    probabilities,
)
from narrative_spacy.prediction.reader.reader import GapReader
from narrative_spacy.prediction.reader.scene_layers import HIDDEN, ROLES
from narrative_spacy.prediction.reader.scenes import NOBODY, Stories
from narrative_spacy.prediction.script_model import ScriptModel
from narrative_spacy.rankers.base import Reasons
from narrative_spacy.rankers.filters import Filters, discount_frequency
from narrative_spacy.rankers.shortlist import lacks_known_events, shortlist

CHAIN_POWER, WORDS_POWER = 0.5, 0.5
UNKNOWN_CHAIN_SHARE = 0.5  # the reader's least share where the model knows no event of the chain


class ChainEnd(NamedTuple):
    """A chain, and its `entity` in the `MarkedTexts`. With NOBODY, the reader is not used."""

    events: Sequence[Event]
    entity: int = NOBODY


class MarkedTexts(NamedTuple):
    """Texts laid end to end, as in `Stories`. `heads` pairs each with its `head_spelling`.

    `marks` has three numbers for each mark: its entity, its place and its `SceneMark`.
    """

    words: list[str]
    sentences: list[int]
    paragraphs: list[int]
    heads: list[tuple[str, str]]
    marks: list[int]

    def encoded(self, reader: GapReader) -> Stories:
        places = np.array(self.sentences), np.array(self.paragraphs)
        heads = reader.encode(spelling for _, spelling in self.heads)
        marks = np.fromiter(self.marks, np.int64).reshape(-1, 3).T
        return Stories(reader.encode(self.words), *places, heads, marks)


class NextEvents:
    """Ranks next events by a mixture of the chain's probabilities and the joined ones.

    The joined probability is in proportion to
    P(e) * (P(e | chain) / P(e)) ** CHAIN_POWER * (P(e | scene) / P(e)) ** WORDS_POWER.
    Joining redistributes the probability of the events that the reader can guess, and leaves the
    others as they are. `share` is the weight of the joined probabilities in the mixture.
    """

    def __init__(
        self, model: ScriptModel, reader: GapReader, share: float, options: dict[str, Any]
    ) -> None:
        self._model, self._reader, self._share, self._options = model, reader, share, options
        self._ranker, vocabulary = model.ranker(options["ranker"]), model.vocabulary
        self._filters = Filters(
            vocabulary, repeats=options["repeats"], stop_verbs=options["stop_verbs"]
        )
        self._layers, lemmas = reader.scene_layers, event_lemmas(model, reader)
        listed = enumerate(self._layers.keys.tolist())
        row_of = {(reader.verbs[key // 2], ROLES[key % 2]): row for row, key in listed}
        events = zip(lemmas, vocabulary.deps.tolist(), strict=True)
        rows = np.array([row_of.get(event, -1) for event in events])
        self._is_guessed, self._unguessed = rows >= 0, np.flatnonzero(rows < 0)
        self._active_verbs = {
            event: reader.verb_ids[lemma]
            for event, lemma in zip(vocabulary.events, lemmas, strict=True)
            if event[1] == "nsubj" and lemma in reader.verb_ids
        }
        priors = self._priors = vocabulary.probabilities.astype(np.float32)
        answers = WORDS_POWER * self._layers.answers(rows)
        # Events such as give_up and give_in share their verb's probability.
        answers[:, -1] += WORDS_POWER * np.log(priors / np.bincount(rows + 1, priors)[rows + 1])
        answers[:, -1] += (1 - CHAIN_POWER - WORDS_POWER) * np.log(priors)
        answers[self._unguessed, -1] = HIDDEN
        self._answers = np.ascontiguousarray(answers.T)

    def predict(self, ends: Sequence[ChainEnd], texts: MarkedTexts) -> list[list[CandidateRow]]:
        """The candidates of each chain. Without an entity, they are those of the chain alone."""
        stories = texts.encoded(self._reader) if any(end.entity != NOBODY for end in ends) else None
        size = self._ranker.batch_size
        batches = (ends[start : start + size] for start in range(0, len(ends), size))
        return [rows for batch in batches for rows in self._predict(batch, stories, texts.heads)]

    def _predict(
        self, ends: Sequence[ChainEnd], stories: Stories | None, heads: list[tuple[str, str]]
    ) -> list[list[CandidateRow]]:
        entities = np.array([end.entity for end in ends])
        read = np.flatnonzero(entities != NOBODY)
        if stories is None or not len(read):
            return self._rank(ends, read, np.empty(0))
        scenes = stories.scenes(entities[read], np.full(len(read), len(stories.words)))
        states = self._layers(scenes)
        found = self._rank(ends, read, states)
        things = [[heads[each] for each in row if each != NOBODY] for row in scenes.things.tolist()]
        self._add_objects([found[row] for row in read.tolist()], states, things)
        return found

    def _rank(
        self, ends: Sequence[ChainEnd], read: np.ndarray, states: np.ndarray
    ) -> list[list[CandidateRow]]:
        """`states` has a row for each of the ends that are `read`."""
        model, ranker, options = self._model, self._ranker, self._options
        queries = [Query(end.events) for end in ends]
        encoded = Queries.encode(
            queries, model.settings, model.vocabulary, words=ranker.needs_words
        )
        scores = probabilities(model, ranker, encoded)
        is_unknown = lacks_known_events(ranker, queries, encoded)
        shares = np.zeros(len(ends))
        if self._is_guessed.any():
            shares[read] = np.maximum(self._share, UNKNOWN_CHAIN_SHARE * is_unknown[read])
        states, read = states[shares[read] > 0], np.flatnonzero(shares)
        by_chain = scores[read]
        joined = self._join(by_chain, states)
        scores[read] = joined if self._share == 1 else mixture(shares[read], joined, by_chain)[0]
        if options["specificity"] and ranker.gives_probabilities:
            discount_frequency(scores, model.vocabulary.probabilities, options["specificity"])
        if model.settings.protocol == "novel" or not ranker.gives_probabilities:
            scores[scores == 0] = -np.inf
        self._filters.apply(scores, encoded)
        scores[is_unknown & (shares == 0)] = -np.inf
        explain = partial(self._explain, encoded, shares, by_chain, joined)
        return shortlist(model.vocabulary, explain, scores, options["top"], options["evidence"])

    def _join(self, by_chain: np.ndarray, states: np.ndarray) -> np.ndarray:
        """(states, vocabulary) joined probabilities. They are 0 wherever `by_chain` is."""
        if not len(states):
            return by_chain
        odds = self._layers.queries(states) @ self._answers
        odds -= odds.max(axis=1, keepdims=True)
        with np.errstate(divide="ignore"):
            odds += CHAIN_POWER * np.log(by_chain)
        np.exp(odds, out=odds)
        kept = by_chain[:, self._unguessed]
        odds *= ((1 - kept.sum(axis=1)).clip(min=0) / (odds.sum(axis=1) + TINY))[:, None]
        odds[:, self._unguessed] = kept
        return odds

    def _add_objects(
        self, found: list[list[CandidateRow]], states: np.ndarray, things: list[list]
    ) -> None:
        """Add its likeliest object to each candidate in which the character is the subject."""
        verbs = np.full((len(found), max(map(len, found))), -1)
        for row, own in zip(verbs, found, strict=True):
            row[: len(own)] = [self._active_verbs.get(candidate[:2], -1) for candidate in own]
        objects = self._reader.objects.likeliest(states, verbs, things)
        for own, own_verbs, own_objects in zip(found, verbs.tolist(), objects, strict=True):
            own[:] = [
                (*candidate, None, noun) if noun and verb >= 0 else candidate
                for candidate, verb, noun in zip(own, own_verbs, own_objects, strict=False)
            ]

    def _explain(
        self,
        queries: Queries,
        shares: np.ndarray,
        by_chain: np.ndarray,
        joined: np.ndarray,
        candidates: np.ndarray,
    ) -> Reasons:
        """The evidence. The words' weight is the part of the log lift that is not the chain's.

        `by_chain` and `joined` have a row for each query whose share is above 0.
        """
        read = np.flatnonzero(shares)
        events = candidates[read]
        by_chain, joined = (np.take_along_axis(rows, events, axis=1) for rows in (by_chain, joined))
        chain_lift, lift = (np.log(p / self._priors[events] + TINY) for p in (by_chain, joined))
        joined_part = mixture(shares[read], joined, by_chain)[1] * self._is_guessed[events]
        scales, of_words = np.ones(candidates.shape), np.zeros(candidates.shape)
        scales[read] = 1 - joined_part * (1 - CHAIN_POWER)
        of_words[read] = joined_part * (lift - CHAIN_POWER * chain_lift)
        return combined_reasons(self._ranker.explain(queries, candidates), scales, of_words)
