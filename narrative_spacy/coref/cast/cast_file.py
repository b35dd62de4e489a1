"""The user's word on who is who: each alias of a cast file joins its character."""

from collections import defaultdict

from narrative_spacy.coref.cast.cast_table import GENDERS, NARRATOR, Cast, CastRow, spelling
from narrative_spacy.coref.cast.narrators import Stretch
from narrative_spacy.coref.entities import Entities, Entity
from narrative_spacy.coref.mentions import NAME, NOUN, Mention
from narrative_spacy.parsing.tree import Tree, phrase_start

_LONGEST_ALIAS = 16


def apply_cast(cast: Cast, tree: Tree, entities: Entities, sections: list[Stretch]) -> set[CastRow]:
    """Make one entity of each character's mentions, and return the rows that had any."""
    characters: dict[str, Entity] = {}
    found: set[CastRow] = set()
    genders = {row.character: row.gender for row in cast if row.gender}

    def character(row: CastRow) -> Entity:
        found.add(row)
        return characters.setdefault(row.character, Entity(character=row.character)).current

    sections_named = {"", *(row.section for row in cast)}
    numbers = {name: _sections_called(name, sections) for name in sections_named}
    by_alias: dict[str, Cast] = defaultdict(list)
    for row in sorted(cast, key=lambda row: not row.section):
        by_alias[spelling(row.alias)].append(row)
    for row in cast:  # a character's own name, unless the file gives it to someone else
        if spelling(row.character) != NARRATOR:
            by_alias.setdefault(spelling(row.character), [CastRow(row.character, row.character)])
    narrators = by_alias.pop(NARRATOR, [])
    for number, section in enumerate(sections):
        if row_of_section := next((r for r in narrators if number in numbers[r.section]), None):
            section.narrator = character(row_of_section)
    number = 0
    for mention in entities.mentions:
        while mention.head >= sections[number].end:
            number += 1
        rows = (row for words in _phrases(tree, mention) for row in by_alias.get(words, ()))
        if match := next(
            (row for row in rows if number in numbers[row.section] and _may_be(tree, mention, row)),
            None,
        ):
            own, entity = entities.of[mention], character(match)
            if not entity.mentions:
                entity.plural, entity.animate = own.plural, own.animate
            entity.name = entity.name or (match.character,)
            entity.met = True  # so that it is the one that stays
            entities.force(entity, own)
    for name, entity in characters.items():
        entity.met = False
        _set_gender(entity.current, genders.get(name))
    return found


def _sections_called(name: str, sections: list[Stretch]) -> set[int]:
    """All for no name, else those of that title, of that number, or whose titles open so."""
    if not name:
        return set(range(len(sections)))
    titles = [(section.title or "").casefold() for section in sections]
    exact = {n for n, title in enumerate(titles) if spelling(title) == spelling(name)}
    if exact or name.isdecimal():
        return exact or {int(name)} & set(range(len(sections)))
    opening = name.casefold().rstrip(".")
    return {
        n
        for n, t in enumerate(titles)
        if t.startswith(opening) and not t[len(opening) :][:1].isalnum()
    }


def _phrases(tree: Tree, mention: Mention) -> list[str]:
    """The ways to quote a mention, longest first. A name is never cut: "Mrs. Holt" is no "Holt"."""
    if mention.kind not in (NAME, NOUN):
        return []
    core, end = mention.proper[:2] if mention.proper else (mention.head, mention.head + 1)
    starts = range(max(phrase_start(tree, mention.head), end - _LONGEST_ALIAS), core)
    ends = [end]
    for preposition in tree.dependents(mention.head, ("prep",)):  # "the Queen of Hearts"
        ends = [
            word + 1 for word in tree.dependents(preposition, ("pobj",)) if word - end < 5
        ] + ends
    return [spelling(tree.lower[start:stop]) for stop in ends for start in (*starts, core)]


def _may_be(tree: Tree, mention: Mention, row: CastRow) -> bool:
    """A bare alias is not "a stranger" or "her doctor", and "Bill" is not "the bill"."""
    if mention.kind == NAME:
        return True
    if spelling(row.alias).startswith(spelling(tree.lower[phrase_start(tree, mention.head)])):
        return mention.animate or " " in row.alias or not tree.text[mention.head].islower()
    return mention.animate and mention.determiner == "the"


def _set_gender(entity: Entity, gender: str | None) -> None:
    if gender:
        entity.gender, entity.likely_gender = GENDERS[gender], 0
        entity.plural = None if gender == "they" else False
        entity.animate, entity.either_pronoun = gender != "it" or entity.animate, False
    entity.age = 0
