"""Chains from whatever a caller has: `Chains`, lists of events, or paths."""

from os import PathLike
from typing import Any

from narrative_spacy.corpus.chains import Chains


def as_chains(source: Any, *, words: bool) -> Chains:
    """Return `source` as `Chains`. `words` keeps the arguments of events read from files."""
    if isinstance(source, Chains):
        return source
    items: list[Any] = [source] if isinstance(source, str | PathLike) else list(source)
    if items and all(isinstance(item, str | PathLike) for item in items):
        from narrative_spacy.corpus.chain_files import read_chains  # loads Arrow

        return read_chains(items, words=words)
    return Chains.from_lists(items)
