"""Weights for coreferee in our format: one NumPy archive, which loads without running code."""

import io
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from narrative_spacy import defaults
from narrative_spacy.coref.coreferee.network import LAYERS, SQUEEZERS, Arrays
from narrative_spacy.errors import NarrativeError

FORMAT = 1
FILE = "coreferee.npz"
BUNDLED = defaults.BUNDLED / "coreferee"
_LAYERS_BY_VECTORS = {
    None: LAYERS,
    "en_core_web_md": SQUEEZERS + LAYERS,
    "en_core_web_lg": SQUEEZERS + LAYERS,
}


@dataclass(frozen=True)
class Weights:
    features: dict[str, list[str]]
    """The arguments of coreferee's `FeatureTable`."""
    arrays: Arrays
    vectors: str | None = None
    """The pipeline whose word vectors the network was trained on, if any."""

    def to_bytes(self) -> bytes:
        meta = {"format": FORMAT, "features": self.features, "vectors": self.vectors}
        archive = io.BytesIO()
        np.savez(archive, meta=np.array(json.dumps(meta).encode()), **self.arrays)  # type: ignore[arg-type]
        return archive.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes, source: str) -> "Weights":
        """`source` is named in errors."""
        try:
            archive = np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False)
            meta = json.loads(archive["meta"].item())
            if meta["format"] == FORMAT:
                layers = _LAYERS_BY_VECTORS[meta["vectors"]]
                names = [layer + part for layer in layers for part in ("", "_bias")]
                arrays = {name: archive[name] for name in names}
                return cls(meta["features"], arrays, meta["vectors"])
        except Exception as error:  # zipfile and NumPy raise a dozen kinds for a damaged archive
            raise NarrativeError(
                f"{source}: damaged coreferee weights; restore them or run train-coreferee again"
            ) from error
        raise NarrativeError(
            f"{source}: coreferee weights of format {meta['format']}, but this version reads "
            f"format {FORMAT}; upgrade narrative-spacy or run train-coreferee again"
        )

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / FILE).write_bytes(self.to_bytes())

    @classmethod
    def load(cls, folder: Path) -> "Weights":
        if not (folder / FILE).is_file():
            raise NarrativeError(
                f"{folder}: no coreferee weights ({FILE}); name a folder that train-coreferee wrote"
            )
        return cls.from_bytes((folder / FILE).read_bytes(), str(folder / FILE))
