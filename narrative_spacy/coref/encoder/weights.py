"""The file of the transformer encoder's trained parts. Nothing here needs PyTorch."""

from narrative_spacy.defaults import BUNDLED
from narrative_spacy.outputs.weights import WeightsFormat

ENCODER_FILE = BUNDLED / "coref-transformer.npz"
FORMAT = WeightsFormat("encoder", version=1, rounded=True)
"""For each adapted layer, `down/NAME` and `up/NAME`, whose product is added to its weights; and
under `ranker/` the values of an `AntecedentRanker`.
"""
