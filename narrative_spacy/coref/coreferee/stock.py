"""Reading the models that coreferee itself writes, without running any code from them."""

import pickle
from collections.abc import Callable, Mapping
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import Any

from coreferee.data_model import FeatureTable
from coreferee.manager import FEATURE_TABLE_FILENAME, THINC_MODEL_FILENAME
from coreferee.tendencies import create_thinc_model
from thinc.api import use_ops

from narrative_spacy.coref.coreferee.network import LAYERS, SQUEEZERS, stack_layers
from narrative_spacy.coref.coreferee.weights import BUNDLED, FILE, CorefereeWeights
from narrative_spacy.errors import NarrativeError

PACKAGE = "coreferee_model_en"
_VECTORS = {"md": "en_core_web_md", "lg": "en_core_web_lg", "trf": "en_core_web_lg"}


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
        features = _read_feature_table((folder / FEATURE_TABLE_FILENAME).read_bytes())
        with use_ops("numpy"):
            model = create_thinc_model().from_disk(folder / THINC_MODEL_FILENAME)
    except Exception as error:  # pickle and msgpack raise a dozen kinds for a damaged file
        raise NarrativeError(f"{folder}: damaged coreferee model; install it again") from error
    return CorefereeWeights(features, stack_layers([model], SQUEEZERS + LAYERS), vectors)


class _FeatureTableReader(pickle.Unpickler):
    """A pickle runs code only through the names that it imports, and this reader imports none."""

    def find_class(self, module: str, name: str) -> type:
        if (module, name) != (FeatureTable.__module__, FeatureTable.__name__):
            raise pickle.UnpicklingError(f"{module}.{name} is not a feature table")
        # An empty class receives the attributes. It is new each time, as a pickle can change it.
        return type("Attributes", (), {})


def _read_feature_table(content: bytes) -> dict[str, list[str]]:
    """The arguments of the `FeatureTable` that coreferee pickled as `content`."""
    table = FeatureTable(**vars(_FeatureTableReader(BytesIO(content)).load()))
    return {name: [str(value) for value in values] for name, values in vars(table).items()}
