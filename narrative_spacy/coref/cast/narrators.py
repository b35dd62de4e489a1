"""Who says "I" and "you" outside quotations: one narrator, or the writer that a heading names."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter
from typing import TypeVar

from spacy.tokens import Doc

from narrative_spacy.coref.dialogue.speech_tags import Tag, is_vocative
from narrative_spacy.coref.dialogue.turns import Dialogue
from narrative_spacy.coref.entities import Entities, Entity
from narrative_spacy.coref.mentions import FIRST, NAME, WE, YOU, Mention
from narrative_spacy.english.nouns import LETTERS, WRITINGS
from narrative_spacy.parsing.tree import Tree
from narrative_spacy.texts.headings import find_headings

_T = TypeVar("_T")
_HEAD, _START = attrgetter("head"), attrgetter("start")
_PASSAGE = 300
"""Words within which the narration's "you" or "we" stays the same."""


@dataclass(slots=True)
class Stretch:
    """A section of the text, as words."""

    start: int
    end: int
    title: str | None
    narrator: Entity | None = None


def headings_of(doc: Doc, tree: Tree) -> list[tuple[range, str]]:
    """The words and the title of each heading."""
    if not len(tree) or not tree.paragraph[-1]:
        return []
    offsets = doc.to_array("IDX")[tree.index].tolist()
    found = (
        (range(bisect_left(offsets, start), bisect_left(offsets, end)), title)
        for start, end, title in find_headings(doc.text)
    )
    return [(words, title) for words, title in found if words]


def find_sections(tree: Tree, headings: Sequence[tuple[range, str]]) -> list[Stretch]:
    """One from each heading to the next, and one for any words before the first."""
    starts: dict[int, str | None] = {0: None} | {words.start: title for words, title in headings}
    return [Stretch(a, b, starts[a]) for a, b in pairwise([*starts, len(tree)])]


def link_narrators(dialogue: Dialogue, sections: list[Stretch], headings: Sequence[range]) -> None:
    """A section without a narrator of its own has that of the last one that was not a letter."""
    tree, entities, narration = dialogue.tree, dialogue.entities, dialogue.spoken[None]
    heading_at = {words.start: words for words in headings}
    standing = Entity()
    turns = [turn for turn in dialogue.turns if turn.outer is None]
    for section in sections:
        own = _within(narration, section, _HEAD)
        heading = heading_at.get(section.start, range(0))
        writer, reader = _named_in(tree, heading, own)
        narrator = (section.narrator or (entities.of[writer] if writer else standing)).current
        narrator.animate = True
        if teller := dialogue.join(own, FIRST, narrator):
            teller.narrator = teller.narrated = teller.is_person = True
            section.narrator = narrator = teller
        elif writer:  # a letter that is all in quotation marks
            section.narrator = narrator
            for turn in _within(turns, section, _START):
                turn.tag = turn.tag or Tag(writer, reader, speaks=False)
        if not writer or LETTERS.isdisjoint(tree.lower[heading.start : heading.stop]):
            standing = narrator
        _link_within_passages(entities, own, WE)
        if reader:
            dialogue.join(own, YOU, entities.of[reader])
        else:
            _link_readers(dialogue, own)


def _within(ordered: list[_T], section: Stretch, word: Callable[[_T], int]) -> list[_T]:
    first, last = (bisect_left(ordered, edge, key=word) for edge in (section.start, section.end))
    return ordered[first:last]


def _named_in(tree: Tree, heading: range, mentions: list[Mention]) -> list[Mention | None]:
    """The writer and the reader in "Ann's Diary", "Letter from Ann to Tom" or "Told by Ann"."""
    found: list[Mention | None] = [None, None]
    lower = [word.rstrip(".") for word in tree.lower[heading.start : heading.stop]]
    if WRITINGS.isdisjoint(lower):
        return found
    for mention in mentions[: len(heading)]:
        if mention.head not in heading or not (mention.proper or mention.animate):
            continue
        words = range(*mention.proper[:2]) if mention.proper else mention.words(tree)
        start, end = words.start - heading.start, words.stop - heading.start
        before, after = lower[start - 1] if start > 0 else "", [*lower[end : end + 3], ""]
        if before == "to":
            found[1] = found[1] or mention
        elif mention.kind >= NAME and (
            before in ("from", "by")
            or (before == "," and start > 1 and lower[start - 2] in LETTERS)
            or (after[0] in ("'s", "’s") and not WRITINGS.isdisjoint(after))
            or (mention.proper and after[0] == "to")
            or (before == "of" and lower[start - 2] in WRITINGS - {"story", "account"})
        ):
            found[0] = found[0] or mention
    return found


def _link_within_passages(entities: Entities, narration: list[Mention], kind: int) -> None:
    for one, other in pairwise(mention for mention in narration if mention.kind == kind):
        if other.head - one.head < _PASSAGE:
            entities.link(one, other)


def _link_readers(dialogue: Dialogue, narration: list[Mention]) -> None:
    """Join each passage's "you", and the name that calls them: "You wronged me, Simon"."""
    tree, entities = dialogue.tree, dialogue.entities
    yous = {tree.sentence[m.head]: m for m in narration if m.kind == YOU}
    _link_within_passages(entities, narration, YOU)
    for mention in narration if yous else ():
        you = yous.get(tree.sentence[mention.head]) if mention.kind == NAME else None
        if you and mention.animate and is_vocative(tree, mention, -1):
            entities.link(mention, you)
