"""The network in Thinc, and one step of its training by a sampled softmax."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from thinc.api import Adam, Linear, Model, Relu, chain, residual

from narrative_spacy.corpus.ragged import offsets_of
from narrative_spacy.model.statistics import Arrays
from narrative_spacy.model.vocabulary import Vocabulary
from narrative_spacy.rankers.learned import network
from narrative_spacy.rankers.learned.embeddings import OPS, Embeddings, SparseAdagrad
from narrative_spacy.rankers.learned.inputs import Gaps, pointer_targets
from narrative_spacy.rankers.learned.network import (
    DISTANCES,
    EMPTY,
    HEADS,
    HIDDEN,
    MINUS_INFINITY,
    POINTERS,
    WIDTH,
)

NEGATIVES = 400  # about this many sampled events join a batch's answers in the softmax
SAMPLING_POWER = 0.75  # they are drawn in proportion to this power of their frequency
# Dropout and the embeddings' learning rate are interpolated by the number of training events.
SIZES, DROPOUTS, ROW_RATES = (150_000, 400_000, 1_500_000), (0.4, 0.2, 0.1), (0.012, 0.02, 0.03)
RATE, BIAS_RATE = 0.003, 0.03
DISTANCE_RATE_SCALE = 4  # the distance logits are larger than other weights, so they learn faster
WORD_INIT_SCALE = 0.3  # the words' initial embeddings, as a share of the events'
WARM_UP = 25  # steps
EVENT_DROPOUT = 0.05
WORDS_DROPOUT = 0.1  # the share of gaps that get no words, as in a query of (verb, dep) pairs
FUTURE_DROPOUT = 0.15  # the share of gaps that get no later events, as for what happens next


Parameters = dict[str, tuple[Any, str]]


def _attention(model: Any, batch: tuple, is_train: bool) -> tuple[tuple, Callable]:
    """From inputs and slots to the pooled context and the pointers' logits."""
    weights = {name: model.get_param(name).T for name in model.param_names}
    context, attention, pointers = network.attend(weights, *batch)

    def backprop(d_outputs: tuple) -> np.ndarray:
        d_pooled, d_pointers = d_outputs[0].reshape(len(context), HEADS, -1), d_outputs[1]
        d_heads = model.ops.backprop_softmax(attention, d_pooled @ context.transpose(0, 2, 1))
        d_logits = np.hstack([d_heads, d_pointers])
        model.inc_grad("distance", d_logits.sum(axis=0).T.copy())
        model.inc_grad("salience", np.tensordot(d_logits, context, axes=([0, 2], [0, 1])))
        gap, slot = np.nonzero(batch[1] != EMPTY)
        d_context = (attention.transpose(0, 2, 1) @ d_pooled)[gap, slot]
        return d_context + d_logits[gap, :, slot] @ weights["salience"].T

    return ((attention @ context).reshape(len(context), -1), pointers), backprop


def build_model(weights: Arrays) -> tuple[list[Model], Parameters]:
    """Thinc layers for the attention, body and gate, and each weight's (layer, parameter name)."""
    attention: Model = Model("attention", _attention, params={"salience": None, "distance": None})
    layers: dict[str, Model] = {
        "mix": Linear(WIDTH, HEADS * WIDTH),
        "up": Relu(HIDDEN, WIDTH),
        "down": Linear(WIDTH, HIDDEN),
        "gate": Linear(POINTERS, WIDTH),
    }
    parameters: Parameters = {name: (attention, name) for name in attention.param_names}
    for name, layer in layers.items():
        layer.initialize().ops = OPS
        parameters |= {name: (layer, "W"), f"{name}_bias": (layer, "b")}
    for name, array in weights.items():
        parameters[name][0].set_param(parameters[name][1], array.T.copy())
    body: Model = chain(layers["mix"], residual(chain(layers["up"], layers["down"])))
    return [attention, body, layers["gate"]], {name: parameters[name] for name in weights}


