"""Finding the transformer that the encoder runs on. PyTorch is imported only then."""

from collections.abc import Mapping
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.util import get_model_meta, load_config, load_model_from_path

from narrative_spacy.coref.encoder.weights import TRANSFORMER_FORMAT
from narrative_spacy.coref.registry import BACKBONE, BACKBONE_VERSION, is_backbone
from narrative_spacy.errors import NarrativeError
from narrative_spacy.parsing.hardware import Hardware
from narrative_spacy.parsing.installed import pipeline_folder

if TYPE_CHECKING:
    from narrative_spacy.coref.encoder.transformer.backbone import Backbone
    from narrative_spacy.coref.encoder.transformer.encoder import TransformerEncoder


def load_encoder(
    parser: Language, weights: bytes, settings: Mapping[str, Any]
) -> "TransformerEncoder":
    """The encoder with the trained `weights`, under the `settings` of `narrative_parser`.

    It shares the transformer of `parser` if that is an unchanged en_core_web_trf.
    """
    if not find_spec("spacy_curated_transformers"):
        raise _not_installed()
    from narrative_spacy.coref.encoder.transformer.backbone import Backbone
    from narrative_spacy.coref.encoder.transformer.encoder import TransformerEncoder

    precision, gpu = settings.get("precision", "auto"), settings.get("gpu")
    hardware = Hardware(transformer=True, precision=precision, gpu=gpu)
    has_backbone = is_backbone(parser.meta) and "transformer" in parser.component_names
    if not (has_backbone and (backbone := Backbone(parser)).is_stock):
        with hardware.device():
            backbone = installed_backbone()
    with TRANSFORMER_FORMAT.open(weights, "the saved encoder") as stored:
        return TransformerEncoder(backbone, stored, hardware, settings.get("fast_paths", True))


def installed_backbone() -> "Backbone":
    """The transformer of the installed en_core_web_trf, without its other components."""
    from narrative_spacy.coref.encoder.transformer.backbone import Backbone

    if not find_spec(BACKBONE) or not is_backbone(get_model_meta(pipeline_folder(BACKBONE))):
        raise _not_installed()
    folder = pipeline_folder(BACKBONE)
    others = set(load_config(folder / "config.cfg")["components"]) - {"transformer"}
    return Backbone(load_model_from_path(folder, exclude=sorted(others)))


def _not_installed() -> NarrativeError:
    return NarrativeError(
        f"the transformer resolver needs {BACKBONE} {BACKBONE_VERSION} and the extra [trf]: "
        'run `make setup-trf`, or choose the resolver "builtin"'
    )
