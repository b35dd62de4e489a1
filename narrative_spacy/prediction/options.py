"""The options of the `script_model` component."""

import sys
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from narrative_spacy import defaults
from narrative_spacy.errors import NarrativeError


@dataclass(frozen=True, kw_only=True)
class PredictionOptions:
    """The settings of the `script_model` component. `narrative_spacy.load` explains each.

    A filter that is None is on for what happens next, and off for a typed gap.
    """

    ranker: str | None = None
    top: int = defaults.TOP
    evidence: int | None = 3
    repeats: bool | None = None
    stop_verbs: Collection[str] | None = None
    specificity: float | None = None
    reader: bool = True

    def __post_init__(self) -> None:
        if self.top < 0:
            raise NarrativeError(f"top must be a count, or 0 for all, not {self.top}")
        if self.evidence is not None and self.evidence < 0:
            raise NarrativeError(f"evidence must be at least 0, not {self.evidence}")
        if not 0 <= (self.specificity or 0) <= 1:
            raise NarrativeError(f"specificity must be between 0 and 1, not {self.specificity}")

    def resolved(self, *, filtered: bool) -> dict[str, Any]:
        """The keywords of `ScriptModel.predict_batch`, with the unset filters on or off."""
        unset: dict[str, Any] = {"repeats": True, "stop_verbs": (), "specificity": 0}
        if filtered:
            unset = {"repeats": False, "stop_verbs": None, "specificity": defaults.SPECIFICITY}
        given = {name: value for name in unset if (value := getattr(self, name)) is not None}
        top = self.top or sys.maxsize
        return {"ranker": self.ranker, "top": top, "evidence": self.evidence} | unset | given
