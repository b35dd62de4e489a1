"""Train the realis classifier."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import spacy
from scipy.sparse import csr_matrix, hstack
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from spacy.tokens import Doc

from narrative_spacy.coref.lexicon import UNIT, lexicon
from narrative_spacy.errors import NarrativeError
from narrative_spacy.extraction.events import possible_events
from narrative_spacy.extraction.realis.classifier import RealisClassifier, neighbour_means
from narrative_spacy.extraction.realis.features import reads_as_fiction, realis_features
from narrative_spacy.extraction.realis.labels import read_marked_texts
from narrative_spacy.parsing.installed import pipeline_folder
from narrative_spacy.parsing.language import NarrativeEnglish
from narrative_spacy.parsing.parser import Parser
from narrative_spacy.parsing.repairs import tree_of

_FOLDS = 5
_INVERSE_PENALTY = 0.3
# Features are scaled before the fit. A larger scale means a lighter L2 penalty.
_VECTOR_SCALE = 0.3 / UNIT
_WORD_SCALE = 0.4
_RATIO_SHARE = 0.4
"""How much of a named feature's scale comes from its naive Bayes log ratio."""
_NONFICTION_WEIGHT = 2
"""An example from a text that is not fiction counts this many times, as there are few."""
_LEAST_WEIGHT = 0.01
"""Smaller weights are not stored."""


class LabelledText(NamedTuple):
    """A text's events: each verb's place, its `realis_features`, and its label."""

    verbs: list[int]
    features: list[list[str]]
    labels: list[bool]
    is_fiction: bool


def train_realis(
    sources: Sequence[Path], parser: str, texts: Sequence[Path] = ()
) -> RealisClassifier:
    """Learn from `sources`, as `parser` parses them. `read_marked_texts` gives their forms."""
    nlp, pipeline = NarrativeEnglish(), pipeline_folder(parser)
    found = [text for source in sources for text in read_marked_texts(source, texts, nlp)]
    if len(found) < _FOLDS:
        raise NarrativeError(f"{sources[0]}: training needs {_FOLDS} or more labelled texts")
    docs = [text.doc for text in found]
    Parser(pipeline, nlp.vocab, entities=False, precision="auto", gpu=None).parse(docs)
    lemmatizer = spacy.load(pipeline, enable=["lemmatizer"]).get_pipe("lemmatizer")
    lemmas = lemmatizer.lookups.get_table("lemma_index")["verb"]  # type: ignore[attr-defined]
    examples = [labelled(*text) for text in found]
    fiction = [text for text in examples if text.is_fiction]
    has_both_genres = _FOLDS <= len(fiction) <= len(examples) - _FOLDS
    for_fiction = fit(fiction, lemmas) if has_both_genres else None
    return replace(fit(examples, lemmas), for_fiction=for_fiction)


def labelled(doc: Doc, events: set[int]) -> LabelledText:
    """The examples in a parsed `doc`, whose realis tokens are `events`."""
    tree = tree_of(doc)
    subjects = possible_events(tree)[1]
    labels = [not events.isdisjoint(range(tree.index[verb], tree.end[verb])) for verb in subjects]
    return LabelledText(
        [*subjects], [*realis_features(tree, subjects)], labels, reads_as_fiction(tree)
    )


def fit(texts: Sequence[LabelledText], lemmas: Collection[str]) -> RealisClassifier:
    """Fit both regressions. The second learns from the first one's cross-validated scores."""
    rows: list[tuple[float, float]] = []
    labels: list[bool] = []
    for fold in range(_FOLDS):
        others = [text for number, text in enumerate(texts) if number % _FOLDS != fold]
        classifier = RealisClassifier(_weights(others, lemmas))
        for text in texts[fold::_FOLDS]:
            scores = classifier.scores(text.features)
            means = neighbour_means(text.verbs, scores)
            rows += zip(scores, means, strict=True)
            labels += text.labels
    mixture = LogisticRegression().fit(rows, labels)
    return RealisClassifier(_weights(texts, lemmas), (*mixture.coef_[0], *mixture.intercept_))


def _weights(texts: Sequence[LabelledText], lemmas: Collection[str]) -> dict[str, float]:
    """The first regression's weights, by feature.

    A verb's vector is a feature in training, and its effect is then added to that verb's weight.
    So each of `lemmas` gets a weight, even one that the texts never use.
    """
    features = [own for text in texts for own in text.features]
    labels = [label for text in texts for label in text.labels]
    if len(set(labels)) < 2:
        raise NarrativeError("the event files must have verbs with each label, EVENT and O")
    counter = CountVectorizer(analyzer=list, min_df=2)
    verbs = [own[0] for own in features]
    counts = counter.fit_transform(features)
    names = counter.get_feature_names_out().tolist()
    scales = _feature_scales(names, counts, np.array(labels))
    matrix = hstack([counts.multiply(scales), _vectors(verbs)], "csr")
    model = LogisticRegression(C=_INVERSE_PENALTY, max_iter=500)
    model.fit(
        matrix, labels, [1 if t.is_fiction else _NONFICTION_WEIGHT for t in texts for _ in t.labels]
    )
    weights = dict(zip(names, (model.coef_[0, : len(names)] * scales).tolist(), strict=True))
    verbs = sorted({*verbs, *(f"verb={lemma}" for lemma in lemmas)})
    for verb, weight in zip(verbs, _vectors(verbs) @ model.coef_[0, len(names) :], strict=True):
        weights[verb] = weights.get(verb, 0.0) + float(weight)
    kept = {name: weight for name, weight in weights.items() if abs(weight) >= _LEAST_WEIGHT}
    return kept | {"": float(model.intercept_[0])}


def _feature_scales(names: list[str], counts: csr_matrix, labels: np.ndarray) -> np.ndarray:
    """Each feature's scale. It grows with the naive Bayes log ratio of a named
    feature (Wang and Manning 2012), and is small for the bare words around a verb.
    """
    realis, other = (counts.T @ rows.astype(float) + 1 for rows in (labels, ~labels))
    ratios = np.abs(np.log(realis / realis.sum() * other.sum() / other))
    named = np.array(["=" in name for name in names])
    return np.where(named, 1 - _RATIO_SHARE + _RATIO_SHARE * ratios, _WORD_SCALE)


def _vectors(verbs: Sequence[str]) -> np.ndarray:
    """The scaled word vector of each feature such as "verb=eat"."""
    known = lexicon()
    rows = [known.rows.get(verb.removeprefix("verb="), 0) for verb in verbs]
    return known.vectors[rows] * _VECTOR_SCALE
