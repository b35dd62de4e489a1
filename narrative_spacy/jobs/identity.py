"""What an extraction's result depends on, found without importing spaCy."""

import hashlib
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from typing import Any

from narrative_spacy import defaults
from narrative_spacy.coref.registry import RESOLVERS
from narrative_spacy.parsing.installed import pipeline_folder
from narrative_spacy.texts.inputs import InputFile

EXTRACTION_VERSION = 3
"""Raise this with any change to the code or the bundled weights that changes what is extracted."""

_CODE = ("english", "texts", "parsing", "coref", "extraction")
"""The packages that decide what is extracted."""


def digest(paths: Iterable[Path]) -> str:
    hasher = hashlib.sha256()
    for path in paths:
        with path.open("rb") as stream:
            while block := stream.read(1 << 20):
                hasher.update(block)
    return hasher.hexdigest()[:32]


def input_identity(file: InputFile) -> list[str]:
    try:
        return [file.name, digest([file.path])]
    except OSError:  # the reader lists it as a failure
        return [file.name, "unreadable"]


def pipeline_identity(parser: str, coref: str, coref_weights: str | None = None) -> dict[str, str]:
    folder = pipeline_folder(parser)
    # A package's folder is named for its version. One that is trained again keeps both.
    is_package = folder != Path(parser)
    bundled = [defaults.BUNDLED / "coref-lexicon.npz", *(r.weights for r in RESOLVERS.values())]
    own = [Path(coref_weights).expanduser()] if coref_weights else []
    # Installs from git share a version number.
    code = [defaults.BUNDLED.parent / layer for layer in _CODE]
    return {
        "narrative-spacy": metadata.version("narrative-spacy"),
        "spacy": metadata.version("spacy"),
        "parser": folder.name if is_package else digest(_files([folder])),
        "coref": coref,
        "extraction code": digest(path for path in _files(code) if path.suffix == ".py"),
        "realis weights": digest([defaults.REALIS_WEIGHTS]),
        "coref weights": digest(_files([*bundled, *own])),
    }


def _files(roots: Iterable[Path]) -> list[Path]:
    return sorted(path for root in roots for path in (root, *root.rglob("*")) if path.is_file())


def difference(old: dict[str, Any], new: dict[str, Any]) -> str | None:
    """The first setting that sets two extractions apart, in words."""
    for key, value in new.items():
        if (before := old.get(key)) != value:
            return f"{key} was {before!r} and is now {value!r}"
    return None
