"""A model on disk: a folder with model.json and plain arrays."""

import json
import zlib
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from narrative_spacy.atomic import check_replaceable, new_folder
from narrative_spacy.errors import NarrativeError
from narrative_spacy.model.statistics import Arrays

FORMAT_VERSION = 1
MANIFEST = "model.json"


class UnreadableModelError(NarrativeError):
    """The folder holds no model, or one in another format."""


def check_destination(path: Path) -> None:
    """Refuse a `path` that holds anything but one of our models."""
    check_replaceable(path, MANIFEST)
    if _is_foreign(path / MANIFEST):
        raise NarrativeError(f"{path}: holds another program's {MANIFEST}; choose a new folder")


def write_model(path: Path, description: dict[str, Any], groups: dict[str, Arrays]) -> None:
    """Write JSON-safe `description` and named groups of arrays, whole or not at all."""
    check_destination(path)
    with new_folder(path, MANIFEST, stale="arrays/*.npy") as folder:
        (folder / "arrays").mkdir()
        checksums: dict[str, dict[str, int]] = {group: {} for group in groups}
        for group, arrays in groups.items():
            for name, array in arrays.items():
                buffer = BytesIO()
                np.save(buffer, array, allow_pickle=False)
                _array_file(folder, group, name).write_bytes(buffer.getbuffer())
                checksums[group][name] = zlib.crc32(buffer.getbuffer())
        manifest = {"format_version": FORMAT_VERSION, "arrays": checksums, **description}
        (folder / MANIFEST).write_text(json.dumps(manifest, sort_keys=True) + "\n", "ascii")


def _is_foreign(manifest: Path) -> bool:
    """The name is a common one. A manifest that is no longer JSON counts as a damaged model."""
    try:
        return "format_version" not in json.loads(manifest.read_bytes())
    except (OSError, ValueError, TypeError):
        return False


def read_model(path: Path) -> tuple[dict[str, Any], dict[str, Arrays]]:
    """What `write_model` was given. Damage raises ValueError, KeyError or the like."""
    if not (path / MANIFEST).is_file():
        cause = f"not a model folder (it has no {MANIFEST})" if path.exists() else "no such model"
        raise UnreadableModelError(f"{path}: {cause}; make one with `narrative-spacy train`")
    manifest = json.loads((path / MANIFEST).read_bytes())
    if manifest["format_version"] != FORMAT_VERSION:
        raise UnreadableModelError(
            f"{path}: model format {manifest['format_version']} is not format {FORMAT_VERSION}; "
            "upgrade narrative-spacy, or train the model again"
        )
    groups = {
        group: {name: _read(_array_file(path, group, name), crc) for name, crc in arrays.items()}
        for group, arrays in manifest["arrays"].items()
    }
    return manifest, groups


def _array_file(folder: Path, group: str, name: str) -> Path:
    return folder / "arrays" / quote(f"{group}.{name}.npy", safe="")


def _read(file: Path, checksum: int) -> np.ndarray:
    content = file.read_bytes()
    if zlib.crc32(content) != checksum:
        raise ValueError(f"{file.name} fails its checksum")
    return np.load(BytesIO(content), allow_pickle=False)
