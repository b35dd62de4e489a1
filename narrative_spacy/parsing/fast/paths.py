"""Recognise an unmodified stock pipeline, and run it on the fast paths."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any
from zlib import crc32

from spacy.language import Language
from spacy.tokens import Doc

from narrative_spacy.parsing.annotations import ANNOTATIONS, word_rows
from narrative_spacy.parsing.fast.dependencies import DependencyParser, has_known_parser
from narrative_spacy.parsing.fast.encoder import FastTok2Vec, has_known_encoder
from narrative_spacy.parsing.fast.word_cache import COMPONENTS, OUTPUTS, WordCache
from narrative_spacy.parsing.tidied import Tables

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
        steps: dict[str, Callable[[list[Doc]], None]] = {
            name: partial(_run_network, component) for name, component in pipeline.pipeline
        }
        if not gpu and has_known_encoder(pipeline):
            steps["tok2vec"] = FastTok2Vec(pipeline)
        if not gpu and has_known_parser(pipeline):
            steps["parser"] = DependencyParser(pipeline)
        self._networks = [step for name, step in steps.items() if name not in COMPONENTS]
        self._word_cache = WordCache(pipeline)
        _index_lemmas(pipeline)

    def __call__(self, pieces: list[Doc]) -> Tables:
        for network in self._networks:
            network(pieces)
        tables = [word_rows(piece) for piece in pieces]
        for table, outputs in zip(tables, self._word_cache(pieces), strict=True):
            table[:, _CACHED_COLUMNS] = outputs
        return tables


def _run_network(component: Any, pieces: list[Doc]) -> None:
    component.set_annotations(pieces, component.predict(pieces))


def _index_lemmas(pipeline: Language) -> None:
    """Replace the lemmatizer's lists of up to 57,000 lemmas by dictionaries.

    It tests words for membership in them. Unlike sets, dictionaries can be saved.
    """
    lemmatizer: Any = pipeline.get_pipe("lemmatizer")
    index = lemmatizer.lookups.get_table("lemma_index", {})
    for pos in list(index):
        index[pos] = dict.fromkeys(index[pos])
