"""Apply a cast file's rows for one passage: a mention, a speech's speaker or a narrator.

A corrected mention joins its character before the resolver reads the text, so the pronouns after it
are resolved with that knowledge. It has no effect on other uses of the same words.
"""

import warnings
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

from narrative_spacy.coref.cast.cast_passages import (
    PassageFinder,
    bracketed,
    opening_and_closing,
    passage_error,
    passage_kind,
)
from narrative_spacy.coref.cast.cast_table import CastRow
from narrative_spacy.coref.cast.narrators import Stretch
from narrative_spacy.coref.dialogue.quotes import Quotation
from narrative_spacy.coref.dialogue.turns import SOME_NARRATION, Dialogue, Turn
from narrative_spacy.coref.entities import Entities, Entity
from narrative_spacy.coref.mentions import FIRST, NAME, NOUN, SHE, YOU, Mention

_Target = TypeVar("_Target", Mention, Quotation)


class Corrections:
    """The passage rows of one text. Call `add` for each, and `link` once names are linked."""

    def __init__(self, dialogue: Dialogue, sections: list[Stretch]) -> None:
        self._dialogue, self._sections = dialogue, sections
        self._mentions: dict[Mention, Entity] = {}
        self._speakers: dict[Quotation, Entity] = {}
        self._narrators: list[tuple[range, Entity]] = []
        self.targets: dict[CastRow, int] = {}
        """For each row that was found, the word at which it takes effect."""

    def add(
        self, row: CastRow, character: Entity, finder: PassageFinder, holds: Callable[[int], bool]
    ) -> None:
        """Find the row's passage among the words for which it `holds`. It may be absent."""
        kind = passage_kind(row)
        opening, closing = row.passage, ""
        if kind == "narrator":
            opening, closing = opening_and_closing(row.passage)
        found = [each for each in finder.occurrences(opening) if holds(finder.words(each).start)]
        if len(found) > 1:
            raise passage_error(row, f"occurs {len(found)} times; quote more of its words")
        if not found:
            return
        if kind == "narrator":
            self._add_narrator(row, character, finder, found[0], closing)
        elif kind == "speaker":
            marked = bracketed(row.passage) or range(len(found[0]))
            quote = self._quotation(row, finder.words(found[0][marked.start : marked.stop]))
            _assign(self._speakers, quote, character, row)
            self.targets[row] = quote.first
        else:
            mention = self._mention(row, finder.alias(row, found[0]))
            _assign(self._mentions, mention, character, row)
            self.targets[row] = mention.head
            if mention.kind == NAME:  # so that the rules for names leave its other uses alone
                mention.kind, mention.name, mention.title = NOUN, (), ""

    def _add_narrator(
        self, row: CastRow, character: Entity, finder: PassageFinder, opening: range, closing: str
    ) -> None:
        start = finder.words(opening).start
        if not closing:
            end = next(section.end for section in self._sections if section.end > start)
        elif letters := finder.end_after(closing, opening):
            end = finder.words(letters).stop
        else:
            return
        self._narrators.append((range(start, end), character))
        self.targets[row] = start

    def _mention(self, row: CastRow, words: range) -> Mention:
        """The mention that these words name: the father in "her father", and not the daughter."""
        tree, at = self._dialogue.tree, self._dialogue.entities.at
        found = [at[word] for word in words if word in at]
        if not found:
            raise passage_error(row, f"has no mention of anyone or anything at {row.alias!r}")
        return next((m for m in found[::-1] if tree.head[m.head] not in words), found[-1])

    def _quotation(self, row: CastRow, words: range) -> Quotation:
        """The first quotation among these words."""
        if quote := next(filter(None, self._dialogue.quote_of[words.start : words.stop]), None):
            return quote
        raise passage_error(row, "has no speech; quote some of the words that are spoken")

    def stretches(self) -> list[Stretch]:
        """The sections, cut wherever a narrator's passage starts or ends. An inner passage wins."""
        if not self._narrators:
            return self._sections
        starts = [section.start for section in self._sections]
        edges = {edge for words, _ in self._narrators for edge in (words.start, words.stop)}
        latest_first = sorted(self._narrators, key=lambda told: (-told[0].start, told[0].stop))
        stretches = []
        for start, end in pairwise(sorted({*starts, *edges, self._sections[-1].end})):
            section = self._sections[bisect_right(starts, start) - 1]
            given = (narrator for words, narrator in latest_first if start in words)
            stretches.append(Stretch(start, end, section.title, next(given, section.narrator)))
        return stretches

    def link(self, stretches: list[Stretch]) -> set[Mention | Turn]:
        """Give each corrected mention and turn to its character, and return them."""
        if not self.targets:
            return set()
        for section in self._sections:  # Its narrator is the one who tells most of it.
            own = [each for each in stretches if section.start <= each.start < section.end]
            section.narrator = max(own, key=lambda each: each.end - each.start).narrator
        corrected: set[Mention | Turn] = set(self._mentions)
        for mention, character in self._mentions.items():
            _move(self._dialogue.entities, mention, character)
        for turn in self._dialogue.turns:  # `_split` adds to the list
            corrected.update(self._link_turn(turn))
        for name in {e.character for e in self._speakers.values() if not e.current.mentions}:
            warnings.warn(f"the cast file's speaker {name!r} is never mentioned", stacklevel=1)
        return corrected

    def _link_turn(self, turn: Turn) -> list[Mention | Turn]:
        """Set a turn's parts by its rows, or by a corrected "I" or "you". Return what was set."""
        given = [(q, self._speakers[q].current) for q in turn.quotes if q in self._speakers]
        if other := next((quote for quote, who in given if who is not given[0][1]), None):
            _split(self._dialogue, turn, other)
        pronouns = {m.kind: self._mentions[m] for m in turn.mentions[::-1] if m in self._mentions}
        if hearer := pronouns.get(YOU):
            turn.hearer, turn.tag = hearer.current, turn.tag and replace(turn.tag, hearer=None)
        speaker = given[0][1] if given else pronouns.get(FIRST)
        return self._set_speaker(turn, speaker.current) if speaker else []

    def _set_speaker(self, turn: Turn, speaker: Entity) -> list[Mention | Turn]:
        """The turn's "I" goes to the speaker, and so does the "she" of "said she" if it fits."""
        entities, tag = self._dialogue.entities, turn.tag
        mentions = [mention for mention in turn.mentions if mention.kind == FIRST]
        if tag and entities.of[tag.speaker] is not speaker:
            is_unnamed = tag.speaker.kind != NAME and tag.speaker not in self._mentions
            if is_unnamed and tag.speaks and tag.speaker.gender & speaker.gender:
                mentions.append(tag.speaker)
            else:
                turn.tag = None
        for mention in mentions:
            if mention not in self._mentions:
                _move(entities, mention, speaker)
        turn.speaker = speaker.current
        return [turn, *mentions]


