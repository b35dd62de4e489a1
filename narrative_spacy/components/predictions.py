"""A batch of `Doc`s' predictions, as they are stored.

Typed gaps are filled at once. Next events and surprises wait until something reads them.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

from narrative_spacy.components import passages
from narrative_spacy.components.base import collector_paused
from narrative_spacy.components.deferred import Deferred, defer
from narrative_spacy.extraction.chains import ChainData
from narrative_spacy.parsing.tree import Tree
from narrative_spacy.prediction.next_events import ChainEnd
from narrative_spacy.prediction.script_model import ScriptModel
from narrative_spacy.prediction.text_predictor import TextPredictor

CHAINS_AT_ONCE = 240  # reading one chain's next events works out those of so many

_End = tuple[ChainData, Sequence[str], str | None]  # a `ChainEnd` whose events are still stored


def predictions(
    predictor: TextPredictor, trees: Sequence[Tree], chains: Sequence[list[ChainData]]
) -> list[dict[str, Any]]:
    """`chains` holds each text's own."""
    texts = list(zip(trees, chains, strict=True))
    gapped = (text for text in texts if any(chain["gaps"] for chain in text[1]))
    fillings = predictor.gaps([passages.gapped_text(*text) for text in gapped])
    # Those who act are ranked apart from things, whose predictions are seldom read.
    waiting: dict[bool, list[tuple[dict[str, Any], _End]]] = {True: [], False: []}
    clozes: list[list[dict[str, Any]]] = [[] for _ in trees]
    for (tree, own), found in zip(texts, clozes, strict=True):
        words = passages.last_words(tree)
        for number, chain in enumerate(own):
            for gap in chain["gaps"]:
                found.append({"chain": number, **gap, **next(fillings)._asdict()})
            if not chain["gaps"]:
                position, acts = len(chain["events"]), passages.acts(chain)
                found.append({"chain": number, "token": None, "dep": None, "position": position})
                subject = passages.subject_word(tree, chain) if acts else None
                waiting[acts].append((found[-1], (chain, words, subject)))
    ordered = waiting[True] + waiting[False]
    for start in range(0, len(ordered), CHAINS_AT_ONCE):
        asked, ends = zip(*ordered[start : start + CHAINS_AT_ONCE], strict=True)
        for cloze, rows in zip(asked, defer(partial(_next_events, predictor), ends), strict=True):
            cloze["candidates"] = rows
    surprises = defer(partial(_surprises, predictor.model), chains)
    scored = list(zip(chains, surprises, strict=True))
    expectedness = defer(partial(_expectedness, predictor.model), scored)
    return [
        {"clozes": own, "surprise": surprise, "expectedness": expected}
        for own, surprise, expected in zip(clozes, surprises, expectedness, strict=True)
    ]


@collector_paused()
def _next_events(predictor: TextPredictor, ends: Sequence[_End]) -> list[list]:
    return predictor.next_events(
        [ChainEnd(passages.events_of(chain), words, subject) for chain, words, subject in ends]
    )


@collector_paused()
def _surprises(model: ScriptModel, texts: Sequence[list[ChainData]]) -> list[list]:
    found = iter(model.surprise_batch([passages.events_of(c) for own in texts for c in own]))
    return [[next(found) for _ in own] for own in texts]


def _expectedness(
    model: ScriptModel, texts: Sequence[tuple[list[ChainData], Deferred]]
) -> list[list]:
    return [
        list(map(model.expectedness_of, map(passages.events_of, own), surprises.get()))
        for own, surprises in texts
    ]
