"""A character's next event, predicted from its chain and the last words of the text."""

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
from narrative_spacy.prediction.reader_share import ReaderShares
from narrative_spacy.prediction.script_model import ScriptModel
from narrative_spacy.rankers.base import Reasons
from narrative_spacy.rankers.filters import Filters, discount_frequency
from narrative_spacy.rankers.shortlist import lacks_known_events, shortlist

CHAIN_POWER, WORDS_POWER = 0.3, 0.8
UNKNOWN_CHAIN_SHARE = 0.5  # the reader's least share where the model knows no event of the chain


class ChainEnd(NamedTuple):
    """A chain, and the last `words` of its text. The chains of one text share that list.

    `subject` is the word that would be the character as the next sentence's subject, such as "she".
    If it is None, the reader is not used.
    """

    events: Sequence[Event]
    words: Sequence[str] = ()
    subject: str | None = None


class NextEvents:
    """Ranks next events by a mixture of the chain's probabilities and the joined ones.

    The joined probability is in proportion to
    P(e) * (P(e | chain) / P(e)) ** CHAIN_POWER * (P(verb | words) / P(e)) ** WORDS_POWER.
    The reader guesses only subjects' verbs. Joining therefore redistributes the probability of
    those events, and leaves other roles, and verbs that the reader lacks, as they are.
    """

    def __init__(
        self, model: ScriptModel, reader: GapReader, shares: ReaderShares, options: dict[str, Any]
    ) -> None:
        self._model, self._reader, self._shares, self._options = model, reader, shares, options
        self._ranker, vocabulary = model.ranker(options["ranker"]), model.vocabulary
        self._filters = Filters(
            vocabulary, repeats=options["repeats"], stop_verbs=options["stop_verbs"]
        )
        verbs = np.array([reader.verb_ids.get(verb, -1) for verb in event_lemmas(model, reader)])
        self._is_guessed = (verbs >= 0) & (vocabulary.deps == "nsubj")
        self._guessed = np.flatnonzero(self._is_guessed)
        self._priors = vocabulary.probabilities.astype(np.float32)
        verbs, priors = verbs[self._guessed], self._priors[self._guessed]
        answers = WORDS_POWER * reader.next_answers[verbs]
        # Events such as give_up and give_in share their verb's probability.
        answers[:, -1] += WORDS_POWER * np.log(priors / np.bincount(verbs, priors)[verbs])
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
        is_unknown = lacks_known_events(ranker, queries, encoded)
        shares = self._reader_shares(ends, is_unknown)
        read = np.flatnonzero(shares)
        by_chain = scores[read]
        joined = scores[read] = self._join(by_chain, [ends[row] for row in read.tolist()])
        mixed = shares[read] < 1
        scores[read[mixed]], _ = mixture(shares[read[mixed]], joined[mixed], by_chain[mixed])
        if options["specificity"] and ranker.gives_probabilities:
            discount_frequency(scores, model.vocabulary.probabilities, options["specificity"])
        if model.settings.protocol == "novel" or not ranker.gives_probabilities:
            scores[scores == 0] = -np.inf
        self._filters.apply(scores, encoded)
        scores[is_unknown & (shares == 0)] = -np.inf
        explain = partial(self._explain, encoded, shares, by_chain, joined)
        return shortlist(model.vocabulary, explain, scores, options["top"], options["evidence"])

    def _reader_shares(self, ends: Sequence[ChainEnd], is_unknown: np.ndarray) -> np.ndarray:
        """(ends,) the reader's share of each prediction, which is 0 without a subject."""
        texts = {id(end.words): end.words for end in ends if end.subject}
        by_text = {key: self._shares.of_next_events(words) for key, words in texts.items()}
        shares = [by_text.get(id(end.words), 0) for end in ends]
        can_read = np.array([bool(end.subject) for end in ends]) & bool(len(self._guessed))
        return np.maximum(shares, UNKNOWN_CHAIN_SHARE * is_unknown) * can_read

    def _join(self, by_chain: np.ndarray, ends: list[ChainEnd]) -> np.ndarray:
        """(ends, vocabulary) joined probabilities. They are 0 wherever `by_chain` is."""
        if not ends:
            return by_chain
        texts = {id(end.words): end.words for end in ends}
        numbers = {key: number for number, key in enumerate(texts)}
        owners = np.array([numbers[id(end.words)] for end in ends])
        subjects = (str(end.subject) for end in ends)
        odds = self._reader.read_ends([*texts.values()], owners, subjects) @ self._answers
        own = by_chain.take(self._guessed, axis=1)
        odds -= odds.max(axis=1, keepdims=True)
        np.exp(odds, out=odds)
        odds *= own ** np.float32(CHAIN_POWER)
        odds *= (own.sum(axis=1) / (odds.sum(axis=1) + TINY))[:, None]
        joined = by_chain.copy()
        joined[:, self._guessed] = odds
        return joined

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