def _assign(given: dict[_Target, Entity], target: _Target, character: Entity, row: CastRow) -> None:
    if (other := given.setdefault(target, character)).character != character.character:
        both = f"{other.character!r} and {character.character!r}"
        raise passage_error(row, f"is given to both {both}; remove one of the two rows")


def _move(entities: Entities, mention: Mention, character: Entity) -> None:
    """Take a mention from the entity that a rule has put it in, and give it to a character."""
    old = entities.of[mention]
    old.mentions.remove(mention)
    old.possessed = tuple(each for each in old.possessed if each is not mention)
    own = entities.of[mention] = Entity.of(mention)
    own.narrated, own.age = old.narrated, 0
    if mention.kind <= SHE and character.current.gender & mention.gender:
        character.current.likely_gender = mention.gender
    join_character(entities, character.current, mention)
    character.current.met = False


def join_character(entities: Entities, character: Entity, mention: Mention) -> None:
    """Merge a mention's entity into a character of the cast file, which is left as `met`."""
    own = entities.of[mention]
    if not character.mentions:
        character.plural, character.animate = own.plural, own.animate
    character.name = character.name or (character.character,)
    character.met = True  # `force` merges the other entity into the one that has been met
    entities.force(character, own)


def _split(dialogue: Dialogue, turn: Turn, quote: Quotation) -> None:
    """Make a turn of its own of `quote` and the later quotations of `turn`."""
    cut = turn.quotes.index(quote)
    later = Turn(quote.start, turn.end, turn.outer, None, turn, SOME_NARRATION, turn.following)
    later.number, later.quotes = turn.number, turn.quotes[cut:]
    later.mentions = [mention for mention in turn.mentions if mention.head >= quote.first]
    turn.mentions = [mention for mention in turn.mentions if mention.head < quote.first]
    turn.quotes, turn.end = turn.quotes[:cut], turn.quotes[cut - 1].end
    if turn.vocative in later.mentions:
        later.vocative, turn.vocative = turn.vocative, None
    if turn.tag and turn.tag.speaker.head > quote.start:
        later.tag, turn.tag = turn.tag, None
    if turn.following:
        turn.following.previous = later
    turn.following = later
    dialogue.turns.insert(dialogue.turns.index(turn) + 1, later)
