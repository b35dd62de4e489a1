import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy.coref.network import FEW, MANY, VALUES, Network, Options, word_vectors
from narrative_spacy.coref.training.fit import (
    Example,
    Hyperparameters,
    choice_gradient,
    fit,
)


def random_choice(seed, size):
    random = np.random.default_rng(seed)
    shapes = [(3 * VALUES, 5), (2 * word_vectors().shape[1], 5), (5, 4), (4,), (4,)]
    network = Network(*(random.normal(size=shape) / 3 for shape in shapes))
    features = random.integers(VALUES, size=3 * size, dtype=np.uint8).tobytes()
    return network, Options(size, features, random.integers(999, size=2 * size).tolist())


@given(st.integers(0, 999), st.integers(1, 6))
def test_scores_equal_their_naive_twin(seed, size):
    network, options = random_choice(seed, size)
    for option, score in enumerate(network.scores(options)):
        values = options.features[3 * option : 3 * option + 3]
        first = sum(network.embeddings[VALUES * n + value] for n, value in enumerate(values))
        rows = options.words[2 * option : 2 * option + 2]
        first = first + np.concatenate([word_vectors()[row] for row in rows]) @ network.projection
        second = first.clip(0) @ network.hidden + network.bias
        assert score == pytest.approx(second.clip(0) @ network.output)


def test_the_gradient_equals_finite_differences():
    scores, step = np.random.default_rng(0).normal(size=(2, 5, 1)) * [[[1]], [[1e-7]]]
    right = np.array([False, True, True, True, False])

    def loss(odds):
        return np.log(odds[:3].sum() / odds[1:3].sum() * odds[3:].sum() / odds[3]).item() / 2

    change = (choice_gradient(scores, right, np.array([0, 3])) * step).sum()
    assert loss(np.exp(scores + step)) - loss(np.exp(scores)) == pytest.approx(change, 1e-3, 0)


def test_it_learns_a_choice_and_a_margin_overrides_it():
    options = [Options(3, bytes(order), []) for order in ([0, 1, 2], [0, 2, 1])]
    examples = [Example(one, [value == 2 for value in one.features]) for one in options]
    network = fit(examples * 50, Hyperparameters(batch=8))
    assert [network.choose(one) for one in options] == [2, 1]
    assert network.choose(options[0]._replace(margin=99)) == 0


@given(st.integers(-9, 10**7))
def test_scales_rise_and_stay_in_range(count):
    assert 0 <= MANY[count] <= MANY[count + 1] < VALUES
    assert FEW[count] == min(MANY[count], 8)
