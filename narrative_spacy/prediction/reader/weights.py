"""The reader's file: NumPy arrays in a zip, with every matrix rounded to small integers."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from narrative_spacy.model.statistics import Arrays
from narrative_spacy.outputs.files import output_file
from narrative_spacy.outputs.kinds import READER_WEIGHTS

LEVELS = 63  # on each side of zero. In a wheel, a weight then takes about six bits
_SCALE = ":scale"


def write_weights(path: Path, groups: Mapping[str, Arrays]) -> None:
    """Each row of a floating-point matrix is stored as int8 multiples of its own step.

    The file is not compressed, so that it opens quickly.
    """
    flat: dict = {}
    for group, arrays in groups.items():
        for name, array in arrays.items():
            if array.ndim == 2 and array.dtype.kind == "f":
                step = np.abs(array).max(axis=1, keepdims=True).clip(min=1e-12) / LEVELS
                flat[f"{group}/{name}{_SCALE}"] = step.astype(np.float32)
                array = np.rint(array / step).astype(np.int8)
            flat[f"{group}/{name}"] = array
    with output_file(path, READER_WEIGHTS) as partial, partial.open("wb") as file:
        np.savez(file, **flat)


def read_weights(path: Path, group: str) -> Arrays:
    with np.load(path, allow_pickle=False) as file:
        found = {key: file[key] for key in file.files if key.startswith(f"{group}/")}
    return {
        key.partition("/")[2]: array * found[key + _SCALE] if key + _SCALE in found else array
        for key, array in found.items()
        if not key.endswith(_SCALE)
    }


def packed(words: Iterable[str]) -> np.ndarray:
    """Words without spaces, as an array of bytes."""
    return np.frombuffer(" ".join(words).encode(), np.uint8)


def unpacked(array: np.ndarray) -> list[str]:
    return array.tobytes().decode().split(" ")
