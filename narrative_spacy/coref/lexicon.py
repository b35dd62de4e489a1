"""What is known of a word before any text is read: what it names, its gender and its vector."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from narrative_spacy.defaults import BUNDLED

LEXICON_FILE = BUNDLED / "coref-lexicon.npz"

ANIMAL, ORGANISATION, PLACE, PERSON, TIME = 5, 14, 15, 18, 28
"""Categories are the numbers of WordNet's lexicographer files for nouns, and 0 for none."""

UNIT = 32
"""A standard deviation of the vectors, in their stored bytes."""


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
    with np.load(LEXICON_FILE) as arrays:
        words = arrays["words"].tobytes().decode().split("\n")
        return Lexicon(
            rows=dict(zip(words, range(len(words)), strict=True)),
            category=arrays["category"].tolist(),
            gender=arrays["gender"].tolist(),
            vectors=arrays["vectors"],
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
