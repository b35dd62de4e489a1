"""Train coreferee's network on parsed texts with gold coreference.

Two things differ from coreferee's own trainer. Any mention of the right entity is a right answer,
not only the nearest. And no word vectors go in, so the weights need no particular pipeline.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from coreferee.tendencies import ENSEMBLE_SIZE, generate_feature_table
from numpy.typing import NDArray
from spacy.lang.en import English
from spacy.tokens import Doc
from thinc.api import Adam, Linear, Model, Relu, chain, fix_random_seed, use_ops
from tqdm import tqdm

from narrative_spacy.coref.coreferee.linker import PassageRules
from narrative_spacy.coref.coreferee.network import (
    LAYERS,
    Floats,
    Pairs,
    candidates_in,
    pair_features,
    stack_layers,
)
from narrative_spacy.coref.coreferee.passage import Passage, passages
from narrative_spacy.coref.coreferee.weights import CorefereeWeights
from narrative_spacy.coref.mentions import GROUP, find_mentions
from narrative_spacy.coref.training.corpora import Annotated
from narrative_spacy.coref.training.datasets import gold_text
from narrative_spacy.coref.training.fit import choice_gradient
from narrative_spacy.errors import NarrativeError
from narrative_spacy.parsing.repairs import tree_of

EPOCHS = 4
HIDDEN = 128
DROPOUT = 0.3
BATCH = 32
RATE = 0.002


@dataclass(frozen=True)
class _Question:
    """One pronoun: which of its candidates are right?"""

    pairs: Pairs
    rows: slice
    right: NDArray[np.bool_]

    def inputs(self) -> Floats:
        pairs, rows = self.pairs, self.rows
        sides = (pairs.mentions[side[rows]] for side in (pairs.pronoun, pairs.antecedent))
        return np.hstack([*sides, pairs.between[rows]])


def train(texts: Iterable[tuple[Doc, Annotated]], *, seed: int = 0) -> CorefereeWeights:
    """Each text is a parsed `Doc` and the annotation that it was made from."""
    marked = [one for doc, gold in texts for one in _labelled_passages(doc, gold)]
    features = vars(generate_feature_table([passage for passage, _ in marked], English()))
    questions = []
    for passage, answers in marked:
        pairs = pair_features(passage, features, None)
        for start, right in zip(pairs.starts, answers, strict=True):
            if right.any():
                questions.append(_Question(pairs, slice(start, start + len(right)), right))
    if not questions:
        raise NarrativeError("no he, she or they in the texts has a marked antecedent")
    # Scale counts and distances to a standard deviation of at most 1. Flags stay 0 or 1.
    sample = np.vstack([one.inputs() for one in questions[:: len(questions) // 500 + 1]])
    scale = 1 / np.maximum(sample.std(axis=0), 1)
    fix_random_seed(seed)
    rng = np.random.default_rng(seed)
    members = tqdm(range(ENSEMBLE_SIZE), "training", unit="network", disable=None)
    with use_ops("numpy"):
        arrays = stack_layers([_fit_member(questions, scale, rng) for _ in members], LAYERS)
    arrays["first"] *= scale[:, None]
    return CorefereeWeights(features, arrays)


def _labelled_passages(
    doc: Doc, gold: Annotated
) -> Iterator[tuple[Passage, list[NDArray[np.bool_]]]]:
    """The passages that have pronouns, and for each pronoun which candidates are right."""
    tree = tree_of(doc)
    found = gold_text(gold, tree, []).entities(find_mentions(tree))
    entities = {(mention.head, mention.kind == GROUP): name for mention, name in found.items()}
    for passage, first_new in passages(doc, tree):
        PassageRules(passage)
        answers = []
        for word, candidates in candidates_in(passage):
            # LitBank marks an "it" only for a place or the like, which would teach the wrong thing.
            asked = word.i >= first_new and "Gender=Neut" not in word.morph
            answer = entities.get((passage.offset + word.i, False)) if asked else None
            keys = ((passage.offset + one.root_index, len(one) > 1) for one in candidates)
            answers.append(np.array([entities.get(key, "") == answer for key in keys]))
        if answers:
            yield passage, answers


def _fit_member(questions: list[_Question], scale: Floats, rng: np.random.Generator) -> Model:
    """Maximise the summed probability of each pronoun's right candidates."""
    model: Model = chain(Relu(HIDDEN, len(scale), dropout=DROPOUT), Relu(20, HIDDEN), Linear(1, 20))
    model.initialize()
    optimizer = Adam(RATE)
    for epoch in range(EPOCHS):
        optimizer.learn_rate = RATE * (1 - epoch / EPOCHS)
        for numbers in np.array_split(rng.permutation(len(questions)), len(questions) // BATCH + 1):
            batch = [questions[number] for number in numbers]
            starts = np.cumsum([0] + [len(one.right) for one in batch[:-1]])
            right = np.concatenate([one.right for one in batch])
            scores, backprop = model.begin_update(np.vstack([q.inputs() for q in batch]) * scale)
            backprop(choice_gradient(scores, right, starts))
            model.finish_update(optimizer)
    return model
