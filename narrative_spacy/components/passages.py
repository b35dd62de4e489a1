"""What prediction reads of a text, as plain values that stay right if its `Doc` changes."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from narrative_spacy.components.records import STORED_FIELDS
from narrative_spacy.corpus.schema import Event
from narrative_spacy.english.pronouns import PRONOUNS
from narrative_spacy.extraction.chains import ChainData
from narrative_spacy.parsing.tidy import GAP
from narrative_spacy.parsing.tree import Tree
from narrative_spacy.prediction.reader.reader import LAST_WORDS_READ
from narrative_spacy.prediction.text_predictor import GapInChain, GappedChain, GappedText


def events_of(chain: ChainData) -> list[Event]:
    """Without their offsets, which no model reads."""
    events: list[Any] = chain["events"]
    return [Event(*map(event.get, STORED_FIELDS)) for event in events]


def last_words(tree: Tree, count: int = LAST_WORDS_READ) -> list[str]:
    first = max(len(tree) - count, 0)
    words = tree.text[first:]
    for gap in tree.gaps:
        if gap >= first:
            words[gap - first] = GAP
    return words


def gapped_text(tree: Tree, chains: Sequence[ChainData]) -> GappedText:
    gapped = [GappedChain(events_of(each), _gaps(tree, each)) for each in chains if each["gaps"]]
    return GappedText(last_words(tree, len(tree)), gapped)


def acts(chain: ChainData) -> bool:
    """Whether it is a person or has done something, unlike most chains."""
    return chain.get("person") or any(event["dep"] == "nsubj" for event in chain["events"])


def subject_word(tree: Tree, chain: ChainData) -> str | None:
    """The word for a character as a subject, if the text's last words mention it."""
    last = bisect_left(tree.index, chain["mentions"][-1][1]) - 1
    if last < len(tree) - LAST_WORDS_READ:
        return None
    return PRONOUNS.get(tree.lower[last]) or chain.get("gender") or tree.text[last]


def _gaps(tree: Tree, chain: ChainData) -> list[GapInChain]:
    """A passive verb may have an object besides its subject, as in "she was ___ the bill"."""
    found, ends = [], {end for _, end in chain["mentions"]}
    for gap in chain["gaps"]:
        word = bisect_left(tree.index, gap["token"])
        is_object = any(tree.end[other] in ends for other in tree.dependents(word, ("dobj",)))
        is_passive = gap["dep"] == "dobj" and bool(tree.dependents(word, ("auxpass",)))
        found.append(GapInChain(gap["position"], gap["dep"], word, is_passive and not is_object))
    return found
