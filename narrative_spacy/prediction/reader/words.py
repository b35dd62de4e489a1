"""The words that the reader knows, and the classes that stand for all others."""

from collections.abc import Mapping

from narrative_spacy.english.typography import with_keyboard_marks
from narrative_spacy.parsing.tidy import GAP

EDGE = "<edge>"
"""Stands before a text's first word and after its last."""
_SUFFIXES = ("ly", "ing", "ed", "s")
CLASSES = (EDGE, GAP, "<name>", "<number>", "<word>", *(f"<{suffix}>" for suffix in _SUFFIXES))
EDGE_ID, GAP_ID = CLASSES.index(EDGE), CLASSES.index(GAP)


def folded(word: str) -> str:
    """`word` in lower case, with ASCII quotation marks and dashes."""
    return with_keyboard_marks(word.lower())


def word_id(word: str, ids: Mapping[str, int]) -> int:
    """The id of `word`, or that of its class if `ids` lacks it."""
    found = ids.get(folded(word))
    return ids[_class_of(word)] if found is None else found


def _class_of(word: str) -> str:
    if word[:1].isupper():
        return "<name>"
    if word[:1].isdigit():
        return "<number>"
    return next((f"<{suffix}>" for suffix in _SUFFIXES if word.endswith(suffix)), "<word>")


def head_spelling(name: str, head: str) -> str:
    """The word that the reader reads for an entity: its `head`, or the class of a proper name."""
    return "<name>" if f" {head.title()}" in f" {name}" and head != "i" else head
