"""The resolver's networks, and their file: NumPy arrays, with no pickle.

The file names the features that each network reads. One that it does not name counts for nothing,
so weights outlive the addition of a feature. A feature that changes its meaning needs a new name.
"""

import io
import zlib
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from narrative_spacy.coref.builtin import features, reranking
from narrative_spacy.coref.cast import fragments
from narrative_spacy.coref.dialogue import scene
from narrative_spacy.coref.network import VALUES, Network
from narrative_spacy.coref.registry import RESOLVERS
from narrative_spacy.errors import NarrativeError

FORMAT = 2
FEATURES = {
    "antecedents": features.FEATURES,
    "speakers": scene.FEATURES,
    "fragments": fragments.FEATURES,
    "attention": reranking.FEATURES,
}
_FORMAT_1 = {
    "antecedents": {"use": 10, "noun": 6, "place": 2, "last_use": 10, "last_noun": 6, "pair": 23},
    "speakers": {"speaker": 14, "hearer": 14},
    "fragments": {"fragment": 6, "pair": 14},
}
"""Format 1 named no features: it read this many from the start of each group."""


@dataclass(frozen=True)
class Weights:
    antecedents: Network
    speakers: Network
    fragments: Network
    attention: Network | None = None

    def to_bytes(self) -> bytes:
        names = [name for name in FEATURES if getattr(self, name)]
        arrays: dict[str, Any] = {
            f"{name}.features": np.array(FEATURES[name]) for name in names
        } | {
            f"{name}.{array.name}": getattr(getattr(self, name), array.name)
            for name in names
            for array in fields(Network)
        }
        content = io.BytesIO()
        np.savez_compressed(content, format=FORMAT, **arrays)
        return content.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes, source: str) -> "Weights":
        """`source` names the content in an error."""
        try:
            arrays = dict(np.lib.npyio.NpzFile(io.BytesIO(content)))
            if (version := int(arrays["format"])) <= FORMAT:
                names = (n for n in FEATURES if n != "attention" or f"{n}.output" in arrays)
                return cls(**{name: _network(arrays, name, version) for name in names})
        except (BadZipFile, zlib.error, KeyError, ValueError, EOFError) as error:
            raise NarrativeError(
                f"{source}: is damaged, or is not a file of weights from `train-coref`"
            ) from error
        raise NarrativeError(f"{source}: has format {version}; upgrade narrative-spacy to read it")

    @classmethod
    def load(cls, path: Path) -> "Weights":
        if not path.is_file():
            raise NarrativeError(f"{path}: is not a file; name one written by `train-coref`")
        return cls.from_bytes(path.read_bytes(), str(path))


def _network(arrays: dict[str, np.ndarray], name: str, version: int) -> Network:
    """A stored network, with its embeddings in the order of today's features."""
    known = FEATURES[name]
    if version == 1:
        read = [
            feature
            for group, count in _FORMAT_1[name].items()
            for feature in [each for each in known if each.startswith(f"{group}.")][:count]
        ]
    else:
        read = arrays[f"{name}.features"].tolist()
    stored, *layers = (arrays[f"{name}.{array.name}"] for array in fields(Network))
    embeddings = np.zeros((len(known), VALUES, stored.shape[1]), np.float32)
    embeddings[[known.index(feature) for feature in read]] = stored.reshape(len(read), VALUES, -1)
    return Network(embeddings.reshape(-1, stored.shape[1]), *layers)


@cache
def bundled_weights() -> Weights:
    return Weights.load(RESOLVERS["builtin"].weights)
