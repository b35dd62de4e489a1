"""The word that the parser sees in place of a ___."""

from collections.abc import Sequence

_BASE_FORM, _PAST_FORM, _NOUN = "watch", "watched", "Smith"

_BEFORE_BASE_FORM = frozenset(
    "to will would can could shall should may might must do does did 'll 'd please".split()
)
_BEFORE_NOUN = frozenset(
    "the a an my your our their its of in at on from with mr. mrs. ms. dr. mr mrs miss".split()
)
_ADVERBS = frozenset("not never also then soon just always still now first even".split())


def placeholder(before: Sequence[str]) -> str:
    """A word that fits after the normalised words `before`. A blanked name is not a verb."""
    if before and before[-1] in _BEFORE_NOUN:
        return _NOUN
    last = next((word for word in reversed(before) if word not in _ADVERBS), "")
    return _BASE_FORM if last in _BEFORE_BASE_FORM else _PAST_FORM
