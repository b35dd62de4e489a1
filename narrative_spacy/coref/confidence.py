"""The probability that each mention and each speaker is with the right character.

One logistic regression for each kind of `Features` gives it, whichever the resolver.
"""

from functools import cache
from math import exp
from operator import mul
from typing import get_args

from narrative_spacy import defaults
from narrative_spacy.coref.confidence_features import SUREST, ConfidenceEvidence, Features
from narrative_spacy.coref.dialogue.turns import Turn
from narrative_spacy.coref.mentions import Mention
from narrative_spacy.coref.rules import Draft
from narrative_spacy.outputs.weights import WeightsFormat

FORMAT = WeightsFormat("confidence", version=1)
"""Under the name of each kind of features, it holds their weights by name."""
WEIGHTS_FILE = defaults.BUNDLED / "confidence.npz"


def confidences(draft: Draft) -> dict[Mention | Turn, float]:
    """The confidence of each mention and each turn's speaker, once a resolver has read `draft`."""
    return ConfidenceEvidence(draft, probability).found


def probability(features: Features) -> float:
    """The logistic function of the weighted `features`, in hundredths and at most `SUREST`."""
    log_odds = sum(map(mul, _weights()[type(features)], features))
    return min(round(100 / (1 + exp(-log_odds))) / 100, SUREST)


@cache
def _weights() -> dict[type, list[float]]:
    with FORMAT.open(WEIGHTS_FILE) as stored:
        by_name = {kind: stored[kind.__name__] for kind in get_args(Features)}
        return {kind: [own[name] for name in kind._fields] for kind, own in by_name.items()}
