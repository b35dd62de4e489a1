"""One step of training: the sampled softmax and its gradients."""

import numpy as np
from scipy.sparse import csr_array

from narrative_spacy.model.ragged import offsets_of
from narrative_spacy.model.statistics import Arrays
from narrative_spacy.model.vocabulary import Vocabulary
from narrative_spacy.rankers.learned import network
from narrative_spacy.rankers.learned.embeddings import BIAS_RATE, Adam, Embeddings, Rows
from narrative_spacy.rankers.learned.gaps import Gaps
from narrative_spacy.rankers.learned.lexicon import pointer_targets
from narrative_spacy.rankers.learned.network import DISTANCES, EMPTY, NEVER

SAMPLED = 400  # about this many rivals join a batch's own answers
# By the number of training events: a small corpus needs more restraint.
SIZES, DROPOUTS, ROW_RATES = (150_000, 400_000, 1_500_000), (0.4, 0.2, 0.1), (0.012, 0.02, 0.03)
EVENT_DROPOUT = 0.05
BARE = 0.1  # the share of gaps that see no words, as when asked about (verb, dep) pairs
OPEN_ENDED = 0.15  # the share of gaps that see no later event, as in "what happens next?"


class Learner:
    """The network and its tables, with their optimisers."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        event_features: np.ndarray,
        word_features: np.ndarray,
        *,
        novel: bool,
        seed: int,
    ) -> None:
        self.vocabulary, self.novel = vocabulary, novel
        self.probabilities = probabilities = vocabulary.probabilities
        self.targets = pointer_targets(vocabulary, repeats=not novel)
        self.random = random = np.random.default_rng(seed)
        size = vocabulary.counts.sum()
        self._dropout, rate = (float(np.interp(size, SIZES, by)) for by in (DROPOUTS, ROW_RATES))
        self.weights = network.initial_weights(random)
        self.events = Embeddings(event_features, rate, random)
        self.words = Embeddings(word_features, rate, random)
        self.answers = Embeddings(event_features, rate, random)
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
        found = tables | {name: array.copy() for name, array in weights.items()}
        # Shifting all logits alike changes nothing, and measures them from the average event.
        average = self.probabilities.astype(np.float32) @ found["answers"]
        found["answers"] -= average
        found["gate"] -= average[:, None]
        return found

    def step(self, gaps: Gaps, answers: np.ndarray) -> None:
        """Raise the probability of each gap's answer, with some of its context hidden."""
        places = gaps.rows(DISTANCES)
        shown = (places != EMPTY) & (self.random.random(places.shape) >= EVENT_DROPOUT)
        shown &= (DISTANCES < 0) | (self.random.random((len(answers), 1)) >= OPEN_ENDED)
        bare = self.random.random((len(answers), 1)) < BARE
        read = places[shown]
        slots = np.where(shown, np.cumsum(shown).reshape(shown.shape) - 1, EMPTY)
        bags = [
            (self.events, *_bag(gaps.events[read, None])),
            (self.words, *_bag(np.where(bare[np.nonzero(shown)[0]], EMPTY, gaps.words[read]))),
        ]
        inputs = sum(bag @ table[rows] for table, rows, bag in bags)
        kept = self.random.random((len(answers), network.HEADS * network.WIDTH), np.float32)
        dropout = (kept >= self._dropout) * np.float32(1 / (1 - self._dropout))
        reading = network.read(self.weights, np.asarray(inputs), slots, dropout)

        rivals, log_chances = self._draw_rivals(answers)
        columns = np.full(len(self.targets), EMPTY)
        columns[rivals] = np.arange(len(rivals))
        embedded, events = self.answers[rivals], gaps.events_at(places)
        logits = reading.state @ embedded.T
        logits += self.bias.values[rivals, 0] - log_chances
        if self.novel:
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
        d_inputs = d_context[shown]
        for table, rows, bag in bags:
            table.update(rows, bag[:-1].T @ d_inputs)

    def _draw_rivals(self, answers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The batch's answers and some other events, with each one's log chance to be there."""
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
    good, _ = network.exponentiate(own, np.where(hits, votes, NEVER))
    won = own + good.sum(axis=(1, 2))[:, None]
    votes, _ = network.exponentiate(logits, votes)
    total = (logits.sum(axis=1) + votes.sum(axis=(1, 2)))[:, None]
    logits *= 1 / total
    logits[rows, right] -= (own / won)[:, 0]
    return logits, votes / total[:, None] - good / won[:, None]


def _bag(tokens: np.ndarray) -> tuple[np.ndarray, csr_array]:
    """The distinct rows among (events, fields) `tokens`, and a matrix that sums each event's.

    The matrix has a last, empty row for the EMPTY slots.
    """
    present = tokens != EMPTY
    rows, columns = np.unique(tokens[present], return_inverse=True)
    bounds = offsets_of(np.append(present.sum(axis=1), 0))
    ones = np.ones(len(columns), np.float32)
    return rows, csr_array((ones, columns, bounds), (len(tokens) + 1, len(rows)))
