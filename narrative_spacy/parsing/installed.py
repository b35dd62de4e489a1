"""Find the folder of an installed or saved spaCy pipeline, and read only its word vectors."""

import json
from collections.abc import Sequence
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from narrative_spacy.errors import NarrativeError

if TYPE_CHECKING:
    from spacy.vectors import Vectors

_SMALLEST_NORM = 1e-9


def pipeline_folder(name: str) -> Path:
    """The folder with the config of the installed package, or the saved pipeline, `name`."""
    spec = find_spec(name) if name.isidentifier() else None
    if spec is not None and spec.origin is not None:
        for config in sorted(Path(spec.origin).parent.glob(f"{name}-*/config.cfg")):
            return config.parent
    if (Path(name) / "config.cfg").is_file():
        return Path(name)
    if name.isidentifier() and not Path(name).exists():
        raise NarrativeError(
            f"the parser {name} is not installed: run `python -m spacy download {name}`"
        )
    raise NarrativeError(f"{name}: no config.cfg here; name a spaCy pipeline or its folder")


def pipeline_meta(folder: Path) -> dict[str, Any]:
    """The `meta.json` of a saved pipeline, read without spaCy. It is empty if there is none."""
    file = folder / "meta.json"
    return json.loads(file.read_bytes()) if file.is_file() else {}


def mean_vectors(pipeline: str, groups: Sequence[Sequence[str]]) -> np.ndarray:
    """For each group of spellings, the mean of their unit vectors, or zeros if none has one."""
    from spacy.strings import hash_string  # type: ignore[attr-defined]

    vectors = read_vectors(pipeline)
    means = np.zeros((len(groups), vectors.shape[1]), np.float32)
    for mean, spellings in zip(means, groups, strict=True):
        keys = [key for key in map(hash_string, spellings) if key in vectors.key2row]
        if keys:
            found = vectors.data[[vectors.key2row[key] for key in keys]]
            mean += (found / (np.linalg.norm(found, axis=1, keepdims=True) + _SMALLEST_NORM)).mean(
                axis=0
            )
    return means


@lru_cache(maxsize=1)
def read_vectors(pipeline: str) -> "Vectors":
    """The pipeline's word vectors, in main memory even after `spacy.require_gpu()`."""
    from spacy.vectors import Vectors
    from thinc.api import use_ops

    with use_ops("numpy"):
        vectors = Vectors().from_disk(pipeline_folder(pipeline) / "vocab", exclude=["strings"])
    if not vectors.key2row:
        raise NarrativeError(f"{pipeline} has no word vectors; name a pipeline that has, or none")
    return vectors
