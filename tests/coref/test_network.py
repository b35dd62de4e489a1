from typing import Annotated, NamedTuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy.coref.network import (
    ABSENT,
    FEW,
    MANY,
    VALUES,
    Features,
    Few,
    Network,
    Options,
    Packed,
    word_vectors,
)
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


def test_packed_parts_equal_their_arithmetic():
    packed = Packed(1, role=3, named=2, plural=2)
    assert packed.size == 13
    assert all(value == 1 + a + 3 * b + 6 * c for (a, b, c), value in packed.items())
    assert packed[2, True, False] == 6


@pytest.mark.parametrize("parts", [(3, 0), (-1, 1), (0, 2), (0,)])
def test_a_part_cannot_spill_into_the_next(parts):
    with pytest.raises(ValueError, match="'role': 3, 'named': 2"):
        Packed(role=3, named=2)[parts]


def test_a_value_cannot_read_the_next_features_embedding():
    network, options = random_choice(0, 1)
    with pytest.raises(ValueError, match="below 32, not 32"):
        network.scores(options._replace(features=bytes([VALUES, 0, 0])))


def test_a_feature_cannot_declare_more_values_than_it_has_rows():
    class Wide(NamedTuple):
        standing: Annotated[int, Packed(1, kind=16, named=2)]

    with pytest.raises(ValueError, match=r"pair\.standing has 33 values"):
        Features(pair=Wide)


def test_a_value_outside_its_declared_range_is_named():
    class Pair(NamedTuple):
        rank: Annotated[int, 5]
        mentions: Few

    features = Features(pair=Pair)
    assert features == ("pair.rank", "pair.mentions")
    features.check(Options(2, 2 * ABSENT + bytes(Pair(4, 8)), []))
    with pytest.raises(ValueError, match=r"pair\.rank must be below 5, not 5"):
        features.check(Options(2, 2 * ABSENT + bytes(Pair(5, 8)), []))
