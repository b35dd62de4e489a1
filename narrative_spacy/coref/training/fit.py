"""Fit a network to choices, by the summed likelihood of each one's right options."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from thinc.api import (
    Adam,
    Dropout,
    Linear,
    Model,
    NumpyOps,
    Relu,
    chain,
    fix_random_seed,
)

from narrative_spacy.coref.network import VALUES, Network, Options, softmax, word_vectors
from narrative_spacy.errors import NarrativeError

LEAST_STEPS, LEAST_EXAMPLES = 200, 10


class Example(NamedTuple):
    options: Options
    right: list[bool]


@dataclass(frozen=True, kw_only=True)
class Hyperparameters:
    width: int = 64
    second_width: int = 32
    epochs: int = 8
    batch: int = 128
    rate: float = 3e-3
    decay: float = 0.1
    feature_dropout: float = 0.1
    word_dropout: float = 0.3
    hidden_dropout: float = 0.1


class Batch(NamedTuple):
    features: csr_array
    """(options, features * VALUES)"""
    vectors: NDArray[np.float32]
    right: NDArray[np.bool_]
    starts: NDArray[np.intp]
    """The first option of each choice."""


def fit(examples: Sequence[Example], settings: Hyperparameters, seed: int = 0) -> Network:
    """A network trained with AdamW, under a learning rate that falls linearly to 0."""
    if len(examples) < LEAST_EXAMPLES:
        raise NarrativeError("too little annotation to train on: it needs several documents")
    random = np.random.default_rng(seed)
    first = make_batch(examples[:1], settings, random)
    tables = {
        name: random.standard_normal((inputs.shape[1], settings.width), np.float32) * scale
        for name, inputs, scale in (
            ("embeddings", first.features, 0.05),
            ("projection", first.vectors, 0.02),
        )
    }
    fix_random_seed(seed)
    embed: Any = Model("input", _input_layer, params=tables)  # type: ignore[arg-type]
    hidden = Relu(settings.second_width, settings.width).initialize()
    output = Linear(1, settings.second_width).initialize()
    hidden.ops = output.ops = NumpyOps(use_blis=False)
    model: Model = chain(embed, Dropout(settings.hidden_dropout), hidden, output)
    optimizer = Adam(settings.rate, L2=settings.decay, grad_clip=0, use_averages=False)
    batches = -(-len(examples) // settings.batch)
    steps = max(settings.epochs * batches, LEAST_STEPS)
    for step in range(steps):
        if step % batches == 0:
            order = np.array_split(random.permutation(len(examples)), batches)
        batch = make_batch([examples[row] for row in order[step % batches]], settings, random)
        scores, backprop = model.begin_update(batch)
        backprop(choice_gradient(scores, batch.right, batch.starts))
        optimizer.learn_rate = settings.rate * (1 - step / steps)
        model.finish_update(optimizer)
    weights = hidden.get_param("W").T, hidden.get_param("b"), output.get_param("W")[0]
    return Network(*map(embed.get_param, tables), *map(np.ascontiguousarray, weights))


def make_batch(
    examples: Sequence[Example], settings: Hyperparameters, random: np.random.Generator
) -> Batch:
    """The examples as arrays. Dropout takes a feature or a word from all options of a choice."""
    sizes = np.array([example.options.size for example in examples])
    count = int(sizes.sum())
    joined = b"".join(example.options.features for example in examples)
    values = np.frombuffer(joined, np.uint8).reshape(count, -1)
    width = values.shape[1]
    kept = _dropout(random, (len(sizes), width), settings.feature_dropout).repeat(sizes, axis=0)
    columns = values + np.arange(width) * VALUES
    features = csr_array(
        (kept.ravel(), columns.ravel(), np.arange(count + 1) * width), shape=(count, width * VALUES)
    )
    rows = np.array([row for example in examples for row in example.options.words], np.intp)
    vectors = word_vectors()[rows.reshape(count, -1)]
    shape = (len(sizes), vectors.shape[1], 1)
    vectors *= _dropout(random, shape, settings.word_dropout).repeat(sizes, axis=0)
    right = np.array([is_right for example in examples for is_right in example.right])
    return Batch(features, vectors.reshape(count, -1), right, np.cumsum(sizes) - sizes)


def choice_gradient(scores: NDArray, right: NDArray[np.bool_], starts: NDArray[np.intp]) -> NDArray:
    """The gradient of the mean -ln P(a right option), for (options, 1) scores in runs."""
    wanted = softmax(np.where(right, scores.T, -np.inf), starts)
    return (softmax(scores.T, starts) - wanted).T / len(starts)


def _input_layer(model: Any, batch: Batch, is_train: bool) -> tuple[NDArray, Callable]:
    """Thinc's `Relu` for sparse features beside dense vectors."""
    inputs = {"embeddings": batch.features, "projection": batch.vectors}
    outputs = model.ops.relu(sum(values @ model.get_param(name) for name, values in inputs.items()))

    def backprop(d_outputs: NDArray) -> None:
        d_sums = model.ops.backprop_relu(d_outputs, outputs)
        for name, values in inputs.items():
            model.inc_grad(name, values.T @ d_sums)

    return outputs, backprop


def _dropout(
    random: np.random.Generator, shape: tuple[int, ...], rate: float
) -> NDArray[np.float32]:
    """A mask that is 0 with probability `rate`, and has a mean of 1."""
    return np.divide(random.random(shape, np.float32) >= rate, 1 - rate, dtype=np.float32)
