"""The filter `min_confidence`, which training and search share."""

import numpy as np

from narrative_spacy.errors import NarrativeError


def check_min_confidence(min_confidence: float) -> None:
    if not isinstance(min_confidence, int | float | np.number) or not 0 <= min_confidence <= 1:
        raise NarrativeError(f"min_confidence must be between 0 and 1, not {min_confidence!r}")


def are_confident(confidences: np.ndarray, min_confidence: float) -> np.ndarray:
    """Return a mask of the events with at least `min_confidence`. NaN, for unknown, is refused."""
    if np.isnan(confidences).any():
        raise NarrativeError(
            "min_confidence needs each event's `confidence`, which some of these chains lack; "
            "extract them from their texts again"
        )
    return confidences >= min_confidence
