"""Weights for coreferee: ours, a NumPy archive that runs no code, and coreferee's own.

coreferee's format holds a pickle, so it is read only at the user's wish.
"""

import io
import json
import pickle
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from coreferee.manager import FEATURE_TABLE_FILENAME, THINC_MODEL_FILENAME
from coreferee.tendencies import create_thinc_model
from thinc.api import use_ops

from narrative_spacy.coref.coreferee.network import LAYERS, SQUEEZERS, Arrays, stack_layers
from narrative_spacy.coref.registry import RESOLVERS
from narrative_spacy.errors import NarrativeError

FORMAT = 1
FILE = "coreferee.npz"
BUNDLED = RESOLVERS["coreferee"].weights
_LAYERS_BY_VECTORS = {
    None: LAYERS,
    "en_core_web_md": SQUEEZERS + LAYERS,
    "en_core_web_lg": SQUEEZERS + LAYERS,
}

PACKAGE = "coreferee_model_en"
_VECTORS = {"md": "en_core_web_md", "lg": "en_core_web_lg", "trf": "en_core_web_lg"}


@dataclass(frozen=True)
class CorefereeWeights:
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
    def from_bytes(cls, data: bytes, source: str) -> "CorefereeWeights":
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
    def load(cls, folder: Path) -> "CorefereeWeights":
        if not (folder / FILE).is_file():
            raise NarrativeError(
                f"{folder}: no coreferee weights ({FILE}); name a folder that train-coreferee wrote"
            )
        return cls.from_bytes((folder / FILE).read_bytes(), str(folder / FILE))


def choose_weights(
    choice: str | None, parser_meta: Callable[[], Mapping[str, Any]]
) -> CorefereeWeights:
    """The bundled weights, coreferee's "released" ones, or those in a folder."""
    folder = released_folder() if choice == "released" else Path(choice or BUNDLED).expanduser()
    if (folder / FILE).is_file() or not is_stock(folder):
        return CorefereeWeights.load(folder)
    return read_stock(folder, parser_meta())


def is_stock(folder: Path) -> bool:
    """Whether `folder` holds one of coreferee's models, or several as its package does."""
    return (folder / FEATURE_TABLE_FILENAME).is_file() or any(
        folder.glob(f"*/{FEATURE_TABLE_FILENAME}")
    )


def released_folder() -> Path:
    package = find_spec(PACKAGE)
    if package is None or not package.submodule_search_locations:
        raise NarrativeError(
            f"coreferee's released weights ({PACKAGE}) are not installed; "
            "run: python -m coreferee install en"
        )
    return Path(package.submodule_search_locations[0])


def read_stock(folder: Path, parser_meta: Mapping[str, Any]) -> CorefereeWeights:
    """Convert the model in `folder`, or the one among its subfolders that suits the parser."""
    size = parser_meta["name"].removeprefix("core_web_")
    if not (folder / FEATURE_TABLE_FILENAME).is_file():
        major, minor, *_ = parser_meta["version"].split(".")
        folder /= f"{size}_{major}_{minor}_0"
    # coreferee names a model's folder after the pipeline that it was trained with.
    vectors = _VECTORS.get(folder.name.partition("_")[0]) or _VECTORS.get(size)
    if vectors is None or folder.name.startswith("sm_") or not is_stock(folder):
        raise NarrativeError(
            f"{folder}: no coreferee model for en_{parser_meta['name']} {parser_meta['version']}; "
            "parse with en_core_web_md, lg or trf, or leave `weights` unset for the bundled ones"
        )
    try:
        table = pickle.loads((folder / FEATURE_TABLE_FILENAME).read_bytes())
        with use_ops("numpy"):
            model = create_thinc_model().from_disk(folder / THINC_MODEL_FILENAME)
    except (pickle.UnpicklingError, EOFError, OSError, ValueError) as error:
        raise NarrativeError(f"{folder}: damaged coreferee model; install it again") from error
    return CorefereeWeights(vars(table), stack_layers([model], SQUEEZERS + LAYERS), vectors)
