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
from narrative_spacy.rankers.learned.embeddings import OPS, Embeddings, Rows
from narrative_spacy.rankers.learned.inputs import Gaps, pointer_targets
from narrative_spacy.rankers.learned.network import (
    DISTANCES,
    EMPTY,
    HEADS,
    HIDDEN,
    NEVER,
    POINTERS,
    WIDTH,
)

SAMPLED = 400  # about this many rivals join a batch's own answers
# By the number of training events: a small corpus needs more restraint.
SIZES, DROPOUTS, ROW_RATES = (150_000, 400_000, 1_500_000), (0.4, 0.2, 0.1), (0.012, 0.02, 0.03)
RATE, BIAS_RATE = 0.003, 0.03
DISTANCE_PACE = 4  # the logits of the distances have far to go
WARM_UP = 25  # steps
EVENT_DROPOUT = 0.05
BARE = 0.1  # the share of gaps that see no words, as when asked about (verb, dep) pairs
OPEN_ENDED = 0.15  # the share of gaps that see no later event, as in "what happens next?"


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
    """The attention, body and gate of `network.read`, and where each of its weights lies."""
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
        self.answers.projection[:] = self.events.projection  # like events start out likely
        self.words.projection *= 0.3
        self.bias = Rows(np.log(probabilities)[:, None], BIAS_RATE)
        self._adam = Adam(0.0, beta2=0.99, eps=0.01, L2=0, grad_clip=0, use_averages=False)
        flattened = probabilities**0.75
        self._sampling = np.minimum(1, SAMPLED * flattened / flattened.sum())

    @property
    def weights(self) -> Arrays:
        """Views of the network's own weights."""
        return {name: layer.get_param(key).T for name, (layer, key) in self._parameters.items()}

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
        slots, bags = self._hide(gaps, places)
        inputs = np.asarray(sum(bag @ table[rows] for table, rows, bag in bags))
        kept = self.random.random((len(answers), HEADS * WIDTH), np.float32) >= self._dropout
        dropout = kept * np.float32(1 / (1 - self._dropout))
        state, votes, backprop = forward(self._layers, inputs, slots, dropout)
        self._adam.learn_rate = min(RATE, self._adam.learn_rate + RATE / WARM_UP)
        d_inputs = backprop(*self._score(state, votes, gaps.events_at(places), answers))
        for name, (layer, key) in self._parameters.items():
            pace = DISTANCE_PACE if name == "distance" else 1
            self._adam((0, name), layer.get_param(key), layer.get_grad(key), lr_scale=pace)
        for table, rows, bag in bags:
            table.update(rows, bag[:-1].T @ d_inputs, self._adam)

    def _hide(self, gaps: Gaps, places: np.ndarray) -> tuple[np.ndarray, list[tuple]]:
        """The slots that stay in view, and for each table the rows and the bag that fill them."""
        shown = (places != EMPTY) & (self.random.random(places.shape) >= EVENT_DROPOUT)
        shown &= (DISTANCES < 0) | (self.random.random((len(places), 1)) >= OPEN_ENDED)
        bare = self.random.random((len(places), 1)) < BARE
        read = places[shown]
        return np.where(shown, np.cumsum(shown).reshape(shown.shape) - 1, EMPTY), [
            (self.events, *_bag(gaps.events[read, None])),
            (self.words, *_bag(np.where(bare[np.nonzero(shown)[0]], EMPTY, gaps.words[read]))),
        ]

    def _score(
        self, state: np.ndarray, votes: np.ndarray, events: np.ndarray, answers: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The sampled softmax. It updates the answers' tables, and gives its inputs' gradients."""
        rivals, log_chances = self._draw_rivals(answers)
        columns = np.full(len(self.targets), EMPTY)
        columns[rivals] = np.arange(len(rivals))
        embedded = self.answers[rivals]
        logits = state @ embedded.T
        logits += self.bias.values[rivals, 0] - log_chances
        if self.novel:
            seen = columns[events]
            logits[np.nonzero(seen != EMPTY)[0], seen[seen != EMPTY]] = NEVER
        right = columns[answers]
        logits[np.arange(len(answers)), right] += log_chances[right]  # it is not there by chance
        targets = self.targets[events].transpose(0, 2, 1)
        votes = np.where(targets == EMPTY, NEVER, votes)
        d_logits, d_votes = loss_gradients(logits, right, votes, targets == answers[:, None, None])
        self.answers.update(rivals, d_logits.T @ state, self._adam)
        self.bias.update(rivals, d_logits.sum(axis=0)[:, None])
        return d_logits @ embedded, d_votes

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
