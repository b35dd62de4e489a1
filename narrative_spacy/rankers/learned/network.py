"""The network that reads the events around a gap.

Attention heads pool the context into one state, whose product with an event's answer embedding
is that event's logit. Two pointers add to the same softmax: one votes for each context event
again, and one for its verb in the other role. B is the batch, S the slots and D the width.
"""

from typing import NamedTuple

import numpy as np

from narrative_spacy.model.statistics import Arrays

REACH = 12  # the events read on each side of a gap
DISTANCES = np.r_[-REACH:0, 1 : REACH + 1]
WIDTH = 96
HIDDEN = 320
HEADS = 6
POINTERS = 2
EMPTY = -1
MINUS_INFINITY = np.float32(-np.inf)
TINY = np.finfo(np.float32).tiny


class Activations(NamedTuple):
    """The intermediate values of the network on one batch."""

    slots: np.ndarray  # (B, S) rows of the inputs, or EMPTY
    context: np.ndarray  # (B, S, D)
    attention: np.ndarray  # (B, HEADS, S)
    hidden: np.ndarray  # (B, HIDDEN)
    state: np.ndarray  # (B, D)
    votes: np.ndarray  # (B, POINTERS, S) the pointers' logits


def initial_weights(random: np.random.Generator) -> Arrays:
    """Weights with two heads close before the gap, two close after it, and two on all events."""
    far = np.abs(DISTANCES)
    near = [np.where(at * DISTANCES > 0, -abs(DISTANCES - at), -4) for at in (-1, 1, -2, 2)]
    wide = [-0.3 * np.log(far), -0.6 * np.log(far)]
    weights = {
        "distance": np.vstack([*near, *wide, np.full((POINTERS, len(DISTANCES)), -4)]),
        "salience": random.normal(0, 0.01, (WIDTH, HEADS + POINTERS)),
        "mix": np.tile(np.eye(WIDTH) / 3, (HEADS, 1)),
        "mix_bias": np.zeros(WIDTH),
        "up": random.normal(0, WIDTH**-0.5, (WIDTH, HIDDEN)),
        "up_bias": np.zeros(HIDDEN),
        "down": random.normal(0, 0.02, (HIDDEN, WIDTH)),
        "gate": np.zeros((WIDTH, POINTERS)),
    }
    return {name: array.astype(np.float32) for name, array in weights.items()}


def attend(weights: Arrays, inputs: np.ndarray, slots: np.ndarray) -> tuple[np.ndarray, ...]:
    """The context, the heads' attention and the pointers' logits, for slots at the S distances.

    `inputs` holds the (events, D) embeddings, and a last row of zeros for the EMPTY slots.
    """
    logits = (inputs @ weights["salience"])[slots].transpose(0, 2, 1)
    logits = logits + weights["distance"]
    logits += np.where(slots == EMPTY, MINUS_INFINITY, 0)[:, None]
    # The softmax has an extra logit of 0, so that a short context gets less attention in all.
    peak = logits[:, :HEADS].max(axis=2, keepdims=True, initial=0)
    attention = np.exp(logits[:, :HEADS] - peak)
    attention /= np.exp(-peak) + attention.sum(axis=2, keepdims=True)
    return inputs[slots], attention, logits[:, HEADS:]


def read(weights: Arrays, inputs: np.ndarray, slots: np.ndarray) -> Activations:
    """The forward pass for prediction. `learner.build_model` is the same network for training."""
    context, attention, pointers = attend(weights, inputs, slots)
    mixed = (attention @ context).reshape(len(slots), -1) @ weights["mix"] + weights["mix_bias"]
    hidden = np.maximum(mixed @ weights["up"] + weights["up_bias"], 0)
    state = mixed + hidden @ weights["down"]
    votes = pointers + (state @ weights["gate"])[:, :, None]
    return Activations(slots, context, attention, hidden, state, votes)


def exponentiate(logits: np.ndarray, votes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Replace (B, events) `logits` with exp(logit - peak), where the peak is the row's maximum.

    Returns exp(vote - peak) for the `votes`, which count towards that maximum, and the (B,) peaks.
    """
    peak = np.maximum(logits.max(axis=1), votes.max(axis=(1, 2)))[:, None]
    logits -= peak
    np.exp(logits, out=logits)
    return np.exp(votes - peak[:, None]), peak[:, 0]


def contributions(weights: Arrays, activations: Activations, answers: np.ndarray) -> np.ndarray:
    """(B, top, S) each slot's part of the logits of (B, top, D) answer embeddings.

    With the attention and the set of active hidden units fixed, a logit is a sum over the slots.
    """
    gap, slot = np.nonzero(activations.slots != EMPTY)
    pooled = activations.attention[gap, :, slot, None] * activations.context[gap, slot, None]
    mixed = pooled.reshape(len(gap), len(weights["mix"])) @ weights["mix"]
    states = np.zeros_like(activations.context)
    states[gap, slot] = (
        mixed + ((mixed @ weights["up"]) * (activations.hidden[gap] > 0)) @ weights["down"]
    )
    return answers @ states.transpose(0, 2, 1)
