"""The strings behind spaCy's hashes. Its own store decodes a new object at every look-up."""

from collections.abc import Callable, Iterable

from spacy.strings import StringStore

from narrative_spacy.parsing.memo import MOST_KEYS

_known: dict[int, str] = {}
"""A hash means the same in every vocabulary."""


def spellings(strings: StringStore, keys: Iterable[int]) -> Callable[[int], str]:
    """A quick `strings.__getitem__` for these `keys`."""
    global _known
    if len(known := _known) > MOST_KEYS:
        known = _known = {}
    for key in set(keys).difference(known):
        known[key] = strings[key]
    return known.__getitem__
