"""coreferee's ensemble of pair scorers, in NumPy."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from thinc.api import Model

from narrative_spacy.coref.coreferee.pairs import Floats, Pairs

LAYERS = ("first", "second", "last")
SQUEEZERS = ("pronoun_first", "pronoun_second", "antecedent_first", "antecedent_second")
"""The layers that reduce each word vector to three numbers. Weights without vectors have none."""

Arrays = dict[str, Floats]
"""For each layer, `NAME` of shape (members, inputs, outputs) and `NAME_bias` (members, outputs)."""

_BLOCK = 256  # pairs scored at once, so that their hidden layer stays in the processor's cache


def stack_layers(models: Sequence[Model], names: Sequence[str]) -> Arrays:
    """The arrays of Thinc `models` whose layers, in order, are `names` once for each member."""
    nodes = (node for model in models for node in model.walk(order="dfs_pre"))
    layers = [node for node in nodes if node.has_param("W")]
    arrays = {}
    for place, name in enumerate(names):
        members = layers[place :: len(names)]
        arrays[name] = np.array([np.asarray(layer.get_param("W")).T for layer in members])
        arrays[f"{name}_bias"] = np.array([layer.get_param("b") for layer in members])
    return arrays


def probabilities(arrays: Arrays, pairs: Pairs) -> Floats:
    """For each pair, the members' mean probability that the pronoun has that antecedent."""
    scores = np.zeros((len(arrays["first"]), len(pairs.pronoun)), np.float32)
    # The first layer is a sum over its inputs, so a mention's share is worked out only once.
    squeezed, width = (3 if SQUEEZERS[0] in arrays else 0), pairs.mentions.shape[1]
    *shares, between = np.split(arrays["first"], np.cumsum([squeezed] * 2 + [width] * 2), axis=1)
    pronouns, pronoun = np.unique(pairs.pronoun, return_inverse=True)
    as_pronoun = pairs.mentions[pronouns] @ shares[2] + arrays["first_bias"][:, None]
    as_antecedent = pairs.mentions @ shares[3]
    if squeezed:
        as_pronoun += _squeeze(arrays, "pronoun", pairs.vectors[pronouns]) @ shares[0]
        as_antecedent += _squeeze(arrays, "antecedent", pairs.vectors) @ shares[1]
    for start in range(0, len(pronoun), _BLOCK):
        block = slice(start, start + _BLOCK)
        hidden = pairs.between[block] @ between
        hidden += as_pronoun[:, pronoun[block]]
        hidden += as_antecedent[:, pairs.antecedent[block]]
        hidden = _relu(_affine(arrays, "second", _relu(hidden)))
        scores[:, block] = _affine(arrays, "last", hidden)[..., 0]
    return softmax(scores, pairs.starts).mean(axis=0)


def softmax(scores: Floats, starts: NDArray[np.intp]) -> Floats:
    """Softmax over each run of columns, given the runs' first columns."""
    lengths = np.diff(starts, append=scores.shape[1])
    odds = np.exp(scores - np.maximum.reduceat(scores, starts, axis=1).repeat(lengths, axis=1))
    odds /= np.add.reduceat(odds, starts, axis=1).repeat(lengths, axis=1)
    return odds


def _squeeze(arrays: Arrays, side: str, vectors: Floats) -> Floats:
    hidden = _relu(_affine(arrays, f"{side}_first", vectors))
    return _relu(_affine(arrays, f"{side}_second", hidden))


def _affine(arrays: Arrays, layer: str, inputs: Floats) -> Floats:
    return inputs @ arrays[layer] + arrays[f"{layer}_bias"][:, None]


def _relu(values: Floats) -> Floats:
    return np.maximum(values, 0, out=values)
