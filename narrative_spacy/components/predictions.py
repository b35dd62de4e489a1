"""Compute the predictions for a batch of texts, as the plain data that a `Doc` stores."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from narrative_spacy.components import passages
from narrative_spacy.extraction.chains import ChainData
from narrative_spacy.parsing.tree import Tree
from narrative_spacy.prediction.next_events import MarkedTexts
from narrative_spacy.prediction.text_predictor import TextPredictor


def predictions(
    predictor: TextPredictor, trees: Sequence[Tree], chains: Sequence[list[ChainData]]
) -> list[dict[str, Any]]:
    """For each text, its clozes, and the surprise and expectedness of each chain's events.

    `chains` has a list for each of the `trees`.
    """
    events = [[passages.events_of(chain) for chain in own] for own in chains]
    texts = list(zip(trees, chains, events, strict=True))
    with_gaps = (text for text in texts if any(chain["gaps"] for chain in text[1]))
    # Each of these is computed for the whole batch, and is then consumed in the same order.
    fillings = predictor.gaps([passages.gapped_text(*text) for text in with_gaps])
    marked = MarkedTexts([], [], [], [], [])
    ends = [end for text in texts for end in passages.chain_ends(*text, marked)]
    next_events = iter(predictor.next_events(ends, marked))
    every_chain = [chain for own in events for chain in own]
    all_surprises = predictor.model.surprise_batch(every_chain)
    surprises = iter(all_surprises)
    expectedness = iter(predictor.expectedness(every_chain, all_surprises))
    return [
        {
            "clozes": list(_clozes(own, fillings, next_events)),
            "surprise": list(islice(surprises, len(own))),
            "expectedness": list(islice(expectedness, len(own))),
        }
        for own in chains
    ]


def _clozes(
    chains: list[ChainData], fillings: Iterator[Any], next_events: Iterator[list]
) -> Iterator[dict[str, Any]]:
    """A cloze for each typed gap of each chain, or else for the chain's end."""
    objects = {
        gap["token"]: chain.get("head")
        for chain in reversed(chains)
        for gap in chain["gaps"]
        if gap["dep"] == "dobj"
    }
    for number, chain in enumerate(chains):
        for gap in chain["gaps"]:
            dep, rows = next(fillings)
            if gap["dep"] != "dobj" and (object := objects.get(gap["token"])):
                rows = [(*(*row, None)[:5], object) for row in rows]  # the fifth value is the form
            yield {"chain": number, **gap, "dep": dep, "candidates": rows}
        if not chain["gaps"]:
            end = {"token": None, "dep": None, "position": len(chain["events"])}
            yield {"chain": number, **end, "candidates": next(next_events)}
