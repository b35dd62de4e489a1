from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy.rankers.learned import network
from narrative_spacy.rankers.learned.learner import build_model, forward, loss_gradients
from narrative_spacy.rankers.learned.network import DISTANCES, EMPTY, HEADS, WIDTH

seeds = st.integers(0, 1000)


def example(seed, gaps=3):
    """Weights, inputs and slots in double precision."""
    random = np.random.default_rng(seed)
    weights = network.initial_weights(random)
    weights = {name: w + random.normal(0, 0.05, w.shape) for name, w in weights.items()}
    filled = random.random((gaps, len(DISTANCES))) < 0.3
    slots = np.where(filled, np.cumsum(filled).reshape(filled.shape) - 1, EMPTY)
    inputs = np.vstack([random.normal(0, 1, (filled.sum(), WIDTH)), np.zeros(WIDTH)])
    return random, weights, inputs, slots


@given(seeds)
def test_state_equals_a_naive_reading(seed):
    _, weights, inputs, slots = example(seed, gaps=1)
    pooled = []
    for head in range(HEADS):
        shares = {
            row: np.exp(
                inputs[row] @ weights["salience"][:, head] + weights["distance"][head, slot]
            )
            for slot, row in enumerate(slots[0])
            if row != EMPTY
        }
        total = 1 + sum(shares.values())
        pooled.append(sum((inputs[row] * shares[row] / total for row in shares), np.zeros(WIDTH)))
    mixed = np.concatenate(pooled) @ weights["mix"] + weights["mix_bias"]
    state = mixed + np.maximum(mixed @ weights["up"] + weights["up_bias"], 0) @ weights["down"]
    assert network.read(weights, inputs, slots).state[0] == pytest.approx(state)


@pytest.mark.parametrize("seed", range(3))
def test_training_gradients_equal_finite_differences_of_the_prediction(seed):
    random, weights, inputs, slots = example(seed)
    answers, right = random.normal(0, 0.3, (5, WIDTH)), np.array([0, 3, 3])
    hits = random.random((3, 2, len(DISTANCES))) < 0.3

    def loss():
        found = network.read(weights, inputs, slots)
        odds, votes = np.exp(found.state @ answers.T), np.exp(found.votes)
        won = odds[range(3), right] + (votes * hits).sum(axis=(1, 2))
        return np.log((odds.sum(axis=1) + votes.sum(axis=(1, 2))) / won).sum()

    single = np.float32
    layers, parameters = build_model({name: single(array) for name, array in weights.items()})
    state, votes, backprop = forward(layers, single(inputs), slots, single(1))
    d_logits, d_votes = loss_gradients(state @ answers.T, right, votes, hits)
    d_context = backprop(single(d_logits @ answers), single(d_votes))
    pairs = [(weights[name], layer.get_grad(key).T) for name, (layer, key) in parameters.items()]
    for array, gradient in [*pairs, (inputs[:-1], d_context)]:
        step, before = random.normal(0, 1e-8, array.shape), loss()
        array += step
        assert loss() - before == pytest.approx((gradient * step).sum(), rel=1e-3, abs=1e-13)


@given(seeds)
def test_contributions_add_up_to_the_logit(seed):
    random, weights, inputs, slots = example(seed)
    weights["mix_bias"][:] = weights["up_bias"][:] = 0
    activations, answers = network.read(weights, inputs, slots), random.normal(0, 1, (3, 4, WIDTH))
    parts = network.contributions(weights, activations, answers)
    for gap, place in product(range(3), range(4)):
        assert parts[gap, place].sum() == pytest.approx(
            answers[gap, place] @ activations.state[gap]
        )
        assert not parts[gap, place, slots[gap] == EMPTY].any()


def test_huge_logits_give_finite_gradients():
    logits = np.array([[500, -500, 0], [-500, -600, -700]], np.float32)
    votes = np.array([[[-np.inf]], [[400]]], np.float32)
    d_logits, d_votes = loss_gradients(logits, np.array([1, 2]), votes, np.zeros((2, 1, 1), bool))
    assert d_logits.tolist() == [[1, -1, 0], [0, 0, -1]]
    assert d_votes.ravel().tolist() == [0, 1]
