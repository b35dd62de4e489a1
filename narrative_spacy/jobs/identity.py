"""What an extraction's result depends on. Nothing here imports spaCy, so a rerun starts fast."""

from importlib import metadata
from pathlib import Path
from typing import Any

from narrative_spacy.outputs.edits import file_digest
from narrative_spacy.parsing.installed import pipeline_folder
from narrative_spacy.texts.inputs import InputFile

EXTRACTION_VERSION = 3
"""Raise this with any change to the code or the bundled weights that changes what is extracted.

`extract` then no longer adds to the folders that earlier versions made.
"""
_VERSION_SETTING = "extraction version"


def input_identity(file: InputFile) -> list[str]:
    """Return an input's path, name and a digest of its bytes. The shards depend on all three."""
    try:
        content = file_digest([file.path])
    except OSError:  # the reader lists it as a failure
        content = "unreadable"
    return [file.source, file.name, content]


def pipeline_identity(parser: str, coref: str, coref_weights: str | None = None) -> dict[str, Any]:
    """Return the settings of the pipeline that decide the chains.

    An installed parser is known by its name and version, and a user's own parser and weights by
    digests of their files. EXTRACTION_VERSION stands for our code and the bundled weights.
    """
    folder = pipeline_folder(parser)
    is_installed = folder != Path(parser)
    major, minor, *_ = metadata.version("spacy").split(".")
    return {
        _VERSION_SETTING: EXTRACTION_VERSION,
        "spacy": f"{major}.{minor}",
        "parser": folder.name if is_installed else _content_digest(folder),
        "coref": coref,
        "coref weights": _content_digest(Path(coref_weights)) if coref_weights else "bundled",
    }


def _content_digest(path: Path) -> str:
    """Return a digest of a file, or of the files in a folder other than hidden ones."""
    path = path.expanduser()
    return file_digest(sorted(file for file in (path, *path.rglob("[!.]*")) if file.is_file()))


def describe_change(old: dict[str, Any], new: dict[str, Any]) -> str | None:
    """Return in words the first difference between two extractions' settings, or None."""
    if old.get(_VERSION_SETTING) != new.get(_VERSION_SETTING):
        # Releases up to 0.2.0 recorded their own number instead of an extraction version.
        number = old.get("narrative-spacy")
        release = f"narrative-spacy {number}" if number else "another release"
        return (
            f"made by {release}, whose chains differ from this release's; "
            "the other commands still read it"
        )
    for key, value in new.items():
        if (before := old.get(key)) != value:
            return f"{key} was {before!r} and is now {value!r}"
    return None
