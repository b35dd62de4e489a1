"""Who says "I" and "you" outside quotations: one narrator, a named writer or a tale's teller."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple, TypeVar

from spacy.tokens import Doc

from narrative_spacy.coref.cast.inner_tales import inner_narrators
from narrative_spacy.coref.dialogue.readers import link_we, link_you
from narrative_spacy.coref.dialogue.speech_tags import Tag
from narrative_spacy.coref.dialogue.turns import Dialogue
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import FIRST, HE, NAME, SHE, Mention
from narrative_spacy.english.nouns import CLOSINGS, LETTERS, WRITINGS
from narrative_spacy.english.speech import WRITINGS_ABOUT
from narrative_spacy.parsing.tree import Tree
from narrative_spacy.texts.headings import find_headings

_T = TypeVar("_T")
_HEAD, _START = attrgetter("head"), attrgetter("start")
_SPEECHES_OF_NARRATOR = 3
"""The speech tags with "I" that give a section of a third-person text a narrator."""
_CLOSING_WORDS = 6
"""The most words of "Your loving sister," before a signature."""
_THIRD_PERSON_RATIO = 5
"""Narration is in the third person if it has this many times more "he" and "she" than "I".

The novels of the dev sets have under 2 in the first person and over 10 in the third.
"""


@dataclass(slots=True)
class Stretch:
    """The words from `start` up to `end`: a section, or a part of one that has its own narrator."""

    start: int
    end: int
    title: str | None
    narrator: Entity | None = None


class _Narration(NamedTuple):
    """A section with the mentions of its narration, and whom it names as writer and reader."""

    section: Stretch
    mentions: list[Mention]
    writer: Mention | None
    reader: Mention | None
    is_letter: bool


def headings_of(doc: Doc, tree: Tree) -> list[tuple[range, str]]:
    """The words and the title of each heading."""
    if not len(tree) or not tree.paragraph[-1]:
        return []
    offsets = doc.to_array("IDX")[tree.index].tolist()
    found = (
        (range(bisect_left(offsets, start), bisect_left(offsets, end)), title)
        for start, end, title in find_headings(doc.text)
    )
    labels = {turn.name.start for turn in tree.turns}
    return [(words, title) for words, title in found if words and labels.isdisjoint(words)]


def find_sections(tree: Tree, headings: Sequence[tuple[range, str]]) -> list[Stretch]:
    """A section from each heading to the next, and one for any words before the first."""
    starts: dict[int, str | None] = {0: None} | {words.start: title for words, title in headings}
    return [Stretch(a, b, starts[a]) for a, b in pairwise([*starts, len(tree)])]


def link_narrators(dialogue: Dialogue, sections: list[Stretch], headings: Sequence[range]) -> None:
    """Set each section's narrator, and link the "I", "we" and "you" of its narration.

    A narrator that the cast file has set stays, and holds for that section alone. Next comes the
    writer that a heading or a letter's signature names, and then the teller of an inner tale.
    Otherwise a first-person text keeps the narrator of its last section that was not a letter. In a
    third-person text, a section has a narrator only if its "I" speaks with the characters.
    """
    entities, parts = dialogue.entities, list(_narrations(dialogue, sections, headings))
    without_writer = [mention for part in parts if not part.writer for mention in part.mentions]
    main_narrator = None if _is_third_person(without_writer) else Entity()
    tellers = inner_narrators(dialogue, [each.start for each in sections]) if main_narrator else {}
    for section, mentions, writer, reader, is_letter in parts:
        known = entities.of[writer] if writer else tellers.get(section.start)
        narrator = section.narrator or known or main_narrator or _speaking_author(dialogue, section)
        if narrator is None:
            _link_stray_first_persons(dialogue, mentions)
        elif not _link_narrator(dialogue, section, mentions, narrator.current) and writer:
            section.narrator = narrator.current
            _tag_quoted_letter(dialogue, section, Tag(writer, reader, speaks=False))
        if main_narrator and writer and not is_letter:
            main_narrator = section.narrator
        link_we(dialogue, mentions)
        link_you(dialogue, mentions, reader)


def _narrations(
    dialogue: Dialogue, sections: list[Stretch], headings: Sequence[range]
) -> Iterator[_Narration]:
    """Each section's `_Narration`. An unsigned letter just after a signed one has its writer."""
    tree, heading_at = dialogue.tree, {words.start: words for words in headings}
    signer = None
    for section in sections:
        mentions = _within(dialogue.spoken[None], section, _HEAD)
        heading = heading_at.get(section.start, range(0))
        writer, reader = _writer_and_reader(tree, heading, mentions)
        is_letter = not LETTERS.isdisjoint(tree.lower[heading.start : heading.stop])
        if is_letter and not writer and not _is_third_person(mentions):
            writer = signer = _signature(tree, section, mentions) or signer
        else:
            signer = None
        yield _Narration(section, mentions, writer, reader, is_letter)


