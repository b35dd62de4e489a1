"""Probabilities and evidence from trained weights, with NumPy alone."""

from typing import NamedTuple

import numpy as np

from narrative_spacy.corpus.ragged import ranges
from narrative_spacy.model.storage import Fitted
from narrative_spacy.model.vocabulary import Vocabulary
from narrative_spacy.rankers.base import Reasons
from narrative_spacy.rankers.learned import network
from narrative_spacy.rankers.learned.inputs import Gaps, pointer_targets
from narrative_spacy.rankers.learned.network import DISTANCES, EMPTY, MINUS_INFINITY, TINY
from narrative_spacy.rankers.learned.votes import ExactMatches, Votes

TABLES = ("events", "words", "answers")  # saved at half precision


class EncodedGaps(NamedTuple):
    """The network's activations and the exact matches for B gaps, before the output layer."""

    gaps: Gaps
    activations: network.Activations
    events: np.ndarray  # (B, S) the events in the network's slots, or EMPTY
    votes: list[tuple[Votes, np.ndarray]]  # of rules and of repetitions, with their logits


class Predictor:
    """The trained network, with its rules and repetitions if the weights include them."""

    def __init__(self, weights: Fitted, vocabulary: Vocabulary, *, novel: bool) -> None:
        self.weights = weights | {name: weights[name].astype(np.float32) for name in TABLES}
        self.vocabulary, self._novel = vocabulary, novel
        self.words = {word: row for row, word in enumerate(weights.get("lexicon", ()))}
        self._targets = pointer_targets(vocabulary, repeats=not novel)
        self._matches = ExactMatches(weights, vocabulary) if "rule_weights" in weights else None
        self._answers = np.vstack([self.weights["answers"].T, self.weights["bias"]])

    def encode(self, gaps: Gaps) -> EncodedGaps:
        rows = gaps.rows(DISTANCES)
        used = (rows != EMPTY).any(axis=0) | (DISTANCES == -1)
        rows = rows[:, used]
        events, filled = gaps.events_at(rows), rows != EMPTY
        distinct, rows[filled] = np.unique(rows[filled], return_inverse=True)
        inputs = np.zeros((len(distinct) + 1, self.weights["events"].shape[1]), np.float32)
        inputs[:-1] = self.weights["events"][gaps.events[distinct]]
        for column in gaps.words[distinct].T:
            present = np.flatnonzero(column != EMPTY)
            inputs[present] += self.weights["words"][column[present]]
        weights = self.weights | {"distance": self.weights["distance"][:, used]}
        votes = self._matches.votes(gaps) if self._matches else {}
        scored = [(matches, matches.features @ weights[kind]) for kind, matches in votes.items()]
        return EncodedGaps(gaps, network.read(weights, inputs, rows), events, scored)

    def odds(self, encoded: EncodedGaps) -> tuple[np.ndarray, np.ndarray]:
        """(B, vocabulary) exp(logit - peak), and the (B,) peaks."""
        gaps, activations, events, votes = encoded
        odds = (
            np.column_stack([activations.state, np.ones(len(events), np.float32)]) @ self._answers
        )
        targets = self._targets[events].transpose(0, 2, 1)
        pointing = targets != EMPTY
        pointed, peaks = network.exponentiate(
            odds, np.where(pointing, activations.votes, MINUS_INFINITY)
        )
        cells = targets + odds.shape[1] * np.arange(len(odds))[:, None, None]
        np.add.at(odds.ravel(), cells[pointing], pointed[pointing])
        for matches, logits in votes:
            extra = np.exp(logits - peaks[matches.gaps], dtype=np.float32)
            np.add.at(odds.ravel(), matches.gaps * odds.shape[1] + matches.events, extra)
        if self._novel:
            for firsts, lasts in ((gaps.starts, gaps.lefts), (gaps.rights, gaps.ends)):
                owners = np.repeat(np.arange(len(odds)), lasts - firsts)
                odds[owners, gaps.events[ranges(firsts, lasts - firsts)]] = 0
        return odds, peaks

    def log_odds(self, gaps: Gaps, answers: np.ndarray) -> np.ndarray:
        """(2, B) the log odds of each gap's answer, and of all events together."""
        odds, peaks = self.odds(self.encode(gaps))
        return np.log([odds[np.arange(len(odds)), answers] + TINY, totals(odds)]) + peaks

    def evidence(self, encoded: EncodedGaps, candidates: np.ndarray) -> Reasons:
        """What raised the log odds of (B, top) candidates: context events and exact matches."""
        _, activations, events, votes = encoded
        answers, top = self.weights["answers"][candidates], candidates.shape[1]
        network_logits = (answers @ activations.state[:, :, None])[:, :, 0] + self.weights["bias"][
            candidates
        ]
        parts = network.contributions(self.weights, activations, answers)
        for pointer, targets in enumerate(self._targets[events].transpose(2, 0, 1)):
            gap, place, slot = np.nonzero(targets[:, None] == candidates[:, :, None])
            lead = activations.votes[gap, pointer, slot] - network_logits[gap, place]
            parts[gap, place, slot] += np.logaddexp(0, lead)
        gap, place, slot = np.nonzero(np.broadcast_to(events[:, None] != EMPTY, parts.shape))
        alone = np.column_stack([events[gap, slot], np.full(len(gap), EMPTY)])
        found = [(gap * top + place, alone, parts[gap, place, slot])]
        for matches, logits in votes:
            vote, place = np.nonzero(candidates[matches.gaps] == matches.events[:, None])
            gap = matches.gaps[vote]
            raised = np.logaddexp(0, logits[vote] - network_logits[gap, place])
            found.append((gap * top + place, matches.reasons[vote], raised))
        return _merged(Reasons(*map(np.concatenate, zip(*found, strict=True))), len(self._targets))


def totals(odds: np.ndarray) -> np.ndarray:
    """The sum of each row, plus TINY. A matrix product is faster than `sum`."""
    return odds @ np.ones(odds.shape[1], odds.dtype) + TINY


def _merged(reasons: Reasons, size: int) -> Reasons:
    """The reasons summed by candidate and events, without those whose sum is not positive."""
    candidates, events, weights = reasons
    keys = (candidates * size + events[:, 0]) * size + events[:, 1] + 1
    _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
    sums = np.bincount(groups, weights)
    return Reasons(candidates[firsts[sums > 0]], events[firsts[sums > 0]], sums[sums > 0])
