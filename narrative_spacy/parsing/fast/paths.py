"""Recognise an unmodified stock pipeline, and run it on the fast paths."""

import json
from typing import Any
from zlib import crc32

from spacy.language import Language
from spacy.tokens import Doc

from narrative_spacy.parsing.annotations import ANNOTATIONS
from narrative_spacy.parsing.fast.encoder import Encoder, has_known_encoder
from narrative_spacy.parsing.fast.word_cache import COMPONENTS, OUTPUTS, WordCache
from narrative_spacy.parsing.tidied import Tables, run_components

_NAMES = frozenset(f"core_web_{size}" for size in ("sm", "md", "lg", "trf"))
_VERSION = "3.8."
_ENCODERS = (("tok2vec", "tok2vec"), ("transformer", "curated_transformer"))
"""The first component's name and factory. Each of the others is named as its factory is."""
_LATER_COMPONENTS = ["tagger", "parser", "attribute_ruler", "lemmatizer", "ner"]
_RULES_CHECKSUM = 3198963392
"""Of the attribute rules, which all four pipelines share. `WordCache` depends on them."""
_CACHED_COLUMNS = [ANNOTATIONS.index(name) for name in OUTPUTS]


def is_stock(pipeline: Language) -> bool:
    """Whether `pipeline` has the name, components and rules of an en_core_web 3.8, NER or not."""
    if pipeline.meta["name"] not in _NAMES or not pipeline.meta["version"].startswith(_VERSION):
        return False
    first, *later = pipeline.pipe_factories.items()
    stock = [(name, name) for name in _LATER_COMPONENTS]
    if first not in _ENCODERS or later not in (stock, stock[:-1]):
        return False
    ruler: Any = pipeline.get_pipe("attribute_ruler")
    return crc32(json.dumps(ruler.patterns, default=str).encode()) == _RULES_CHECKSUM


class FastPaths:
    """Gives what `run_components` gives for a stock `pipeline`, in less time."""

    def __init__(self, pipeline: Language, *, gpu: bool) -> None:
        self._pipeline = pipeline
        self._encoder = Encoder(pipeline) if has_known_encoder(pipeline) and not gpu else None
        self._word_cache = WordCache(pipeline)
        self._replaced = [*COMPONENTS, "tok2vec"] if self._encoder else [*COMPONENTS]
        _index_lemmas(pipeline)

    def __call__(self, pieces: list[Doc]) -> Tables:
        if self._encoder:
            self._encoder(pieces)
        tables = run_components(self._pipeline, pieces, self._replaced)
        for table, outputs in zip(tables, self._word_cache(pieces), strict=True):
            table[:, _CACHED_COLUMNS] = outputs
        return tables


def _index_lemmas(pipeline: Language) -> None:
    """Replace the lemmatizer's lists of up to 57,000 lemmas by dictionaries.

    It tests words for membership in them. Unlike sets, dictionaries can be saved.
    """
    lemmatizer: Any = pipeline.get_pipe("lemmatizer")
    index = lemmatizer.lookups.get_table("lemma_index", {})
    for pos in list(index):
        index[pos] = dict.fromkeys(index[pos])
