"""Our file of weights for coreferee's network."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from narrative_spacy.coref.coreferee.network import LAYERS, SQUEEZERS, Arrays
from narrative_spacy.coref.registry import RESOLVERS
from narrative_spacy.errors import NarrativeError
from narrative_spacy.outputs.weights import WeightsFormat

FILE = "coreferee.npz"
BUNDLED = RESOLVERS["coreferee"].weights
_LAYERS_BY_VECTORS = {
    None: LAYERS,
    "en_core_web_md": SQUEEZERS + LAYERS,
    "en_core_web_lg": SQUEEZERS + LAYERS,
}


def _format_1_settings(file: Any) -> dict[str, Any]:
    """Format 1 kept its version, `features` and `vectors` together in one member."""
    return json.loads(file["meta"].item())


FORMAT = WeightsFormat(
    "coreferee",
    version=2,
    compressed=False,
    unmarked_version=lambda file: _format_1_settings(file)["format"],
)


@dataclass(frozen=True)
class CorefereeWeights:
    features: dict[str, list[str]]
    """The arguments of coreferee's `FeatureTable`."""
    arrays: Arrays
    vectors: str | None = None
    """The pipeline whose word vectors the network was trained on, if any."""

    def to_bytes(self) -> bytes:
        return FORMAT.to_bytes({"features": self.features, "vectors": self.vectors, **self.arrays})

    @classmethod
    def from_bytes(cls, data: bytes, source: str) -> "CorefereeWeights":
        """`source` is named in errors."""
        with FORMAT.open(data, source) as stored:
            settings = _format_1_settings(stored) if stored.version == 1 else stored
            layers = _LAYERS_BY_VECTORS[settings["vectors"]]
            names = [layer + part for layer in layers for part in ("", "_bias")]
            arrays = {name: stored[name] for name in names}
            return cls(settings["features"], arrays, settings["vectors"])

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / FILE).write_bytes(self.to_bytes())

    @classmethod
    def load(cls, folder: Path) -> "CorefereeWeights":
        if not (folder / FILE).is_file():
            raise NarrativeError(
                f"{folder}: no coreferee weights ({FILE}); name a folder that train-coreferee wrote"
            )
        return cls.from_bytes((folder / FILE).read_bytes(), str(folder / FILE))
