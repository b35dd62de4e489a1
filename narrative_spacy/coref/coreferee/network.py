"""coreferee's ensemble in NumPy, and its input: each pronoun with its possible antecedents."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from coreferee.data_model import FeatureTable, Mention
from coreferee.rules import RulesAnalyzer
from coreferee.tendencies import TendenciesAnalyzer
from numpy.typing import NDArray
from spacy.strings import get_string_id
from spacy.vectors import Vectors
from thinc.api import Model

from narrative_spacy.coref.coreferee.passage import Passage, Word
from narrative_spacy.coref.network import softmax

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Pairs:
    """coreferee builds both mentions' features anew for every pair. Here each has one row."""

    mentions: Floats
    """(mentions, features): coreferee's feature map, then its position map."""
    vectors: Floats
    """(mentions, width): the mean vector of the mention's lemmas."""
    pronoun: NDArray[np.intp]
    """(pairs,): a row of `mentions`. The pairs of one pronoun stand together."""
    antecedent: NDArray[np.intp]
    between: Floats
    """(pairs, 5): coreferee's compatibility map."""

    @property
    def starts(self) -> NDArray[np.intp]:
        """The first pair of each pronoun."""
        return np.flatnonzero(np.diff(self.pronoun, prepend=-1))


def candidates_in(passage: Passage) -> list[tuple[Word, list[Mention]]]:
    """Each pronoun with the antecedents that the rules allow it, once they have seen `passage`."""
    return [
        (word, word._.coref_chains.temp_potential_referreds)
        for word in passage
        if hasattr(word._.coref_chains, "temp_potential_referreds")
    ]


def pair_features(
    passage: Passage, features: dict[str, list[str]], vectors: Vectors | None
) -> Pairs:
    """The pairs of `candidates_in(passage)`, in that order. There must be at least one."""
    rows: dict[Mention, int] = {}
    links = []
    for word, candidates in candidates_in(passage):
        row = rows.setdefault(Mention(word), len(rows))
        above = set(word.ancestors)
        for candidate in candidates:
            commands = _commands(passage[candidate.root_index], above)
            links.append((row, rows.setdefault(candidate, len(rows)), commands))
    pronoun, antecedent, commands = np.array(links).T

    stock = TendenciesAnalyzer(RulesAnalyzer, None, FeatureTable(**features))
    flags = np.array([bytearray(stock.get_feature_map(row, passage)) for row in rows])
    positions = np.array([stock.get_position_map(row, passage) for row in rows])
    roots = [passage[row.root_index] for row in rows]
    places = np.array([(root.i, root.coref_chains.temp_sent_index) for root in roots])
    governors = _mean_vectors(vectors, [root.ancestors[:1] for root in roots])
    between = (
        places[pronoun] - places[antecedent],
        commands,
        _cosines(governors[pronoun], governors[antecedent]),
        (flags[pronoun] & flags[antecedent]).sum(axis=1),
    )
    return Pairs(
        mentions=np.column_stack([flags, positions]).astype(np.float32),
        vectors=_mean_vectors(vectors, [[passage[i] for i in row.token_indexes] for row in rows]),
        pronoun=pronoun,
        antecedent=antecedent,
        between=np.column_stack(between).astype(np.float32),
    )


def _commands(word: Word, ancestors: set[Word]) -> bool:
    """Whether `word`, the first conjunct beside it, or the head of either is in `ancestors`."""
    first = word.coref_chains.temp_governing_sibling or word
    return not ancestors.isdisjoint((word, word.head, first, first.head))


def _mean_vectors(vectors: Vectors | None, groups: list[list[Word]]) -> Floats:
    if vectors is None:
        return np.zeros((len(groups), 0), np.float32)
    means = np.zeros((len(groups), vectors.shape[1]), np.float32)
    for mean, words in zip(means, groups, strict=True):
        for word in words:
            if (row := vectors.key2row.get(get_string_id(word.lemma_))) is not None:
                mean += vectors.data[row] / len(words)
    return means


def _cosines(left: Floats, right: Floats) -> Floats:
    """Row by row, and -1 where there is no vector."""
    norms = np.linalg.norm(left, axis=1) * np.linalg.norm(right, axis=1)
    return np.divide((left * right).sum(axis=1), norms, np.full_like(norms, -1), where=norms > 0)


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


def _squeeze(arrays: Arrays, side: str, vectors: Floats) -> Floats:
    hidden = _relu(_affine(arrays, f"{side}_first", vectors))
    return _relu(_affine(arrays, f"{side}_second", hidden))


def _affine(arrays: Arrays, layer: str, inputs: Floats) -> Floats:
    return inputs @ arrays[layer] + arrays[f"{layer}_bias"][:, None]


def _relu(values: Floats) -> Floats:
    return np.maximum(values, 0, out=values)
