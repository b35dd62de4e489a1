"""The filters that remove uninformative candidates. The cloze test does not use them."""

from collections.abc import Collection

import numpy as np

from narrative_spacy.english.stop_verbs import STOP_VERBS
from narrative_spacy.errors import NarrativeError
from narrative_spacy.model.queries import Queries
from narrative_spacy.model.vocabulary import Vocabulary


def discount_frequency(probabilities: np.ndarray, priors: np.ndarray, power: float) -> None:
    """Make each row of (queries, events) proportional to P(e | context) / `priors` ** `power`.

    A power of 0 puts the likeliest event first, and 1 the event that the context raises most.
    """
    if not 0 <= power <= 1:
        raise NarrativeError(f"specificity must be between 0 and 1, not {power}")
    weights = (priors**-power).astype(probabilities.dtype)
    totals = np.maximum(probabilities, 0) @ weights
    probabilities *= weights
    probabilities *= 1 / np.where(totals > 0, totals, 1)[:, None]


def stop_set(stop_verbs: Collection[str] | None) -> Collection[str]:
    """Lemmas from a collection, or from a string with commas. None is `STOP_VERBS`."""
    if isinstance(stop_verbs, str):
        stop_verbs = stop_verbs.replace(",", " ").split()
    return STOP_VERBS if stop_verbs is None else {verb.lower() for verb in stop_verbs}


class Filters:
    """Rules out `stop_verbs` (None is `STOP_VERBS`) and, unless `repeats`, the context's verbs."""

    def __init__(
        self, vocabulary: Vocabulary, *, repeats: bool, stop_verbs: Collection[str] | None
    ) -> None:
        self._stopped = vocabulary.ids_of_verbs(stop_set(stop_verbs))
        self._same_verb = None if repeats else vocabulary.same_verb

    def apply(self, scores: np.ndarray, queries: Queries) -> None:
        """Give minus infinity to what is ruled out among (queries, vocabulary) `scores`."""
        scores[:, self._stopped] = -np.inf
        if self._same_verb is not None:
            scores[queries.owners[:, None], self._same_verb[queries.events]] = -np.inf
