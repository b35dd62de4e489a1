"""The pairs of markables that the small encoder scores, and their features.

Each markable is paired with those near it in its own text. The rows are cut into blocks, and each
block meets one run of columns that holds all of its pairs, so time is linear in the rows.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from narrative_spacy.coref.encoder.antecedents import IMPOSSIBLE
from narrative_spacy.coref.encoder.markables import BUCKETS, SPEAKER, Integers, bucket
from narrative_spacy.coref.encoder.small.inputs import VOICES, Rows

BACK, AHEAD = 80, 16
"""The markables before and after each one that it attends to. The former are its antecedents."""
BLOCK = 32
_SENTENCES, _TURNS, _PARAGRAPHS = (-1, 5), (-1, 4), (0, 2)
"""The lowest and the highest distances that are told apart."""
_EQUALITIES = (
    ("key", "key"),
    ("first", "first"),
    ("entity", "entity"),
    ("governor", "governor"),
    ("governor", "word"),
    ("word", "governor"),
    ("above", "governor"),
    ("governor", "above"),
)
"""A value of the row and a value of the column. Whether they are equal is one bit of a feature."""
_DISTANCES = np.arange(-AHEAD, BACK + 1)
_SIGNED_BUCKETS = (BUCKETS + np.sign(_DISTANCES) * bucket(abs(_DISTANCES))).astype(np.int16)


def _size(limits: tuple[int, int]) -> int:
    return limits[1] - limits[0] + 1


_FEATURES = {
    "markables and sentences apart": 2 * BUCKETS * _size(_SENTENCES),
    "equalities": 2 ** len(_EQUALITIES),
    "voices, turns and paragraphs apart": VOICES**2 * _size(_TURNS) * _size(_PARAGRAPHS),
}
PAIR_VALUES = sum(_FEATURES.values())
_OFFSETS = np.cumsum([0, *_FEATURES.values()])[:-1].tolist()


class Band(NamedTuple):
    """The arrays of pairs are (blocks, rows of a block, columns of a block)."""

    rows: Rows
    """The given rows, with copies of the last to fill its block."""
    columns: Integers
    """(blocks, columns) the rows that each block meets, which follow each other."""
    features: list[Integers]
    """For each feature, each pair's row in one table for all features."""
    attends: NDArray[np.float32]
    """0 for a pair that is near and in one text, and otherwise `IMPOSSIBLE`."""
    links: NDArray[np.float32]
    """The same for a pair whose column may also be the row's antecedent."""


def make_band(rows: Rows) -> Band:
    """The pairs of `rows`, which may hold several texts one after another."""
    count = len(rows)
    width = min(BACK + BLOCK + AHEAD, count)
    block = count if width == count else BLOCK
    places = np.arange(-(-count // block) * block).clip(max=count - 1).reshape(-1, block)
    columns = (places[:, :1] - BACK).clip(0, count - width) + np.arange(width)
    own, other = rows[places][:, :, None], rows[columns][:, None, :]

    def apart(name: str, limits: tuple[int, int]) -> np.ndarray:
        return (own[name] - other[name].copy()).clip(*limits) - limits[0]

    distance = (places[:, :, None] - columns[:, None, :]).astype(np.int32)
    near = distance.clip(-AHEAD, BACK)
    attends = own["number"] - other["number"].copy() == near
    attends &= near == distance
    links = attends & (distance > 0) & ((other["kind"] < SPEAKER) | (own["kind"] >= SPEAKER))

    equalities = np.zeros(distance.shape, np.uint8)
    for one, another in _EQUALITIES:
        equalities += equalities + (own[one] == other[another].copy())
    dialogue = (own["voice"] * VOICES + other["voice"]) * _size(_TURNS) + apart("turn", _TURNS)
    features = (
        _SIGNED_BUCKETS.take(near + AHEAD) * _size(_SENTENCES) + apart("sentence", _SENTENCES),
        equalities,
        dialogue * _size(_PARAGRAPHS) + apart("paragraph", _PARAGRAPHS),
    )
    return Band(
        own.reshape(-1),
        columns,
        [np.add(each, at, dtype=np.intp) for each, at in zip(features, _OFFSETS, strict=True)],
        ~attends * np.float32(IMPOSSIBLE),
        ~links * np.float32(IMPOSSIBLE),
    )