def _signature(tree: Tree, section: Stretch, mentions: list[Mention]) -> Mention | None:
    """The name that ends a section in a paragraph of its own or with "Your loving sister"."""
    name = mentions[-1].proper if mentions else None
    if not name or section.end - name.end > 1:
        return None
    nearby = range(max(name.start - _CLOSING_WORDS, section.start), name.start)
    before = [tree.lower[w] for w in nearby if tree.paragraph[w] == tree.paragraph[name.start]]
    is_closing = len(before) < len(nearby) and not CLOSINGS.isdisjoint(before)
    return mentions[-1] if is_closing or not before else None


def _speaking_author(dialogue: Dialogue, section: Stretch) -> Entity | None:
    """A new narrator for a section in which "said I" and the like recur, or None."""
    tags = (turn.tag for turn in _within(dialogue.outer_turns, section, _START) if turn.tag)
    speeches = sum(tag.speaks and tag.speaker.kind == FIRST for tag in tags)
    return Entity() if speeches >= _SPEECHES_OF_NARRATOR else None


def _within(ordered: list[_T], section: Stretch, word: Callable[[_T], int]) -> list[_T]:
    """The items of `ordered` whose `word` lies in `section`."""
    first, last = (bisect_left(ordered, edge, key=word) for edge in (section.start, section.end))
    return ordered[first:last]


def _is_third_person(narration: list[Mention]) -> bool:
    """Whether any "I" among these mentions is too rare to be a narrator's."""
    kinds = [mention.kind for mention in narration]
    return kinds.count(HE) + kinds.count(SHE) > _THIRD_PERSON_RATIO * (kinds.count(FIRST) + 1)


def _link_narrator(
    dialogue: Dialogue, section: Stretch, mentions: list[Mention], narrator: Entity
) -> bool:
    """Join a section's "I" to `narrator`, and return whether it has any."""
    narrator.animate = True
    joined = dialogue.join(mentions, FIRST, narrator)
    if joined:
        joined.narrator = joined.narrated = joined.is_person = True
        section.narrator = joined
    return joined is not None


def _link_stray_first_persons(dialogue: Dialogue, mentions: list[Mention]) -> None:
    """Join the "I" of a third-person section: that of an aside, a verse or an unmarked letter."""
    if joined := dialogue.join(mentions, FIRST, None):
        joined.is_person = True


def _tag_quoted_letter(dialogue: Dialogue, section: Stretch, tag: Tag) -> None:
    """Give `tag` to the untagged turns of a letter that is all in quotation marks."""
    for turn in _within(dialogue.outer_turns, section, _START):
        turn.tag = turn.tag or tag


def _writer_and_reader(
    tree: Tree, heading: range, mentions: list[Mention]
) -> tuple[Mention | None, Mention | None]:
    """Those named in a heading such as "Ann's Diary", "Letter from Ann to Tom" or "Told by Ann".

    A section in the third person has neither: it is a chapter about the diary or the letter.
    """
    lower = [word.rstrip(".") for word in tree.lower[heading.start : heading.stop]]
    if WRITINGS.isdisjoint(lower) or _is_third_person(mentions):
        return None, None
    writer = reader = None
    for mention in mentions[: len(heading)]:
        if mention.head not in heading or not (mention.proper or mention.animate):
            continue
        words = range(*mention.proper[:2]) if mention.proper else mention.words(tree)
        before = lower[: max(words.start - heading.start, 0)]
        if before[-1:] == ["to"]:
            reader = reader or mention
        elif not writer and _is_writer(mention, before, lower[words.stop - heading.start :]):
            writer = mention
    return writer, reader


def _is_writer(mention: Mention, before: list[str], after: list[str]) -> bool:
    """Whether the words of a heading `before` and `after` a mention make it the writer."""
    if mention.kind < NAME:
        return False
    match ["", "", *before][-2:], after[:1]:
        case [_, "from" | "by"], _:
            return True
        case [noun, ","], _ if noun in LETTERS:  # "Letter, Ann to Tom"
            return True
        case [noun, "of"], _ if noun in WRITINGS - WRITINGS_ABOUT:  # "The Diary of Ann"
            return True
        case _, ["'s" | "’s"]:  # "Ann's Diary", "Ann's Second Letter"
            return not WRITINGS.isdisjoint(after[:3])
        case _, ["to"]:
            return mention.proper is not None
    return False
