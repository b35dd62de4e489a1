"""What the reader takes from a RoBERTa model: its embeddings, as features of words and verbs."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open

from .corpus import Form

FEATURES = 512
_WORD_START = "Ġ"
_STAND_INS = {"<name>": "John", "<number>": "12", "n't": "not", "i": "I"}


class Teacher:
    """`name` is a folder, or a model on Hugging Face."""

    def __init__(self, name: str) -> None:
        self._pieces = json.loads(_file(name, "tokenizer.json").read_bytes())["model"]["vocab"]
        with safe_open(_file(name, "model.safetensors"), "numpy") as weights:
            table = weights.get_tensor("roberta.embeddings.word_embeddings.weight")
        self._table = table - table.mean(axis=0)

    def of_words(self, words: Iterable[str]) -> np.ndarray:
        """(words, FEATURES) a word is the sum of its pieces."""
        return _components([*map(self._embedding, words)])

    def of_verbs(self, verbs: Iterable[str], forms: Iterable[Counter[Form]]) -> np.ndarray:
        """(verbs, FEATURES) a verb is a mean of its forms, or its lemma if it has none."""
        spelt = (own or Counter({(verb, ""): 1}) for verb, own in zip(verbs, forms, strict=True))
        return _components(
            [
                np.average([self._embedding(form) for form, _ in own], 0, np.sqrt([*own.values()]))
                for own in spelt
            ]
        )

    def _embedding(self, word: str) -> np.ndarray:
        """A name is listed in lower case, but the teacher knows it by its capital."""
        word = _STAND_INS.get(word, word)
        start = _WORD_START * word[0].isalnum()
        rows = min(([*self._split(start + each)] for each in (word, word.title())), key=len)
        return self._table[rows].sum(axis=0) / np.float32(max(len(rows), 1) ** 0.5)

    def _split(self, word: str) -> Iterator[int]:
        """The longest piece first."""
        while word:
            end = next((end for end in range(len(word), 0, -1) if word[:end] in self._pieces), None)
            if end:
                yield self._pieces[word[:end]]
            word = word[end or 1 :]


def _file(teacher: str, name: str) -> Path:
    return Path(teacher, name) if Path(teacher).is_dir() else Path(hf_hub_download(teacher, name))


def _components(vectors: Sequence[np.ndarray]) -> np.ndarray:
    """Principal components, strongest first, with a deviation of 1 overall.

    The axes are those of the vectors weighted by rank, so that common words lose least.
    """
    centred = np.array(vectors, np.float32) - np.mean(vectors, axis=0, dtype=np.float32)
    weighted = centred / (np.arange(len(centred), dtype=np.float32)[:, None] + 100) ** 0.25
    projected = centred @ np.linalg.eigh(weighted.T @ weighted).eigenvectors[:, ::-1][:, :FEATURES]
    return projected / projected.std()
