"""The filter `min_confidence`, which training and search share."""

from numbers import Real
from typing import TYPE_CHECKING

from narrative_spacy.errors import NarrativeError

if TYPE_CHECKING:  # The command line imports this module, and must start without NumPy.
    import numpy as np


def check_min_confidence(min_confidence: float) -> None:
    if not isinstance(min_confidence, Real) or not 0 <= min_confidence <= 1:
        raise NarrativeError(f"min_confidence must be between 0 and 1, not {min_confidence!r}")


def are_confident(confidences: "np.ndarray", min_confidence: float) -> "np.ndarray":
    """Return a mask of the events with at least `min_confidence`. NaN, for unknown, is refused."""
    if not (confidences >= 0).all():
        raise NarrativeError(
            "min_confidence needs each event's `confidence`, which some of these chains lack; "
            "extract them from their texts again"
        )
    return confidences >= min_confidence
