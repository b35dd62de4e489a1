"""The bundled lexicon: each word's WordNet category, gender and vector."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from narrative_spacy.defaults import BUNDLED
from narrative_spacy.outputs.weights import WeightsFormat

LEXICON_FILE = BUNDLED / "coref-lexicon.npz"
FORMAT = WeightsFormat("lexicon", version=1)

ANIMAL, ORGANISATION, PLACE, PERSON, TIME = 5, 14, 15, 18, 28
"""Categories are the numbers of WordNet's lexicographer files for nouns, and 0 for none."""

UNIT = 32
"""The vectors are stored as int8, scaled so that one standard deviation is this many units."""


@dataclass(frozen=True)
class Lexicon:
    """Lemmas are listed in lower case and names capitalised. Row 0 stands for any other word."""

    rows: dict[str, int]
    category: list[int]
    gender: list[int]
    """`MALE` or `FEMALE` for a first name, else 0."""
    vectors: NDArray[np.int8]


@cache
def lexicon() -> Lexicon:
    with FORMAT.open(LEXICON_FILE) as stored:
        words = stored["words"]
        return Lexicon(
            rows=dict(zip(words, range(len(words)), strict=True)),
            category=stored["category"].tolist(),
            gender=stored["gender"].tolist(),
            vectors=stored["vectors"],
        )


def category_of(word: str) -> int:
    """The category of a lemma in lower case or of a capitalised name, or 0."""
    known = lexicon()
    return known.category[known.rows.get(word, 0)]


def is_animate(lemma: str) -> bool:
    """Whether a common noun, in lower case, usually names a person or an animal."""
    return category_of(lemma) in (PERSON, ANIMAL)


def name_gender(name: str) -> int:
    """`MALE` or `FEMALE` for a first name in any letter case, or 0 if it is unknown or either."""
    known = lexicon()
    return known.gender[known.rows.get(name.capitalize(), 0)]