def forward(
    layers: list[Model], inputs: np.ndarray, slots: np.ndarray, dropout: np.ndarray
) -> tuple[np.ndarray, np.ndarray, Callable]:
    """The state and the votes, and a function from their gradients to the filled slots'."""
    (pooled, pointers), back_attention = layers[0].begin_update((inputs, slots))
    state, back_body = layers[1].begin_update(pooled * dropout)
    gate, back_gate = layers[2].begin_update(state)

    def backprop(d_state: np.ndarray, d_votes: np.ndarray) -> np.ndarray:
        d_pooled = back_body(d_state + back_gate(d_votes.sum(axis=2))) * dropout
        return back_attention((d_pooled, d_votes))

    return state, pointers + gate[:, :, None], backprop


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
        self._layers, self._parameters = build_model(network.initial_weights(random))
        self.events = Embeddings(event_features, rate, random)
        self.words = Embeddings(word_features, rate, random)
        self.answers = Embeddings(event_features, rate, random)
        # At the start, the likeliest answers are then the events most similar to the context.
        self.answers.projection[:] = self.events.projection
        self.words.projection *= WORD_INIT_SCALE
        self.bias = SparseAdagrad(np.log(probabilities)[:, None], BIAS_RATE)
        self._adam = Adam(0.0, beta2=0.99, eps=0.01, L2=0, grad_clip=0, use_averages=False)
        flattened = probabilities**SAMPLING_POWER
        self._sampling = np.minimum(1, NEGATIVES * flattened / flattened.sum())

    @property
    def weights(self) -> Arrays:
        """Views of the network's own weights."""
        return {name: layer.get_param(key).T for name, (layer, key) in self._parameters.items()}

    def snapshot(self) -> Arrays:
        """A copy of the weights, as `Predictor` takes them."""
        tables = {"events": self.events[:], "words": self.words[:], "answers": self.answers[:]}
        weights = {**self.weights, "bias": self.bias.values[:, 0]}
        found = tables | {name: array.copy() for name, array in weights.items()}
        # Centre the logits on the average event, for the evidence. The softmax does not change.
        average = self.probabilities.astype(np.float32) @ found["answers"]
        found["answers"] -= average
        found["gate"] -= average[:, None]
        return found

    def step(self, gaps: Gaps, answers: np.ndarray) -> None:
        """One gradient step on -ln P(answer) for a batch of gaps."""
        places = gaps.rows(DISTANCES)
        slots, bags = self._drop_inputs(gaps, places)
        inputs = np.asarray(sum(bag @ table[rows] for table, rows, bag in bags))
        kept = self.random.random((len(answers), HEADS * WIDTH), np.float32) >= self._dropout
        dropout = kept * np.float32(1 / (1 - self._dropout))
        state, votes, backprop = forward(self._layers, inputs, slots, dropout)
        self._adam.learn_rate = min(RATE, self._adam.learn_rate + RATE / WARM_UP)
        d_inputs = backprop(*self._score(state, votes, gaps.events_at(places), answers))
        for name, (layer, key) in self._parameters.items():
            scale = DISTANCE_RATE_SCALE if name == "distance" else 1
            self._adam((0, name), layer.get_param(key), layer.get_grad(key), lr_scale=scale)
        for table, rows, bag in bags:
            table.update(rows, bag[:-1].T @ d_inputs, self._adam)

    def _drop_inputs(self, gaps: Gaps, places: np.ndarray) -> tuple[np.ndarray, list[tuple]]:
        """The slots that are left after dropout, and (table, rows, bag) for events and words.

        `bag @ table[rows]` gives that table's part of the network's inputs.
        """
        shown = (places != EMPTY) & (self.random.random(places.shape) >= EVENT_DROPOUT)
        shown &= (DISTANCES < 0) | (self.random.random((len(places), 1)) >= FUTURE_DROPOUT)
        no_words = self.random.random((len(places), 1)) < WORDS_DROPOUT
        read = places[shown]
        return np.where(shown, np.cumsum(shown).reshape(shown.shape) - 1, EMPTY), [
            (self.events, *_bag(gaps.events[read, None])),
            (self.words, *_bag(np.where(no_words[np.nonzero(shown)[0]], EMPTY, gaps.words[read]))),
        ]

    def _score(
        self, state: np.ndarray, votes: np.ndarray, events: np.ndarray, answers: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The gradients of a sampled softmax for `state` and `votes`. Updates the output layer."""
        candidates, log_chances = self._sample_candidates(answers)
        columns = np.full(len(self.targets), EMPTY)
        columns[candidates] = np.arange(len(candidates))
        embedded = self.answers[candidates]
        logits = state @ embedded.T
        logits += self.bias.values[candidates, 0] - log_chances
        if self.novel:
            seen = columns[events]
            logits[np.nonzero(seen != EMPTY)[0], seen[seen != EMPTY]] = MINUS_INFINITY
        right = columns[answers]
        logits[np.arange(len(answers)), right] += log_chances[right]  # an answer is not sampled
        targets = self.targets[events].transpose(0, 2, 1)
        votes = np.where(targets == EMPTY, MINUS_INFINITY, votes)
        d_logits, d_votes = loss_gradients(logits, right, votes, targets == answers[:, None, None])
        self.answers.update(candidates, d_logits.T @ state, self._adam)
        self.bias.update(candidates, d_logits.sum(axis=0)[:, None])
        return d_logits @ embedded, d_votes

    def _sample_candidates(self, answers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The batch's answers plus sampled events, and the log probability of including each."""
        drawn = self.random.random(len(self._sampling)) < self._sampling
        drawn[answers] = True
        candidates = np.flatnonzero(drawn)
        missed = (1 - self._sampling[candidates]) * (1 - self.probabilities[candidates]) ** len(
            answers
        )
        return candidates, np.log1p(-missed).astype(np.float32)


def loss_gradients(
    logits: np.ndarray, right: np.ndarray, votes: np.ndarray, hits: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The gradients of -ln P(answer) for (B, candidates) `logits` and for `votes`.

    `right` is each answer's column, and `hits` marks the votes for it. `logits` is overwritten.
    """
    rows = np.arange(len(logits))
    own = logits[rows, right][:, None]
    right_votes, _ = network.exponentiate(own, np.where(hits, votes, MINUS_INFINITY))
    right_odds = own + right_votes.sum(axis=(1, 2))[:, None]
    votes, _ = network.exponentiate(logits, votes)
    total = (logits.sum(axis=1) + votes.sum(axis=(1, 2)))[:, None]
    logits *= 1 / total
    logits[rows, right] -= (own / right_odds)[:, 0]
    return logits, votes / total[:, None] - right_votes / right_odds[:, None]


def _bag(tokens: np.ndarray) -> tuple[np.ndarray, csr_array]:
    """The distinct rows among (events, fields) `tokens`, and a matrix that sums each event's.

    The matrix has a last, empty row for the EMPTY slots.
    """
    present = tokens != EMPTY
    rows, columns = np.unique(tokens[present], return_inverse=True)
    bounds = offsets_of(np.append(present.sum(axis=1), 0))
    ones = np.ones(len(columns), np.float32)
    return rows, csr_array((ones, columns, bounds), (len(tokens) + 1, len(rows)))
