"""The resolver's networks, and their file.

The file names the features that each network reads. A feature that it does not name has no effect,
so weights still load after a feature is added. A feature that changes its meaning needs a new name.
"""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from narrative_spacy.coref.builtin import features
from narrative_spacy.coref.cast import fragments
from narrative_spacy.coref.dialogue import scene
from narrative_spacy.coref.network import VALUES, Network
from narrative_spacy.coref.registry import RESOLVERS
from narrative_spacy.errors import NarrativeError
from narrative_spacy.outputs.weights import StoredWeights, WeightsFormat

FORMAT = WeightsFormat("resolver", version=3, unmarked_version=lambda file: int(file["format"]))
FEATURES = {
    "antecedents": features.FEATURES,
    "speakers": scene.FEATURES,
    "fragments": fragments.FEATURES,
}
_ARRAYS = [array.name for array in fields(Network)]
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

    def to_bytes(self) -> bytes:
        values: dict[str, Any] = {}
        for name, read in FEATURES.items():
            network = getattr(self, name)
            values[f"{name}.features"] = list(read)
            values |= {f"{name}.{array}": getattr(network, array) for array in _ARRAYS}
        return FORMAT.to_bytes(values)

    @classmethod
    def from_bytes(cls, content: bytes, source: str) -> "Weights":
        """`source` names the content in an error."""
        with FORMAT.open(content, source) as stored:
            return cls(**{name: _network(stored, name) for name in FEATURES})

    @classmethod
    def load(cls, path: Path) -> "Weights":
        if not path.is_file():
            raise NarrativeError(f"{path}: is not a file; name one written by `train-coref`")
        return cls.from_bytes(path.read_bytes(), str(path))


def _network(stored: StoredWeights, name: str) -> Network:
    """A stored network, with its embeddings in the order of today's features."""
    known = FEATURES[name]
    if stored.version == 1:
        read = [
            feature
            for group, count in _FORMAT_1[name].items()
            for feature in [each for each in known if each.startswith(f"{group}.")][:count]
        ]
    else:
        read = list(stored[f"{name}.features"])
    table, *layers = (stored[f"{name}.{array}"] for array in _ARRAYS)
    embeddings = np.zeros((len(known), VALUES, table.shape[1]), np.float32)
    embeddings[[known.index(feature) for feature in read]] = table.reshape(len(read), VALUES, -1)
    return Network(embeddings.reshape(-1, table.shape[1]), *layers)


@cache
def bundled_weights() -> Weights:
    return Weights.load(RESOLVERS["builtin"].weights)
