"""Chains from whatever a caller has: `Chains`, lists of events, `Doc`s or paths."""

from typing import Any

from narrative_spacy.corpus.chains import Chains
from narrative_spacy.corpus.given import kind_and_items


def as_chains(source: Any, *, words: bool) -> Chains:
    """Return `source` as `Chains`. `words` keeps the arguments of events from files or `Doc`s."""
    if isinstance(source, Chains):
        return source
    kind, items = kind_and_items(source)
    if kind == "other":
        return Chains.from_lists(items)
    from narrative_spacy.corpus.chain_files import read_chains  # loads Arrow

    return read_chains(items, words=words)
