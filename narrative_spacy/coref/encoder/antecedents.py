"""What an encoder says of each markable: how likely each earlier one is as its antecedent."""

from typing import NamedTuple

from narrative_spacy.coref.encoder.markables import Markable


class Distribution(NamedTuple):
    """The probabilities for one markable."""

    new: float
    """That it has no antecedent."""
    earlier: float
    """That its antecedents all lie before the encoder's reach."""
    antecedents: list[tuple[Markable, float]]
    """The likeliest ones in reach."""
    reach: int
    """The first word in reach."""


Antecedents = dict[Markable, Distribution]
