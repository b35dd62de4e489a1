"""The resolver's three networks, and their file: NumPy arrays, with no pickle."""

import io
import zlib
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from narrative_spacy.coref.network import Network
from narrative_spacy.defaults import BUNDLED
from narrative_spacy.errors import NarrativeError

BUNDLED_WEIGHTS = BUNDLED / "coref.npz"
FORMAT = 1
"""Raise it whenever a feature or the lexicon changes."""


@dataclass(frozen=True)
class Weights:
    antecedents: Network
    speakers: Network
    fragments: Network

    def to_bytes(self) -> bytes:
        arrays = {
            f"{network.name}.{array.name}": getattr(getattr(self, network.name), array.name)
            for network in fields(self)
            for array in fields(Network)
        }
        content = io.BytesIO()
        np.savez_compressed(content, format=FORMAT, **arrays)
        return content.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes, source: str) -> "Weights":
        """`source` names the content in an error."""
        try:
            arrays = dict(np.lib.npyio.NpzFile(io.BytesIO(content)))
            version = int(arrays["format"])
            if version == FORMAT:
                return cls(
                    *(
                        Network(*(arrays[f"{network.name}.{a.name}"] for a in fields(Network)))
                        for network in fields(cls)
                    )
                )
        except (BadZipFile, zlib.error, KeyError, ValueError, EOFError) as error:
            raise NarrativeError(
                f"{source}: is damaged, or is not a file of weights from `train-coref`"
            ) from error
        raise NarrativeError(
            f"{source}: has format {version}, and this version reads {FORMAT}; "
            "run `train-coref` again"
        )

    @classmethod
    def load(cls, path: Path) -> "Weights":
        if not path.is_file():
            raise NarrativeError(f"{path}: is not a file; name one written by `train-coref`")
        return cls.from_bytes(path.read_bytes(), str(path))


@cache
def bundled_weights() -> Weights:
    return Weights.load(BUNDLED_WEIGHTS)
