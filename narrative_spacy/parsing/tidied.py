"""Parse texts in batches: `tidy` each, `cut` it into pieces, parse those, and `copy_back`."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import IDX
from spacy.language import Language
from spacy.tokens import Doc

from narrative_spacy.parsing.annotations import copy_back, word_rows
from narrative_spacy.parsing.carried import keep_words
from narrative_spacy.parsing.dictionary import Dictionary
from narrative_spacy.parsing.pieces import cut
from narrative_spacy.parsing.tidy import tidy
from narrative_spacy.parsing.verbs import reparse_verbless_sentences, respell_unknown_lemmas

_Item = TypeVar("_Item")
GROUP_WORDS = 20_000
"""Pieces are parsed about this many words at a time, which bounds memory."""
TRANSFORMERS = frozenset({"curated_transformer", "transformer"})
DEPENDENCY_PARSERS = frozenset({"parser", "beam_parser"})
SYNTAX_FACTORIES = (
    TRANSFORMERS
    | DEPENDENCY_PARSERS
    | {"tok2vec", "tagger", "morphologizer", "senter", "sentencizer"}
    | {"attribute_ruler", "lemmatizer", "trainable_lemmatizer"}
)
"""spaCy's components that give tags, lemmas, sentences and dependencies."""

Tables = list[NDArray[np.uint64]]
"""For each piece, its table of `annotations.ANNOTATIONS`."""


def parse_tidied(
    docs: Sequence[Doc],
    pipeline: Language,
    dictionary: Dictionary,
    annotate: Callable[[list[Doc]], Tables],
    *,
    entities: bool,
) -> None:
    """Annotate `docs` in place.

    `annotate` is called with groups of pieces, in text order and in the vocabulary of `pipeline`.
    """
    texts, vocab = [(doc, tidy(doc, dictionary)) for doc in docs], pipeline.vocab
    pieces = (piece for doc, own in texts for piece in cut(doc, own, vocab))
    tables: Tables = []
    for group in by_length(pieces, GROUP_WORDS):
        tables += (parsed := annotate(group))
        reparse_verbless_sentences(group, parsed, dictionary, annotate)
        for piece, rows in zip(group, parsed, strict=True):
            respell_unknown_lemmas(piece, rows, dictionary)
    if tables:
        rows, end = np.concatenate(tables), 0
        for doc, own in texts:
            start, end = end, end + len(own.index)
            keep_words(doc, own)
            copy_back(doc, own, rows[start:end], vocab, entities=entities)


def run_components(pipeline: Language, pieces: list[Doc], disable: Collection[str] = ()) -> Tables:
    """The tables that the components of `pipeline`, except those in `disable`, give `pieces`."""
    offsets: list[Any] = [piece.to_array(IDX) for piece in pieces]
    parsed = pipeline.pipe(pieces, batch_size=len(pieces), disable=disable)
    return [word_rows(*pair) for pair in zip(parsed, offsets, strict=True)]


def by_length(
    items: Iterable[_Item], total: int, length: Callable[[Any], int] = len
) -> Iterator[list[_Item]]:
    """Batches in order, each closed once its lengths reach `total`. An empty item counts as 1."""
    batch: list[_Item] = []
    size = 0
    for item in items:
        batch.append(item)
        size += max(length(item), 1)
        if size >= total:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
