"""From parsed, labelled texts to weights."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from narrative_spacy.coref.network import Network
from narrative_spacy.coref.training.datasets import without_paragraphs
from narrative_spacy.coref.training.examples import Choices, record, wavering
from narrative_spacy.coref.training.fit import LEAST_EXAMPLES, Example, Hyperparameters, fit
from narrative_spacy.coref.training.gold import Gold
from narrative_spacy.coref.weights import Weights, bundled_weights

ANTECEDENTS = Hyperparameters(width=96, epochs=4, batch=256, decay=0.2, word_dropout=0.4)
SPEAKERS = Hyperparameters(width=48, second_width=24, epochs=6, feature_dropout=0.1, decay=0.5)
FRAGMENTS = Hyperparameters(
    width=32, second_width=16, epochs=10, batch=32, feature_dropout=0.3, decay=1
)
_NOISE = 0.3


def train(texts: Sequence[Gold], seed: int = 0) -> Weights:
    """DAgger (Ross et al. 2011): learn from the right history, then also from one's own.

    Where the texts hold too few examples of speakers or fragments, the bundled network stays.
    """
    random, choices, bundled = np.random.default_rng(seed), Choices(), bundled_weights()

    def refit(examples: list[Example], settings: Hyperparameters, otherwise: Network) -> Network:
        return fit(examples, settings, seed) if len(examples) >= LEAST_EXAMPLES else otherwise

    for text in texts:
        if text.coverage != "some":
            record(without_paragraphs(text), None, None, choices)
    antecedents = fit(choices.antecedents, replace(ANTECEDENTS, epochs=2), seed)
    speakers = refit(choices.speakers, SPEAKERS, bundled.speakers)
    # A novel's first reading teaches the speakers' network its layout, and the second its slips.
    for novel in (text for text in texts[::3] if text.parts):
        record(novel, antecedents.choose, None, choices)
    speakers = refit(choices.speakers, SPEAKERS, speakers)
    for text in texts:
        record(text, wavering(antecedents, random, _NOISE * (not text.parts)), speakers, choices)
    return Weights(
        fit(choices.antecedents, ANTECEDENTS, seed),
        refit(choices.speakers, SPEAKERS, speakers),
        refit(choices.fragments, FRAGMENTS, bundled.fragments),
    )
