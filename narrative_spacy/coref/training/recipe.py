"""The schedule and the hyperparameters that train the resolver's networks on labelled texts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from narrative_spacy.coref.training.datasets import without_paragraphs
from narrative_spacy.coref.training.examples import TrainingExamples, noisy_chooser, record
from narrative_spacy.coref.training.fit import LEAST_EXAMPLES, Hyperparameters, fit
from narrative_spacy.coref.training.gold import Gold
from narrative_spacy.coref.weights import Weights, bundled_weights

ANTECEDENTS = Hyperparameters(
    width=96, epochs=6, batch=256, decay=0.8, feature_dropout=0.25, word_dropout=0.5
)
SPEAKERS = Hyperparameters(width=64, second_width=24, epochs=8, feature_dropout=0.15, decay=0.7)
FRAGMENTS = Hyperparameters(
    width=32, second_width=16, epochs=10, batch=32, feature_dropout=0.3, decay=1
)
_NOISE = 0.3
"""The scale of `noisy_chooser`'s noise in the last round, for texts without labelled speakers."""


def train(texts: Sequence[Gold], seed: int = 0) -> Weights:
    """DAgger (Ross et al. 2011): train on states reached by gold choices, then by its own too.

    Where the texts hold too few examples of speakers or fragments, the bundled network stays.
    """
    choices, weights = TrainingExamples(), bundled_weights()
    for text in texts:
        if text.coverage != "some":
            record(without_paragraphs(text), None, None, choices)
    gold_examples = len(choices.antecedents)
    weights = _refit(weights, choices, seed, epochs=2)
    # Train on half of the novels first, so that the last round makes fewer errors in them.
    for novel in (text for text in texts[::2] if text.parts):
        record(novel, weights.antecedents.choose, None, choices)
    weights = _refit(weights, choices, seed, epochs=2)
    del choices.antecedents[gold_examples:], choices.fragments[:]
    random = np.random.default_rng(seed)
    for text in texts:
        policy = noisy_chooser(weights.antecedents, random, _NOISE * (not text.parts))
        record(text, policy, weights.speakers, choices)
    return _refit(weights, choices, seed, ANTECEDENTS.epochs)


def _refit(weights: Weights, choices: TrainingExamples, seed: int, epochs: int) -> Weights:
    """`weights` with each network trained anew, if `choices` has enough examples for it."""
    networks = {"antecedents": fit(choices.antecedents, replace(ANTECEDENTS, epochs=epochs), seed)}
    for name, settings in (("speakers", SPEAKERS), ("fragments", FRAGMENTS)):
        if len(examples := getattr(choices, name)) >= LEAST_EXAMPLES:
            networks[name] = fit(examples, settings, seed)
    return replace(weights, **networks)
