"""What an encoder says of each markable: how likely each earlier one is as its antecedent."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple, Protocol

import numpy as np

from narrative_spacy.coref.dialogue.turns import Dialogue
from narrative_spacy.coref.encoder.markables import Integers, Markable

EARLIER, FIRST_ANTECEDENT = 1, 2
"""The columns of the scores are no antecedent, one before the reach, and then each one in reach."""
IMPOSSIBLE = -1e4
"""The score of an option that is ruled out."""
_LEAST_PROBABILITY = 2e-3
"""Of an antecedent that is kept."""


class Distribution(NamedTuple):
    """The probabilities for one markable."""

    new: float
    """That it has no antecedent."""
    earlier: float
    """That its antecedents all lie before the encoder's reach."""
    antecedents: dict[Markable, float]
    """The likely ones in reach."""
    reach: int
    """The first word in reach."""


Antecedents = dict[Markable, Distribution]


class Encoder(Protocol):
    feature_weight: float
    """How much the features count beside this encoder. It was chosen on dev data."""

    def antecedents(self, dialogues: Sequence[Dialogue]) -> Iterator[Antecedents]:
        """For each text, a distribution for each markable. Time is linear in the texts' length."""


def distributions(
    probabilities: np.ndarray, items: Sequence[Markable], firsts: Integers, reaches: Integers
) -> list[Distribution]:
    """One for each row of `probabilities`.

    For each row, `firsts` gives the place in `items` of its first antecedent's column, and
    `reaches` the first word in reach.
    """
    rows, columns = np.nonzero(probabilities[:, FIRST_ANTECEDENT:] >= _LEAST_PROBABILITY)
    antecedents = map(items.__getitem__, (firsts[rows] + columns).tolist())
    pairs = zip(antecedents, probabilities[rows, columns + FIRST_ANTECEDENT].tolist(), strict=True)
    counts = np.bincount(rows, minlength=len(probabilities)).tolist()
    likely = [dict(islice(pairs, count)) for count in counts]
    new, earlier = probabilities[:, :FIRST_ANTECEDENT].T.tolist()
    return list(map(Distribution, new, earlier, likely, reaches.tolist()))
