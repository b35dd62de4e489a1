"""One step of training: the sampled softmax and its gradients."""

import numpy as np
from scipy.sparse import csr_array

from narrative_spacy.model.statistics import Arrays
from narrative_spacy.rankers.learned import network
from narrative_spacy.rankers.learned.embeddings import BIAS_RATE, Adam, Embeddings, Rows
from narrative_spacy.rankers.learned.network import EMPTY, NEVER
from narrative_spacy.rankers.learned.predictor import Contexts

SAMPLED = 400  # about this many rivals join a batch's own answers
DROPOUT = 0.4


class Learner:
    """The network and its tables, with their optimisers."""

    def __init__(
        self,
        event_features: np.ndarray,
        word_features: np.ndarray,
        probabilities: np.ndarray,
        targets: np.ndarray,
        random: np.random.Generator,
    ) -> None:
        self.probabilities, self.targets, self.random = probabilities, targets, random
        self.weights = network.initial_weights(random)
        self.events = Embeddings(event_features, random)
        self.words = Embeddings(word_features, random)
        self.answers = Embeddings(event_features, random)
        self.answers.projection[:] = self.events.projection  # like events start out likely
        self.words.projection *= 0.3
        self.bias = Rows(np.log(probabilities)[:, None], BIAS_RATE)
        self._adam = Adam(self.weights)
        flattened = probabilities**0.75
        self._sampling = np.minimum(1, SAMPLED * flattened / flattened.sum())

    def snapshot(self) -> Arrays:
        """A copy of the weights, as `Predictor` takes them."""
        tables = {"events": self.events[:], "words": self.words[:], "answers": self.answers[:]}
        weights = {**self.weights, "bias": self.bias.values[:, 0]}
        return tables | {name: array.copy() for name, array in weights.items()}

    def step(self, contexts: Contexts, answers: np.ndarray, *, novel: bool) -> None:
        """Raise the probability of each context's answer."""
        size = len(contexts.events) + 1
        bags = [
            (self.events, *_bag(contexts.events[:, None], size)),
            (self.words, *_bag(contexts.words, size)),
        ]
        inputs = sum(bag @ table[rows] for table, rows, bag in bags)
        kept = self.random.random((len(answers), network.HEADS * network.WIDTH), np.float32)
        dropout = (kept >= DROPOUT) * np.float32(1 / (1 - DROPOUT))
        reading = network.read(self.weights, np.asarray(inputs), contexts.slots, dropout)

        rivals, log_chances = self._draw_rivals(answers)
        columns = np.full(len(self.targets), EMPTY)
        columns[rivals] = np.arange(len(rivals))
        embedded, events = self.answers[rivals], contexts.slot_events()
        logits = reading.state @ embedded.T
        logits += self.bias.values[rivals, 0] - log_chances
        if novel:
            seen = columns[events]
            logits[np.nonzero(seen != EMPTY)[0], seen[seen != EMPTY]] = NEVER
        right = columns[answers]
        logits[np.arange(len(answers)), right] += log_chances[right]  # it is not there by chance
        targets = self.targets[events].transpose(0, 2, 1)
        votes = np.where(targets == EMPTY, NEVER, reading.votes)
        d_logits, d_votes = loss_gradients(logits, right, votes, targets == answers[:, None, None])

        found, d_context = network.gradients(
            self.weights, reading, dropout, d_logits @ embedded, d_votes
        )
        self._adam.update(found)
        self.answers.update(rivals, d_logits.T @ reading.state)
        self.bias.update(rivals, d_logits.sum(axis=0)[:, None])
        d_inputs = d_context[contexts.slots != EMPTY]
        for table, rows, bag in bags:
            table.update(rows, bag[:-1].T @ d_inputs)

    def _draw_rivals(self, answers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The batch's answers and some other events, with the log of each one's chance to be there."""
        drawn = self.random.random(len(self._sampling)) < self._sampling
        drawn[answers] = True
        rivals = np.flatnonzero(drawn)
        missed = (1 - self._sampling[rivals]) * (1 - self.probabilities[rivals]) ** len(answers)
        return rivals, np.log1p(-missed).astype(np.float32)


def loss_gradients(
    logits: np.ndarray, right: np.ndarray, votes: np.ndarray, hits: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The gradients of -ln P(answer) for (B, rivals) `logits`, which it overwrites, and `votes`.

    `right` is each answer's column, and `hits` marks the votes for it.
    """
    rows = np.arange(len(logits))
    own = logits[rows, right][:, None]
    good = network.exponentiate(own, np.where(hits, votes, NEVER))
    won = own + good.sum(axis=(1, 2))[:, None]
    votes = network.exponentiate(logits, votes)
    total = (logits.sum(axis=1) + votes.sum(axis=(1, 2)))[:, None]
    logits *= 1 / total
    logits[rows, right] -= (own / won)[:, 0]
    return logits, votes / total[:, None] - good / won[:, None]


def _bag(tokens: np.ndarray, size: int) -> tuple[np.ndarray, csr_array]:
    """The distinct rows among (events, fields) `tokens`, and a matrix that sums each event's."""
    present = tokens != EMPTY
    rows, columns = np.unique(tokens[present], return_inverse=True)
    ends = np.cumsum(present.sum(axis=1))
    bounds = np.r_[0, ends, np.full(size - len(ends), len(columns))]
    return rows, csr_array((np.ones(len(columns), np.float32), columns, bounds), (size, len(rows)))
