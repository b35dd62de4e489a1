"""Convert a text's tree and stored chains into the inputs of `TextPredictor`."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from narrative_spacy.corpus.doc_records import STORED_FIELDS
from narrative_spacy.corpus.schema import Event
from narrative_spacy.extraction.chains import ChainData
from narrative_spacy.parsing.tidy import GAP
from narrative_spacy.parsing.tree import Tree
from narrative_spacy.prediction.next_events import ChainEnd, MarkedTexts
from narrative_spacy.prediction.reader.scenes import DENIED, NOBODY, ROLE_MARKS, SceneMark
from narrative_spacy.prediction.reader.words import head_spelling
from narrative_spacy.prediction.text_predictor import GapInChain, GappedChain, GappedText

# The reader is used for a chain with MAIN_EVENTS events or more, and for any other character that
# is mentioned in the text's last RECENT_WORDS words.
MAIN_EVENTS, RECENT_WORDS = 4, 200


def events_of(chain: ChainData) -> list[Event]:
    """The events of a stored `chain`, without their offsets, which no model reads."""
    events: list[Any] = chain["events"]
    return [Event(*map(event.get, STORED_FIELDS)) for event in events]


def words_of(tree: Tree) -> list[str]:
    """The words of the text, with `GAP` for each typed gap."""
    words = tree.text.copy()
    for gap in tree.gaps:
        words[gap] = GAP
    return words


def gapped_text(
    tree: Tree, chains: Sequence[ChainData], events: Sequence[list[Event]]
) -> GappedText:
    """All the text's words, and the chains with a role in a typed gap. `events` are by chain."""
    pairs = zip(chains, events, strict=True)
    gapped = [GappedChain(own, _gaps(tree, chain)) for chain, own in pairs if chain["gaps"]]
    return GappedText(words_of(tree), gapped)


def chain_ends(
    tree: Tree, chains: Sequence[ChainData], events: Sequence[list[Event]], texts: MarkedTexts
) -> list[ChainEnd]:
    """The end of each chain that has no typed gap. The text is added to `texts` for the reader."""
    first_entity = len(texts.heads)
    _append(texts, tree, chains)
    return [
        ChainEnd(own, entity if _has_scene(tree, chain) else NOBODY)
        for entity, (chain, own) in enumerate(zip(chains, events, strict=True), first_entity)
        if not chain["gaps"]
    ]


def _append(texts: MarkedTexts, tree: Tree, chains: Sequence[ChainData]) -> None:
    """Add the text's words, and a mark for each mention and event of its chains."""
    # Sentences and paragraphs are numbered on from this place too, so that no two texts share one.
    first, index, add = len(texts.words), tree.index, texts.marks.extend
    texts.words.extend(words_of(tree))
    texts.sentences.extend(map(first.__add__, tree.sentence))
    texts.paragraphs.extend(map(first.__add__, tree.paragraph))
    for entity, chain in enumerate(chains, len(texts.heads)):
        head = chain.get("head") or chain["name"].split()[-1].lower()
        texts.heads.append((head, head_spelling(chain["name"], head)))
        for _, end in chain["mentions"]:
            add((entity, first + bisect_left(index, end) - 1, SceneMark.MENTION))
        for event in chain["events"]:
            mark = ROLE_MARKS.get(event["dep"], SceneMark.AS_OBLIQUE)
            place = first + bisect_left(index, event["token"])
            add((entity, place, mark + DENIED if event.get("negated") else mark))


def _has_scene(tree: Tree, chain: ChainData) -> bool:
    """Whether to run the reader for this chain. Most are things with one mention, and skip it."""
    events = chain["events"]
    if len(events) >= MAIN_EVENTS:
        return True
    is_character = chain.get("person") or any(event["dep"] == "nsubj" for event in events)
    return bool(is_character) and chain["mentions"][-1][1] > tree.end[-1] - RECENT_WORDS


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
