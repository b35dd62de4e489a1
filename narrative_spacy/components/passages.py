"""Convert a text's tree and stored chains into the inputs of `TextPredictor`."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from narrative_spacy.corpus.doc_records import STORED_FIELDS
from narrative_spacy.corpus.schema import Event
from narrative_spacy.english.pronouns import PRONOUNS
from narrative_spacy.extraction.chains import ChainData
from narrative_spacy.parsing.tidy import GAP
from narrative_spacy.parsing.tree import Tree
from narrative_spacy.prediction.reader.reader import LAST_WORDS_READ
from narrative_spacy.prediction.text_predictor import GapInChain, GappedChain, GappedText


def events_of(chain: ChainData) -> list[Event]:
    """The events of a stored `chain`, without their offsets, which no model reads."""
    events: list[Any] = chain["events"]
    return [Event(*map(event.get, STORED_FIELDS)) for event in events]


def last_words(tree: Tree, count: int = LAST_WORDS_READ) -> list[str]:
    """The last `count` words of the text, with `GAP` for each typed gap."""
    first = max(len(tree) - count, 0)
    words = tree.text[first:]
    for gap in tree.gaps:
        if gap >= first:
            words[gap - first] = GAP
    return words


def gapped_text(
    tree: Tree, chains: Sequence[ChainData], events: Sequence[list[Event]]
) -> GappedText:
    """All the text's words, and the chains with a role in a typed gap. `events` are by chain."""
    pairs = zip(chains, events, strict=True)
    gapped = [GappedChain(own, _gaps(tree, chain)) for chain, own in pairs if chain["gaps"]]
    return GappedText(last_words(tree, len(tree)), gapped)


def subject_word(tree: Tree, chain: ChainData) -> str | None:
    """The word that would stand for the chain's entity as the subject of a next sentence.

    It is None for a thing that has never been a subject, and for an entity that the text's last
    words do not mention.
    """
    if not (chain.get("person") or any(event["dep"] == "nsubj" for event in chain["events"])):
        return None
    last = bisect_left(tree.index, chain["mentions"][-1][1]) - 1
    if last < len(tree) - LAST_WORDS_READ:
        return None
    return PRONOUNS.get(tree.lower[last]) or chain.get("gender") or tree.text[last]


def _gaps(tree: Tree, chain: ChainData) -> list[GapInChain]:
    """The typed gaps in which `chain` has a role."""
    found, ends = [], {end for _, end in chain["mentions"]}
    for gap in chain["gaps"]:
        word = bisect_left(tree.index, gap["token"])
        # A passive verb may have an object besides its subject, as in "she was ___ the bill".
        is_object = any(tree.end[other] in ends for other in tree.dependents(word, ("dobj",)))
        is_passive = gap["dep"] == "dobj" and bool(tree.dependents(word, ("auxpass",)))
        found.append(GapInChain(gap["position"], gap["dep"], word, is_passive and not is_object))
    return found
