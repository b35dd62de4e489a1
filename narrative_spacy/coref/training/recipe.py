"""From parsed, annotated documents to weights."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from spacy.lang.en import English
from spacy.tokens import Doc

from narrative_spacy.coref.network import Network
from narrative_spacy.coref.training.corpora import Annotated
from narrative_spacy.coref.training.examples import (
    antecedent_examples,
    fragment_examples,
    speaker_examples,
)
from narrative_spacy.coref.training.fit import Example, Hyperparameters, fit
from narrative_spacy.coref.weights import Weights, bundled_weights
from narrative_spacy.parsing.installed import pipeline_folder
from narrative_spacy.parsing.parser import Parser
from narrative_spacy.parsing.repairs import tree_of
from narrative_spacy.parsing.tree import Tree

ANTECEDENTS = Hyperparameters(epochs=5, decay=0.3, word_dropout=0.5)
SPEAKERS = Hyperparameters(
    width=32, second_width=16, epochs=10, batch=32, feature_dropout=0.2, decay=1
)
FRAGMENTS = replace(SPEAKERS, feature_dropout=0.4)
_FOLDS = 3

Parsed = Sequence[tuple[Annotated, Tree]]


def train_weights(documents: list[Annotated], parsers: Sequence[str], seed: int) -> Weights:
    """Learn from each parser's reading of `documents`."""
    return train([pair for parser in parsers for pair in parse(documents, parser)], seed)


def parse(documents: list[Annotated], parser: str) -> list[tuple[Annotated, Tree]]:
    vocab = English().vocab
    docs = [
        Doc(vocab, words=d.words, spaces=d.spaces, sent_starts=[*d.sent_starts]) for d in documents
    ]
    Parser(pipeline_folder(parser), vocab, entities=False, precision="auto", gpu=None).parse(docs)
    return [(document, tree_of(doc)) for document, doc in zip(documents, docs, strict=True)]


def train(documents: Parsed, seed: int = 0) -> Weights:
    antecedents = train_antecedents(documents, seed)
    speakers = train_speakers(documents, antecedents, seed)
    return Weights(antecedents, speakers, train_fragments(documents, speakers, seed))


def train_antecedents(documents: Parsed, seed: int) -> Network:
    """DAgger (Ross et al. 2011): learn from the right history, then also from one's own."""
    guided = _antecedent_examples(documents, None)
    own = _antecedent_examples(documents, fit(guided, ANTECEDENTS, seed))
    return fit(guided + own, ANTECEDENTS, seed)


def train_speakers(documents: Parsed, antecedents: Network, seed: int) -> Network:
    def examples(network: Network | None) -> list[Example]:
        return [e for doc in documents for e in speaker_examples(*doc, antecedents, network)]

    guided = examples(None)
    return fit(guided + examples(fit(guided, SPEAKERS, seed)), SPEAKERS, seed)


def train_fragments(documents: Parsed, speakers: Network, seed: int) -> Network:
    """Each fold's fragments come from a network that learned on the other folds."""
    random = np.random.default_rng(seed)
    texts = dict.fromkeys(id(document) for document, _ in documents)
    fold_of = {text: number % _FOLDS for number, text in enumerate(texts)}
    examples = []
    for fold in range(_FOLDS):
        seen = [doc for doc in documents if fold_of[id(doc[0])] != fold]
        unseen = [doc for doc in documents if fold_of[id(doc[0])] == fold]
        network = fit(_antecedent_examples(seen, None), replace(ANTECEDENTS, epochs=3), seed)
        for document in unseen * 2:
            examples += fragment_examples(*document, network, speakers, random)
    return fit(examples, FRAGMENTS, seed) if examples else bundled_weights().fragments


def _antecedent_examples(documents: Parsed, network: Network | None) -> list[Example]:
    return [e for document in documents for e in antecedent_examples(*document, network)]
