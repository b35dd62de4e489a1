"""The files of the two encoders' weights. Nothing here needs PyTorch."""

from narrative_spacy.defaults import BUNDLED
from narrative_spacy.outputs.weights import WeightsFormat

ENCODER_FILES = {name: BUNDLED / f"coref-{name}.npz" for name in ("small", "transformer")}
SMALL_FORMAT = WeightsFormat("small encoder", version=1, rounded=True)
"""The `vocabulary`, and under `network/` the values of a `SmallNetwork`."""
TRANSFORMER_FORMAT = WeightsFormat("encoder", version=1, rounded=True)
"""For each adapted layer, `down/NAME` and `up/NAME`, whose product is added to its weights; and
under `ranker/` the values of an `AntecedentRanker`.
"""
