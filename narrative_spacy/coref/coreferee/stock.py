"""Weights in coreferee's own format. They hold a pickle: read them only at the user's wish."""

import pickle
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from coreferee.manager import FEATURE_TABLE_FILENAME, THINC_MODEL_FILENAME
from coreferee.tendencies import create_thinc_model

from narrative_spacy.coref.coreferee.network import LAYERS, SQUEEZERS, stack_layers
from narrative_spacy.coref.coreferee.weights import Weights
from narrative_spacy.errors import NarrativeError

PACKAGE = "coreferee_model_en"
_VECTORS = {"md": "en_core_web_md", "lg": "en_core_web_lg", "trf": "en_core_web_lg"}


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


def read_stock(folder: Path, parser_meta: Mapping[str, Any]) -> Weights:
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
        model = create_thinc_model().from_disk(folder / THINC_MODEL_FILENAME)
    except (pickle.UnpicklingError, EOFError, OSError, ValueError) as error:
        raise NarrativeError(f"{folder}: damaged coreferee model; install it again") from error
    return Weights(vars(table), stack_layers([model], SQUEEZERS + LAYERS), vectors)
