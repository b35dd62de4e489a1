"""Mentions gathered into entities, each of one gender, one number and one name."""

from dataclasses import dataclass, field

from narrative_spacy.coref.lexicon import ANIMAL, PERSON
from narrative_spacy.coref.mentions import GROUP, NOUN, Mention
from narrative_spacy.english.nouns import (
    ANY_GENDER,
    CHILDREN,
    COLLECTIVES,
    ELDERS,
    FEMALE,
    GROWN_TITLES,
    INFANTS,
    MALE,
    NEUTER,
)

_CHILD, _ADULT = -1, 1
_POSSESSED_KEPT = 8


@dataclass(slots=True, eq=False)
class Entity:
    """A person or thing, with its mentions. One without any is a speaker not yet identified."""

    mentions: list[Mention] = field(default_factory=list)
    gender: int = ANY_GENDER
    plural: bool | None = None
    animate: bool = True
    name: tuple[str, ...] = ()
    likely_gender: int = 0
    either_pronoun: bool = False
    """An animal or an infant, which can be "it" in one line and "he" in the next."""
    age: int = 0
    """`_CHILD`, or `_ADULT` for a parent, a grown man or woman or someone old, or 0."""
    narrated: bool = False
    """It is mentioned outside quotations."""
    narrator: bool = False
    character: str = ""
    """Its name in the user's cast file. Two characters never merge."""
    label: tuple[str, ...] = ()
    """The words of its label in a transcript. Two such speakers never merge."""
    titles: frozenset[str] = frozenset()
    family: str = ""
    """Its surname."""
    is_person: bool = False
    """Its speech tags or its pronouns over the whole text show it to be a person."""
    met: bool = False
    """The resolver has read one of its mentions. In a merge, such an entity is the one kept."""
    merged_into: "Entity | None" = None
    possessed: tuple[Mention, ...] = ()
    """Its latest few mentions that have an owner."""

    @classmethod
    def of(cls, mention: Mention) -> "Entity":
        """The entity of one mention."""
        is_noun = mention.kind == NOUN
        return cls(
            [mention],
            mention.gender,
            None if is_noun and mention.key in COLLECTIVES else mention.plural,
            mention.animate,
            mention.name,
            mention.likely_gender,
            is_noun and (mention.category == ANIMAL or mention.key in INFANTS),
            _age(mention),
            possessed=(mention,) if mention.owner >= 0 else (),
        )

    @property
    def current(self) -> "Entity":
        """The entity that this one is now part of."""
        entity = self
        while entity.merged_into:
            entity = entity.merged_into
        return entity

    @property
    def sex(self) -> int:
        """`MALE` or `FEMALE` where it is certain or likely, else 0."""
        return self.gender if self.gender in (MALE, FEMALE) else self.likely_gender

    def differs_in_sex(self, other: "Entity") -> bool:
        return self.sex | other.sex == MALE | FEMALE

    def shared_gender(self, other: "Entity") -> int:
        """The genders that both can have, as bits. "It" suits an animal or infant of either sex."""
        if self.either_pronoun or other.either_pronoun:
            own, theirs = (ANY_GENDER if e.gender == NEUTER else e.gender for e in (self, other))
            return own & theirs
        return self.gender & other.gender

    def agrees(self, other: "Entity", by_name: bool = False) -> bool:
        """Whether the two can be one, by gender, number and age.

        Two that both have names are two people, unless the rules for names pass `by_name`.
        """
        if self.plural != other.plural and self.plural is not None and other.plural is not None:
            return False
        if self.age * other.age < 0:
            return False
        if self.name and other.name and not by_name:
            return False
        if (self.character and other.character) or (self.label and other.label):
            return self is other
        return bool(self.gender & other.gender or self.shared_gender(other))


def _age(mention: Mention) -> int:
    if mention.kind != NOUN or mention.category != PERSON:
        return _ADULT if mention.title in GROWN_TITLES else 0
    if mention.key in ("man", "woman"):
        return 0 if "young" in mention.modifiers or "little" in mention.modifiers else _ADULT
    is_old = "old" in mention.modifiers or mention.key in ELDERS
    return _ADULT * is_old + _CHILD * (mention.key in CHILDREN)  # "old boy" is neither


class Entities:
    """A partition of a document's mentions that only ever joins entities which agree."""

    def __init__(self, mentions: list[Mention]) -> None:
        self.mentions = mentions
        self.of = {mention: Entity.of(mention) for mention in mentions}
        """Each mention's present entity."""
        self.at = {mention.head: mention for mention in mentions if mention.kind != GROUP}
        """The mention that each word heads."""

    def owner(self, mention: Mention) -> Entity | None:
        """The entity of a mention's possessor, if it has one."""
        possessor = self.at.get(mention.possessor)
        return self.of[possessor] if possessor else None

    def link(self, one: Mention, other: Mention, by_name: bool = False) -> bool:
        """`merge` the entities of two mentions."""
        return self.merge(self.of[one], self.of[other], by_name)

    def merge(self, one: Entity, other: Entity, by_name: bool = False) -> bool:
        """Join the two unless they disagree, and return whether they are now one."""
        if one is other:
            return True
        if not one.agrees(other, by_name):
            return False
        self.force(one, other)
        return True

    def force(self, one: Entity, other: Entity) -> None:
        """Join two entities whatever their differences."""
        if (one.met, len(one.mentions)) < (other.met, len(other.mentions)):
            one, other = other, one
        if one is other:
            return
        one.gender = one.shared_gender(other) or one.gender
        one.character, one.family = one.character or other.character, one.family or other.family
        one.label = one.label or other.label
        one.titles |= other.titles
        one.is_person |= other.is_person
        if one.plural is None:
            one.plural = other.plural
        if len(other.name) > len(one.name):
            one.name = other.name
        one.age = one.age or other.age
        one.animate |= other.animate
        one.narrated |= other.narrated
        one.narrator |= other.narrator
        one.either_pronoun |= other.either_pronoun
        one.likely_gender = one.likely_gender or other.likely_gender
        if other.possessed:
            one.possessed = (one.possessed + other.possessed)[-_POSSESSED_KEPT:]
        one.mentions += other.mentions
        other.merged_into = one
        for mention in other.mentions:
            self.of[mention] = one

    def clusters(self) -> list[list[Mention]]:
        """The mentions of each entity that has several, in text order."""
        found: dict[Entity, list[Mention]] = {}
        for mention in self.at.values():
            found.setdefault(self.of[mention], []).append(mention)
        return [mentions for mentions in found.values() if len(mentions) > 1]
