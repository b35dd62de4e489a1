"""Apply a cast file to a text: each mention that matches an alias joins the alias's character."""

import warnings
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import partial

from spacy.tokens import Doc

from narrative_spacy.coref.cast.cast_corrections import Corrections, join_character
from narrative_spacy.coref.cast.cast_passages import PassageFinder
from narrative_spacy.coref.cast.cast_sections import SectionIndex, number_after
from narrative_spacy.coref.cast.cast_table import (
    GENDERS,
    NARRATOR,
    NUMBER_PREFIX,
    PLACE_PREFIX,
    Cast,
    CastRow,
    genders_of,
    spelling,
)
from narrative_spacy.coref.cast.narrators import Stretch
from narrative_spacy.coref.dialogue.turns import Dialogue
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import NAME, NOUN, Mention
from narrative_spacy.errors import NarrativeError
from narrative_spacy.parsing.tree import Tree, phrase_start

_LONGEST_ALIAS = 16
"""In words, up to the end of the alias's name or noun."""
_LONGEST_COMPLEMENT = 5
"""In words: the "of Hearts" of "the Queen of Hearts"."""


def apply_cast(
    cast: Cast,
    dialogue: Dialogue,
    sections: list[Stretch],
    corrections: Corrections,
    doc: Doc | None,
) -> set[CastRow]:
    """Make one entity of each character's mentions, and return the rows that matched any.

    `cast` has the rows for this document. Those for one passage are looked for in `doc`, and added
    to `corrections`.
    """
    tree, entities = dialogue.tree, dialogue.entities
    matches = _matches(cast, tree, entities.mentions, sections)
    rows = _Rows(cast, sections, matches)
    characters = {row.character: Entity(character=row.character) for row in cast}
    narrator_rows = _narrator_rows(cast)
    for place, section in enumerate(sections):
        if row := rows.choose([narrator_rows], place):
            section.narrator = characters[row.character]
    for mention, place, candidates in matches:
        if row := rows.choose(candidates, place):
            join_character(entities, characters[row.character].current, mention)
    for name, gender in genders_of(cast).items():
        characters[name].met = False
        _set_gender(characters[name].current, gender)
    if doc is not None and (passage_rows := [row for row in cast if row.passage]):
        finder = PassageFinder(doc, tree)
        for row in passage_rows:
            corrections.add(row, characters[row.character], finder, partial(rows.holds_at, row))
        for name in dict.fromkeys(row.character for row in corrections.targets):
            if not characters[name].current.mentions:
                _warn_of_similar_name(name, tree, entities.mentions)
    return rows.found | set(corrections.targets)


def _warn_of_similar_name(character: str, tree: Tree, mentions: list[Mention]) -> None:
    """Warn if a character whom no alias matches shares a word with a name in the text."""
    words = set(character.lower().split())
    for mention in mentions:
        if mention.proper and not words.isdisjoint(mention.name):
            name = " ".join(tree.text[mention.proper[0] : mention.proper[1]])
            warnings.warn(
                f"the cast file's {character!r} is taken as another character than {name!r}; "
                f"if they are one, add a row with the alias {name!r}",
                stacklevel=1,
            )
            return


def _narrator_rows(cast: Cast) -> Cast:
    """The rows with the alias "I". Without any, a passage's character "I" is the narrator."""
    rows = [row for row in cast if not row.passage and spelling(row.alias) == NARRATOR]
    names = [row.character for row in cast if row.passage and spelling(row.character) == NARRATOR]
    return rows or [CastRow(name, name) for name in names[:1]]


_Match = tuple[Mention, int, list[Cast]]
"""A mention, its section's place, and the rows for each of its phrases, longest phrase first."""


def _matches(
    cast: Cast, tree: Tree, mentions: list[Mention], sections: list[Stretch]
) -> list[_Match]:
    """The mentions that match an alias, in whatever section. A character's own name is an alias."""
    by_alias: dict[str, Cast] = defaultdict(list)
    for row in cast:
        if not row.passage:
            by_alias[spelling(row.alias)].append(row)
    for name in dict.fromkeys(row.character for row in cast):
        if all(row.section for row in by_alias[spelling(name)]):
            by_alias[spelling(name)].append(CastRow(name, name))
    by_alias.pop(NARRATOR, None)
    starts = [section.start for section in sections]
    matches = []
    for mention in mentions:
        listed = [by_alias[phrase] for phrase in _phrases(tree, mention) if phrase in by_alias]
        if listed:
            fitting = [[row for row in rows if _may_be(tree, mention, row)] for rows in listed]
            matches.append((mention, bisect_right(starts, mention.head) - 1, fitting))
    return matches


