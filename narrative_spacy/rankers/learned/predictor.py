"""Probabilities from trained weights, with NumPy alone."""

import numpy as np

from narrative_spacy.model.ragged import ranges
from narrative_spacy.model.statistics import Arrays
from narrative_spacy.model.vocabulary import Vocabulary
from narrative_spacy.rankers.base import Reasons
from narrative_spacy.rankers.learned import network
from narrative_spacy.rankers.learned.gaps import Gaps
from narrative_spacy.rankers.learned.lexicon import pointer_targets
from narrative_spacy.rankers.learned.memory import Memory, Votes
from narrative_spacy.rankers.learned.network import DISTANCES, EMPTY, NEVER, TINY

TABLES = ("events", "words", "answers")  # saved at half precision


class Predictor:
    """The network with its tables and, where the weights have them, its rules and echoes."""

    def __init__(self, weights: Arrays, vocabulary: Vocabulary, *, novel: bool) -> None:
        self.weights = weights | {name: weights[name].astype(np.float32) for name in TABLES}
        self.novel = novel
        self._targets = pointer_targets(vocabulary, repeats=not novel)
        self._memory = Memory(weights, vocabulary) if "rule_trust" in weights else None
        self._answers = np.vstack([self.weights["answers"].T, self.weights["bias"]])

    def odds(self, gaps: Gaps) -> tuple[np.ndarray, np.ndarray]:
        """(B, vocabulary) exp(logit - peak), and the (B,) peaks."""
        reading, events = self._read(gaps)
        odds = np.column_stack([reading.state, np.ones(len(events), np.float32)]) @ self._answers
        targets = self._targets[events].transpose(0, 2, 1)
        cast = targets != EMPTY
        pointed, peaks = network.exponentiate(odds, np.where(cast, reading.votes, NEVER))
        cells = targets + odds.shape[1] * np.arange(len(odds))[:, None, None]
        np.add.at(odds.ravel(), cells[cast], pointed[cast])
        for kind, votes in self._votes(gaps).items():
            extra = np.exp(votes.features @ self.weights[kind] - peaks[votes.gaps])
            np.add.at(odds.ravel(), votes.gaps * odds.shape[1] + votes.events, extra.astype("f4"))
        if self.novel:
            for firsts, lasts in ((gaps.starts, gaps.lefts), (gaps.rights, gaps.ends)):
                owners = np.repeat(np.arange(len(odds)), lasts - firsts)
                odds[owners, gaps.events[ranges(firsts, lasts - firsts)]] = 0
        return odds, peaks

    def log_odds(self, gaps: Gaps, answers: np.ndarray) -> np.ndarray:
        """(2, B) the log odds of each gap's answer, and of all events together."""
        odds, peaks = self.odds(gaps)
        found = np.array([odds[np.arange(len(odds)), answers], odds.sum(axis=1)])
        return np.log(found + TINY) + peaks

    def evidence(self, gaps: Gaps, candidates: np.ndarray) -> Reasons:
        """What raised the log odds of (B, top) candidates: context events, rules and echoes."""
        (reading, events), answers = self._read(gaps), self.weights["answers"][candidates]
        parts = network.contributions(self.weights, reading, answers)
        logits = (answers @ reading.state[:, :, None])[:, :, 0] + self.weights["bias"][candidates]
        for pointer, targets in enumerate(self._targets[events].transpose(2, 0, 1)):
            gap, place, slot = np.nonzero(targets[:, None] == candidates[:, :, None])
            lead = reading.votes[gap, pointer, slot] - logits[gap, place]
            parts[gap, place, slot] += np.logaddexp(0, lead)
        # An event that fills several slots is one reason, kept in the first of them.
        firsts = (events[:, :, None] == events[:, None]).argmax(axis=2)
        parts = parts @ (firsts[:, :, None] == np.arange(events.shape[1])).astype(np.float32)
        gap, place, slot = np.nonzero(parts > 0)
        alone = np.column_stack([events[gap, slot], np.full(len(gap), EMPTY)])
        found = [(gap * candidates.shape[1] + place, alone, parts[gap, place, slot])]
        for kind, votes in self._votes(gaps).items():
            vote, place = np.nonzero(candidates[votes.gaps] == votes.events[:, None])
            gap = votes.gaps[vote]
            lead = votes.features[vote] @ self.weights[kind] - logits[gap, place]
            found.append(
                (gap * candidates.shape[1] + place, votes.reasons[vote], np.logaddexp(0, lead))
            )
        return Reasons(*map(np.concatenate, zip(*found, strict=True)))

    def _votes(self, gaps: Gaps) -> dict[str, Votes]:
        return self._memory.votes(gaps) if self._memory else {}

    def _read(self, gaps: Gaps) -> tuple[network.Reading, np.ndarray]:
        """The network's reading, and the (B, S) events that it read."""
        open_ended = (gaps.rights == gaps.ends).all()
        rows = gaps.rows(DISTANCES[DISTANCES < 0] if open_ended else DISTANCES)
        distinct, slots = np.unique(rows[rows != EMPTY], return_inverse=True)
        inputs = np.zeros((len(distinct) + 1, self.weights["events"].shape[1]), np.float32)
        inputs[:-1] = self.weights["events"][gaps.events[distinct]]
        for column in gaps.words[distinct].T:
            present = np.flatnonzero(column != EMPTY)
            inputs[present] += self.weights["words"][column[present]]
        events = gaps.events_at(rows)
        rows[rows != EMPTY] = slots
        return network.read(self.weights, inputs, rows), events
