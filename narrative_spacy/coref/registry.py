"""The resolvers by name. Nothing heavy is imported here."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from narrative_spacy.defaults import BUNDLED
from narrative_spacy.errors import NarrativeError

BACKBONE, BACKBONE_VERSION = "en_core_web_trf", "3.8"
"""The pipeline whose transformer the "transformer" encoder adapts."""


class Resolver(NamedTuple):
    name: str
    factory: str
    """The name of its spaCy component."""
    weights: Path
    """The path of its bundled weights."""
    settings: Mapping[str, Any]
    """The settings of its component."""
    needs_entities: bool = False
    gigabytes: int = 0
    """The memory that it adds to a worker."""


_WEIGHTS = BUNDLED / "coref.npz"
RESOLVERS = {
    resolver.name: resolver
    for resolver in (
        Resolver("builtin", "narrative_coref", _WEIGHTS, {"encoder": "small"}),
        Resolver("transformer", "narrative_coref", _WEIGHTS, {"encoder": "transformer"}, False, 2),
        Resolver("coreferee", "narrative_coreferee", BUNDLED / "coreferee", {}, True, 1),
    )
}
NAMES = f"{', '.join(RESOLVERS)} or auto"
FACTORIES = tuple(dict.fromkeys(resolver.factory for resolver in RESOLVERS.values()))


def find_resolver(name: str, parser: Path) -> Resolver:
    """The resolver `name`. "auto" is "transformer" if the folder `parser` holds `BACKBONE`."""
    if name == "auto":
        from narrative_spacy.parsing.installed import pipeline_meta  # it imports NumPy

        name = "transformer" if is_backbone(pipeline_meta(parser)) else "builtin"
    if name not in RESOLVERS:
        raise NarrativeError(f"coref must be {NAMES}, not {name!r}")
    return RESOLVERS[name]


def is_backbone(meta: Mapping[str, Any]) -> bool:
    """Whether a pipeline's `meta` gives the name and the version of `BACKBONE`."""
    is_version = meta.get("version", "").startswith(f"{BACKBONE_VERSION}.")
    return is_version and f"{meta.get('lang')}_{meta.get('name')}" == BACKBONE
