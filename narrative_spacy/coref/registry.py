"""The resolvers by name. Nothing heavy is imported here."""

from pathlib import Path
from typing import NamedTuple

from narrative_spacy.defaults import BUNDLED
from narrative_spacy.errors import NarrativeError


class Resolver(NamedTuple):
    factory: str
    """The name of its spaCy component."""
    weights: Path
    """The path of its bundled weights."""
    needs_entities: bool
    reads_attention: bool
    gigabytes: int
    """The memory that it adds to a worker."""


RESOLVERS = {
    "builtin": Resolver("narrative_coref", BUNDLED / "coref.npz", False, True, 0),
    "coreferee": Resolver("narrative_coreferee", BUNDLED / "coreferee", True, False, 1),
}
NAMES = " or ".join(RESOLVERS)
FACTORIES = tuple(resolver.factory for resolver in RESOLVERS.values())


def find_resolver(name: str) -> Resolver:
    if name not in RESOLVERS:
        raise NarrativeError(f"coref must be {NAMES}, not {name!r}")
    return RESOLVERS[name]
