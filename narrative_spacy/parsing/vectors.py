"""A spaCy pipeline's word vectors, without the rest of it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from narrative_spacy.errors import NarrativeError
from narrative_spacy.parsing.locate import pipeline_folder

if TYPE_CHECKING:
    from spacy.vectors import Vectors


def mean_vectors(pipeline: str, groups: Sequence[Sequence[str]]) -> np.ndarray:
    """For each group of spellings, the mean of their unit vectors, or zeros if none has one."""
    from spacy.strings import hash_string  # type: ignore[attr-defined]

    vectors = _vectors(pipeline)
    means = np.zeros((len(groups), vectors.shape[1]), np.float32)
    for mean, spellings in zip(means, groups, strict=True):
        keys = [key for key in map(hash_string, spellings) if key in vectors.key2row]
        if keys:
            found = vectors.data[[vectors.key2row[key] for key in keys]]
            mean += (found / (np.linalg.norm(found, axis=1, keepdims=True) + 1e-9)).mean(axis=0)
    return means


@lru_cache(maxsize=1)
def _vectors(pipeline: str) -> "Vectors":
    from spacy.vectors import Vectors

    vectors = Vectors().from_disk(pipeline_folder(pipeline) / "vocab", exclude=["strings"])
    if not vectors.key2row:
        raise NarrativeError(f"{pipeline} has no word vectors; name a pipeline that has, or none")
    return vectors
