"""What happens next, by a character's chain and the last words of the text."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from narrative_spacy.corpus.schema import Event
from narrative_spacy.model.queries import CandidateRow, Queries, Query
from narrative_spacy.prediction.joining import TINY, event_lemmas, probabilities, with_words
from narrative_spacy.prediction.reader.reader import GapReader
from narrative_spacy.prediction.script_model import ScriptModel
from narrative_spacy.rankers.base import Reasons
from narrative_spacy.rankers.filters import Filters, discount_frequency
from narrative_spacy.rankers.shortlist import shortlist

CHAIN_POWER, WORDS_POWER = 0.3, 0.8


class ChainEnd(NamedTuple):
    """A chain, and the last `words` of its text. The chains of one text share that list.

    `subject` is the word for the character as a subject, if it may act in the next sentence.
    """

    events: Sequence[Event]
    words: Sequence[str] = ()
    subject: str | None = None


class NextEvents:
    """P(e) * (P(e | chain) / P(e)) ** CHAIN_POWER * (P(verb | words) / P(e)) ** WORDS_POWER.

    The reader knows only what subjects do. So this shares out anew the probability that the chain
    gives to those events, and leaves other roles, and verbs that the reader lacks, as they are.
    """

    def __init__(self, model: ScriptModel, reader: GapReader, options: dict[str, Any]) -> None:
        self._model, self._reader, self._options = model, reader, options
        self._ranker, vocabulary = model.ranker(options["ranker"]), model.vocabulary
        self._filters = Filters(
            vocabulary, repeats=options["repeats"], stop_verbs=options["stop_verbs"]
        )
        verbs = np.array([reader.verb_ids.get(verb, -1) for verb in event_lemmas(model, reader)])
        self._is_read = (verbs >= 0) & (vocabulary.deps == "nsubj")
        self._read = np.flatnonzero(self._is_read)
        self._priors = vocabulary.probabilities.astype(np.float32)
        verbs, priors = verbs[self._read], self._priors[self._read]
        answers = WORDS_POWER * reader.next_answers[verbs]
        # Events such as give_up and give_in share their verb's probability.
        shares = priors / np.bincount(verbs, priors)[verbs]
        answers[:, -1] += WORDS_POWER * np.log(shares)
        answers[:, -1] += (1 - CHAIN_POWER - WORDS_POWER) * np.log(priors)
        self._answers = np.ascontiguousarray(answers.T)

    def predict(self, ends: Sequence[ChainEnd]) -> list[list[CandidateRow]]:
        """The candidates of each chain. Without a subject, they are those of the chain alone."""
        size = self._ranker.batch_size
        batches = (ends[start : start + size] for start in range(0, len(ends), size))
        return [rows for batch in batches for rows in self._rank(batch)]

    def _rank(self, ends: Sequence[ChainEnd]) -> list[list[CandidateRow]]:
        model, ranker, options = self._model, self._ranker, self._options
        queries = [Query(end.events) for end in ends]
        encoded = Queries.encode(
            queries, model.settings, model.vocabulary, words=ranker.needs_words
        )
        scores = probabilities(model, ranker, encoded)
        acting = np.flatnonzero([end.subject is not None for end in ends])
        by_chain = scores[acting]
        joined = scores[acting] = self._join(by_chain, [ends[row] for row in acting.tolist()])
        if options["specificity"]:
            discount_frequency(scores, model.vocabulary.probabilities, options["specificity"])
        if model.settings.protocol == "novel" or not ranker.gives_probabilities:
            scores[scores == 0] = -np.inf
        self._filters.apply(scores, encoded)
        explain = partial(self._explain, encoded, acting, by_chain, joined)
        return shortlist(model.vocabulary, explain, scores, options["top"], options["evidence"])

    def _join(self, by_chain: np.ndarray, ends: list[ChainEnd]) -> np.ndarray:
        """(ends, vocabulary) probabilities. What the chain rules out stays ruled out."""
        if not ends or not len(self._read):
            return by_chain
        texts = {id(end.words): end.words for end in ends}
        numbers = {key: number for number, key in enumerate(texts)}
        owners = np.array([numbers[id(end.words)] for end in ends])
        subjects = (str(end.subject) for end in ends)
        odds = self._reader.read_ends([*texts.values()], owners, subjects) @ self._answers
        own = by_chain.take(self._read, axis=1)
        odds -= odds.max(axis=1, keepdims=True)
        np.exp(odds, out=odds)
        odds *= own ** np.float32(CHAIN_POWER)
        odds *= (own.sum(axis=1) / (odds.sum(axis=1) + TINY))[:, None]
        joined = by_chain.copy()
        joined[:, self._read] = odds
        return joined

    def _explain(
        self,
        queries: Queries,
        acting: np.ndarray,
        by_chain: np.ndarray,
        joined: np.ndarray,
        candidates: np.ndarray,
    ) -> Reasons:
        """The words get what the chain does not explain of a candidate's lift over its prior."""
        own = candidates[acting]
        chain_lift, lift = (
            np.log(np.take_along_axis(rows, own, axis=1) / self._priors[own] + TINY)
            for rows in (by_chain, joined)
        )
        shares, of_words = np.ones(candidates.shape), np.zeros(candidates.shape)
        shares[acting] = np.where(self._is_read[own], CHAIN_POWER, 1)
        of_words[acting] = np.where(self._is_read[own], lift - CHAIN_POWER * chain_lift, 0)
        return with_words(self._ranker.explain(queries, candidates), shares, of_words)
