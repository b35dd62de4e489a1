"""Fit a network to choices, by the summed likelihood of each one's right options."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from narrative_spacy.coref.network import VALUES, Network, Options, word_vectors
from narrative_spacy.errors import NarrativeError


class Example(NamedTuple):
    options: Options
    right: list[bool]


@dataclass(frozen=True, kw_only=True)
class Settings:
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
    sizes: NDArray[np.intp]
    """The number of options in each choice."""


def fit(examples: Sequence[Example], settings: Settings, seed: int = 0) -> Network:
    """AdamW, with a rate that falls to nothing."""
    if not examples:
        raise NarrativeError(
            "too little annotation to train on: it needs several documents, with dialogue in some"
        )
    random = np.random.default_rng(seed)
    first = make_batch(examples[:1], settings, random)
    shapes = [
        (first.features.shape[1], settings.width),
        (first.vectors.shape[1], settings.width),
        (settings.width, settings.second_width),
        (settings.second_width,),
        (settings.second_width,),
    ]
    scales = (0.05, 0.02, settings.width**-0.5, 0, settings.second_width**-0.5)
    weights = [
        random.standard_normal(s, np.float32) * x for s, x in zip(shapes, scales, strict=True)
    ]
    network = Network(*weights)
    means, squares = ([np.zeros_like(weight) for weight in weights] for _ in range(2))
    batches = -(-len(examples) // settings.batch)
    steps, step = settings.epochs * batches, 0
    for _ in range(settings.epochs):
        for rows in np.array_split(random.permutation(len(examples)), batches):
            batch = make_batch([examples[row] for row in rows], settings, random)
            kept = _dropout(random, (len(batch.right), settings.width), settings.hidden_dropout)
            step += 1
            rate = settings.rate * (1 - (step - 1) / steps) * (1 - 0.999**step) ** 0.5
            _, slopes = loss_and_gradients(network, batch, kept)
            for weight, slope, mean, square in zip(weights, slopes, means, squares, strict=True):
                mean += 0.1 * (slope - mean)
                square += 0.001 * (slope * slope - square) + 1e-20
                weight -= rate * (mean / (np.sqrt(square) + 1e-6) + settings.decay * weight)
    return network


def make_batch(
    examples: Sequence[Example], settings: Settings, random: np.random.Generator
) -> Batch:
    """A feature or a word is dropped from all the options of a choice or from none."""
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
    return Batch(features, vectors.reshape(count, -1), right, sizes)


def loss_and_gradients(
    network: Network, batch: Batch, kept: NDArray[np.float32]
) -> tuple[float, list[NDArray]]:
    """The mean of -ln P(a right option), and its gradient for each of the network's arrays."""
    first = np.maximum(batch.features @ network.embeddings + batch.vectors @ network.projection, 0)
    first *= kept
    second = np.maximum(first @ network.hidden + network.bias, 0)
    scores = second @ network.output
    starts = np.cumsum(batch.sizes) - batch.sizes
    odds = np.exp(np.maximum(scores - np.maximum.reduceat(scores, starts).repeat(batch.sizes), -30))
    total, good = np.add.reduceat(odds, starts), np.add.reduceat(odds * batch.right, starts)
    d_scores = odds * (1 / total.repeat(batch.sizes) - batch.right / good.repeat(batch.sizes))
    d_scores /= len(starts)
    d_second = np.outer(d_scores, network.output) * (second > 0)
    d_first = (d_second @ network.hidden.T) * (first > 0) * kept
    return float(np.log(total / good).mean()), [
        batch.features.T @ d_first,
        batch.vectors.T @ d_first,
        first.T @ d_second,
        d_second.sum(axis=0),
        d_scores @ second,
    ]


def _dropout(
    random: np.random.Generator, shape: tuple[int, ...], rate: float
) -> NDArray[np.float32]:
    return np.divide(random.random(shape, np.float32) >= rate, 1 - rate, dtype=np.float32)
