"""From a model's training chains to the arrays that the ranker keeps."""

import json
from typing import TYPE_CHECKING

import numpy as np
from threadpoolctl import threadpool_limits

from narrative_spacy import defaults
from narrative_spacy.errors import NarrativeError
from narrative_spacy.model.statistics import Arrays, Statistics
from narrative_spacy.model.vocabulary import Vocabulary
from narrative_spacy.rankers.learned.examples import Examples
from narrative_spacy.rankers.learned.features import WordVectors, event_features, word_features
from narrative_spacy.rankers.learned.learner import Learner
from narrative_spacy.rankers.learned.lexicon import (
    common_words,
    word_rows,
    word_tokens,
)
from narrative_spacy.rankers.learned.predictor import TABLES
from narrative_spacy.rankers.learned.training import train

if TYPE_CHECKING:
    from narrative_spacy.rankers.learned.ranker import LearnedRanker


def fit(
    statistics: Statistics,
    *,
    novel: bool,
    vectors: WordVectors | None = None,
    start_from: "LearnedRanker | None" = None,
    rounds: int = defaults.ROUNDS,
    seed: int = 0,
    **unknown: object,
) -> Arrays:
    """Train on `statistics.chains`, from word `vectors` and perhaps another model's weights."""
    for name in unknown:
        raise NarrativeError(
            f"unknown option {name!r} for learned; choose from vectors, start_from, rounds, seed"
        )
    if rounds < 1 or seed < 0:
        raise NarrativeError(f"rounds must be at least 1 and seed at least 0, not {rounds}, {seed}")
    chains, vocabulary = statistics.chains, statistics.vocabulary
    tokens = [] if chains.words is None else word_tokens(vocabulary, chains.events, chains.words)
    words = sorted({*common_words(tokens), *(start_from.words if start_from else ())})
    rows = word_rows(tokens, {word: row for row, word in enumerate(words)})
    examples = Examples(chains, rows.reshape(len(chains.events), -1))
    # The products are too small to share out, and one thread gives the same sums every time.
    with threadpool_limits(1, "blas"):
        features = event_features(vocabulary, vectors), word_features(words, vectors)
        learner = Learner(vocabulary, *features, novel=novel, seed=seed)
        if start_from is not None:
            _inherit(learner, vocabulary, words, start_from)
        weights = train(learner, examples, rounds)
    weights |= {name: weights[name].astype(np.float16) for name in TABLES}
    return weights | {"lexicon": np.array(json.dumps(words).encode())}


def _inherit(
    learner: Learner, vocabulary: Vocabulary, words: list[str], parent: "LearnedRanker"
) -> None:
    weights, sources = parent.predictor.weights, parent.vocabulary.encode(vocabulary.events)
    for name, array in learner.weights.items():
        array[:] = weights[name]
    learner.events.start_from(weights["events"], sources)
    learner.answers.start_from(weights["answers"], sources)
    learner.words.start_from(weights["words"], word_rows(words, parent.words))
    # The bias keeps this corpus's frequencies, and takes over what the parent added to its own.
    added = weights["bias"] - np.log(parent.vocabulary.probabilities)
    learner.bias.values[sources >= 0, 0] += added[sources[sources >= 0]]
