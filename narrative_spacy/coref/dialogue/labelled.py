"""The speakers of a transcript: one entity for each label, and the turns that the labels start."""

from collections.abc import Iterator
from itertools import groupby

from narrative_spacy.coref.entities import Entities
from narrative_spacy.coref.mentions import Mention
from narrative_spacy.parsing.tidy import LabelledTurn
from narrative_spacy.parsing.tree import Tree

_BRACKETS = (["(", ")"], ["[", "]"])


def spoken_spans(tree: Tree, turn: LabelledTurn) -> Iterator[tuple[int, int]]:
    """The word before each stretch of a turn's speech, and its last word.

    A paragraph in brackets is a stage direction, which interrupts the speech.
    """
    paragraphs = (list(words) for _, words in groupby(turn.speech, tree.paragraph.__getitem__))
    for is_direction, run in groupby(paragraphs, lambda words: _is_bracketed(tree, words)):
        if not is_direction:
            stretch = list(run)
            yield stretch[0][0] - 1, stretch[-1][-1]


def _is_bracketed(tree: Tree, words: list[int]) -> bool:
    return [tree.text[words[0]], tree.text[words[-1]]] in _BRACKETS


def link_labels(tree: Tree, entities: Entities) -> None:
    """Join the mentions of each speaker's label, and keep different speakers from being joined."""
    labels: dict[tuple[str, ...], list[Mention]] = {}
    for turn in tree.turns:
        words = tuple(filter(None, (tree.lower[word].strip(".") for word in turn.name)))
        labels.setdefault(words, []).append(entities.at[turn.name[-1]])
    for words, mentions in labels.items():
        speaker = _full_label(words, labels)
        for mention in mentions:
            entities.force(entities.of[labels[speaker][0]], entities.of[mention])
        entity = entities.of[mentions[0]]
        entity.label, entity.is_person = speaker, True


def _full_label(
    short: tuple[str, ...], labels: dict[tuple[str, ...], list[Mention]]
) -> tuple[str, ...]:
    """The label that introduced a speaker, as "ELENA SOTO" does for a later "SOTO" or "ES"."""
    if len(short) > 1:
        return short
    start = labels[short][0].head
    full = [
        words
        for words, mentions in labels.items()
        if len(words) > 1 and mentions[-1].head < start and mentions[0].name
        if short[0] in (words[0], words[-1], "".join(word[0] for word in words))
    ]
    return full[0] if len(full) == 1 else short