class _Rows:
    """Knows where each row holds, and chooses among the rows that hold in one section."""

    def __init__(self, cast: Cast, sections: list[Stretch], matches: list[_Match]) -> None:
        self._titles = [section.title for section in sections]
        self._starts = [section.start for section in sections]
        index = SectionIndex(self._titles)
        self._places = {name: index.places(name) for name in {"", *(row.section for row in cast)}}
        self._old_places: dict[CastRow, set[int]] = {}
        self.found: set[CastRow] = set()
        """The rows that have held for a mention, even if a more specific one was chosen."""
        used_in = defaultdict(set)
        for _, place, candidates in matches:
            for row in (row for rows in candidates for row in rows):
                used_in[row].add(place)
        for row in cast:
            if (number := number_after(NUMBER_PREFIX, row.section)) is not None:
                self._check_number(row, number, used_in[row])

    def choose(self, candidates: Iterable[Cast], place: int) -> CastRow | None:
        """The most specific row that holds in a section, from the first list that has one."""
        for rows in candidates:
            if holding := [row for row in rows if place in self._places_of(row)]:
                self.found.update(holding)
                best, *others = sorted(holding, key=self._generality)
                for other in others:
                    self._check_agreement(best, other, place)
                return best
        return None

    def holds_at(self, row: CastRow, word: int) -> bool:
        return bisect_right(self._starts, word) - 1 in self._places_of(row)

    def _places_of(self, row: CastRow) -> set[int]:
        return self._old_places.get(row) or self._places[row.section]

    def _generality(self, row: CastRow) -> tuple[bool, bool, int]:
        """A row for one document comes first, and then the one that holds in fewest sections."""
        return not row.doc_id, not row.section, len(self._places_of(row))

    def _check_agreement(self, row: CastRow, other: CastRow, place: int) -> None:
        is_tie = row.section and self._generality(row) == self._generality(other)
        if is_tie and row.character != other.character:
            raise NarrativeError(
                f"the cast file makes {row.alias!r} both {row.character!r} and "
                f"{other.character!r} in {self._describe(place)}; remove one of the two rows"
            )

    def _check_number(self, row: CastRow, number: int, used_in: set[int]) -> None:
        """Refuse a number that several chapters have, and warn if release 0.2.0 read it otherwise.

        That release took the number for a place. The row keeps that meaning if its alias occurs
        there and not in the chapter.
        """
        places = self._places[row.section]
        if len(places) > 1:
            choices = " or ".join(map(self._describe, sorted(places)[:3]))
            raise NarrativeError(
                f"the cast file's section {number} may be {choices}; write the place, with its #"
            )
        if places == {number} or number >= len(self._titles):
            return
        if number in used_in and used_in.isdisjoint(places):
            self._old_places[row] = {number}
        for place in self._places_of(row):
            warnings.warn(
                f"the cast file's section {number} is taken as {self._describe(place)}; "
                "write its title, or its place with the #, to be exact",
                stacklevel=1,
            )

    def _describe(self, place: int) -> str:
        return f"{PLACE_PREFIX}{place} ({self._titles[place] or 'no title'})"


def _phrases(tree: Tree, mention: Mention) -> list[str]:
    """The `spelling` of each alias that a mention would match, longest first.

    A name is never cut: "Mrs. Holt" does not match "Holt".
    """
    if mention.kind not in (NAME, NOUN):
        return []
    core, end = mention.proper[:2] if mention.proper else (mention.head, mention.head + 1)
    starts = range(max(phrase_start(tree, mention.head), end - _LONGEST_ALIAS), core)
    ends = [end]
    for preposition in tree.dependents(mention.head, ("prep",)):
        objects = tree.dependents(preposition, ("pobj",))
        ends[:0] = [word + 1 for word in objects if word - end < _LONGEST_COMPLEMENT]
    return [spelling(tree.lower[start:stop]) for stop in ends for start in (*starts, core)]


def _may_be(tree: Tree, mention: Mention, row: CastRow) -> bool:
    """Whether a mention with an alias's words is a use of it.

    "sailor" matches "the sailor" but not "a sailor", and "Bill" does not match "the bill".
    """
    if mention.kind == NAME:
        return True
    if spelling(row.alias).startswith(spelling(tree.lower[phrase_start(tree, mention.head)])):
        return mention.animate or " " in row.alias or not tree.text[mention.head].islower()
    return mention.animate and mention.determiner == "the"


def _set_gender(character: Entity, gender: str) -> None:
    """Give a character the file's gender, if any. Its age is cleared: its aliases may differ."""
    if gender:
        character.gender, character.likely_gender = GENDERS[gender], 0
        character.plural = None if gender == "they" else False
        character.animate = gender != "it" or character.animate
        character.either_pronoun = False
    character.age = 0
