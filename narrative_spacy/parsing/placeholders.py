"""Choose the word that the parser sees in place of a typed ___."""

from collections.abc import Sequence

from narrative_spacy.english import gaps

CONTEXT = 3
"""The words on each side of a gap that `placeholder` reads."""


def placeholder(before: Sequence[str], after: Sequence[str]) -> str:
    """A verb or a name that fits between the normalised words `before` and the words `after`."""
    if before and before[-1] in gaps.BEFORE_NOUN:
        return gaps.NAME_PLACEHOLDER
    last = next((word for word in reversed(before) if word not in gaps.ADVERBS_BEFORE_VERB), "")
    has_two_objects = _starts_two_objects(*after)
    base, past = gaps.TWO_OBJECT_PLACEHOLDER if has_two_objects else gaps.ONE_OBJECT_PLACEHOLDER
    return base if last in gaps.BEFORE_BASE_FORM else past


def _starts_two_objects(first: str = "", second: str = "", third: str = "") -> bool:
    """Whether the words begin as "her a ring", "Ida a ring" and "the boy a cake" do."""
    if second in gaps.ARTICLES:
        return first in gaps.OBJECT_PRONOUNS or first.istitle()
    return first in gaps.NOUN_PHRASE_OPENERS and second.isalpha() and third in gaps.ARTICLES
