"""Compute the predictions for a batch of texts, as the plain data that a `Doc` stores."""

from collections.abc import Iterator, Sequence
from typing import Any

from narrative_spacy.components import passages
from narrative_spacy.corpus.schema import Event
from narrative_spacy.extraction.chains import ChainData
from narrative_spacy.parsing.tree import Tree
from narrative_spacy.prediction.next_events import ChainEnd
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
    next_events = iter(predictor.next_events([end for text in texts for end in _ends(*text)]))
    surprises = iter(predictor.model.surprise_batch([chain for own in events for chain in own]))
    found = []
    for _, own_chains, own_events in texts:
        surprise = [next(surprises) for _ in own_chains]
        found.append(
            {
                "clozes": list(_clozes(own_chains, fillings, next_events)),
                "surprise": surprise,
                "expectedness": list(map(predictor.model.expectedness_of, own_events, surprise)),
            }
        )
    return found


def _ends(tree: Tree, chains: list[ChainData], events: list[list[Event]]) -> Iterator[ChainEnd]:
    """The end of each chain that has no typed gap."""
    words = passages.last_words(tree)
    for chain, own in zip(chains, events, strict=True):
        if not chain["gaps"]:
            yield ChainEnd(own, words, passages.subject_word(tree, chain))


def _clozes(
    chains: list[ChainData], fillings: Iterator[Any], next_events: Iterator[list]
) -> Iterator[dict[str, Any]]:
    """A cloze for each typed gap of each chain, or else for the chain's end."""
    for number, chain in enumerate(chains):
        for gap in chain["gaps"]:
            yield {"chain": number, **gap, **next(fillings)._asdict()}
        if not chain["gaps"]:
            end = {"token": None, "dep": None, "position": len(chain["events"])}
            yield {"chain": number, **end, "candidates": next(next_events)}
