"""Functions that typed gaps and next events both use to combine a script model with the reader."""

import numpy as np

from narrative_spacy.model.itemsets import PAD
from narrative_spacy.model.queries import Queries
from narrative_spacy.prediction.reader.reader import GapReader
from narrative_spacy.prediction.script_model import ScriptModel
from narrative_spacy.rankers.base import Ranker, Reasons

TINY = np.float32(1e-20)


def probabilities(model: ScriptModel, ranker: Ranker, queries: Queries) -> np.ndarray:
    """(queries, vocabulary) probabilities. If a ranker gives none, they are as 1 / rank."""
    scores = model.score(ranker, queries)
    if ranker.gives_probabilities:
        return np.maximum(scores, 0, out=scores) if model.settings.protocol == "novel" else scores
    odds = np.empty(scores.shape, np.float32)
    order = np.argsort(-scores, axis=1, kind="stable")
    np.put_along_axis(odds, order, 1 / np.arange(1, scores.shape[1] + 1), axis=1)
    odds[np.isneginf(scores)] = 0
    return odds / (odds.sum(axis=1, keepdims=True) + TINY)


def lemma_of(verb: str, model: ScriptModel, reader: GapReader) -> str:
    """The lemma of one of the model's verbs, which may be "paid", "give_up" or "eat_not"."""
    if model.settings.particles or model.settings.negation:
        verb = verb.partition("_")[0]
    return reader.lemmas.get(verb, verb) if model.settings.surface else verb


def event_lemmas(model: ScriptModel, reader: GapReader) -> list[str]:
    return [lemma_of(verb, model, reader) for verb, _ in model.vocabulary.events]


def mixture(
    shares: np.ndarray, joined: np.ndarray, alone: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """share * `joined` + (1 - share) * `alone` for each row, and the first term's part of that."""
    shares = shares.astype(np.float32)[:, None]
    from_joined = shares * joined
    mixed = from_joined + (1 - shares) * alone
    return mixed, from_joined / (mixed + TINY)


def combined_reasons(of_chain: Reasons, scales: np.ndarray, of_words: np.ndarray) -> Reasons:
    """The chain's reasons times their candidate's scale, plus a reason for the words.

    `scales` and `of_words` are (queries, top). The words' reason has no events, and is left out
    where `of_words` is not positive.
    """
    candidates, events, weights = of_chain
    scale, raised = scales.ravel()[candidates], np.flatnonzero(of_words > 0)
    counted = scale > 0
    return Reasons(
        np.concatenate([candidates[counted], raised]),
        np.vstack([events[counted], np.full((len(raised), events.shape[1]), PAD)]),
        np.concatenate([(weights * scale)[counted], of_words.ravel()[raised]]),
    )
