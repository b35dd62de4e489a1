"""Repeated and shortened names, and descriptions that serve as names, at any distance."""

from collections import Counter, defaultdict
from itertools import pairwise

from narrative_spacy.coref.entities import Entities, Entity, names_agree
from narrative_spacy.coref.lexicon import PERSON, PLACE, lexicon
from narrative_spacy.coref.mentions import NAME, NOUN, SHE, Mention
from narrative_spacy.english.nouns import FEMALE, FIRMS
from narrative_spacy.parsing.tree import Tree

_FAMILY = 20
"""The most recent forms of name that are compared for each word of a new one."""

_Form = tuple[str, tuple[str, ...], bool | None]

_ESTABLISHED = 8
"""An entity that is called so this many times is known by that description."""


def link_names(tree: Tree, entities: Entities) -> None:
    """Join "Ida Brandt", "Ida" and "Miss Brandt", and keep "Mr. Holt" from "Mrs. Holt"."""
    names = [mention for mention in entities.mentions if mention.kind == NAME]
    first_with: dict[_Form, Mention] = {}
    for mention in names:
        entities.link(first_with.setdefault(_form(mention), mention), mention, by_name=True)
    rivals = _rivals(tree, names, first_with)
    of = entities.of
    bearers: dict[str, dict[_Form, Mention]] = defaultdict(dict)
    for mention in names:
        form = _form(mention)
        for part in dict.fromkeys((mention.name[0], mention.name[-1])):
            recent = bearers[part]
            if first_with[form] is mention:
                latest_first = list(recent.values())[::-1]
                for other in sorted(latest_first, key=lambda m: m.title != form[0]):
                    pair = {of[mention], of[other]}
                    apart = any({of[one], of[two]} == pair for one, two in rivals[part])
                    fits = not apart and _same(entities, mention, other)
                    if fits and entities.link(other, mention, by_name=True):
                        break
            recent.pop(form, None)
            recent[form] = mention
            if len(recent) > _FAMILY:
                del recent[next(iter(recent))]


def _form(mention: Mention) -> _Form:
    return mention.title, mention.name, mention.plural


def _rivals(
    tree: Tree, names: list[Mention], first_with: dict[_Form, Mention]
) -> dict[str, list[tuple[Mention, Mention]]]:
    """Pairs of names that often share a sentence, under each of their words.

    "Miss Holt" and "Miss Ida" are then two people, though both are part of "Miss Ida Holt".
    """
    uses = Counter(map(_form, names))
    meetings = Counter(
        frozenset((_form(one), _form(two)))
        for one, two in pairwise(names)
        if tree.sentence[one.head] == tree.sentence[two.head] and set(one.name).isdisjoint(two.name)
    )
    rivals = defaultdict(list)
    for (one, two), count in meetings.items():
        if count >= max(3, min(uses[one], uses[two]) / 20):
            for part in (*one[1], *two[1]):
                rivals[part].append((first_with[one], first_with[two]))
    return rivals


def _same(entities: Entities, one: Mention, other: Mention) -> bool:
    if not names_agree(one.name, other.name):
        return False
    shorter, longer = sorted((one, other), key=lambda mention: len(mention.name))
    if shorter.name != longer.name and longer.category != PERSON:
        if longer.key in FIRMS:
            return shorter.name[0] == longer.name[0] and shorter.category != PLACE
        # "York" is not "New York", nor "Ohio" the "Ohio River", but "Hadid" is "Zaha Hadid".
        common = longer.key in lexicon().rows
        if shorter.category == PLACE or (common and shorter.category != PERSON):
            return False
    if {one.title, other.title} == {"mrs", "miss"}:
        return False
    for mention, match in ((one, other), (other, one)):
        likely = entities.of[match].likely_gender
        if (
            likely
            and entities.of[mention].sex not in (0, likely)
            and mention.name[0] != match.name[0]
        ):
            return False  # "Mrs. Holt" is not "John Holt".
        if mention.gender == FEMALE and not match.title:
            bare_surname = len(match.name) == 1 and match.key == mention.key and likely != FEMALE
            if bare_surname or (mention.title == "mrs" and likely and likely != FEMALE):
                return False  # Nor is she "Holt".
    return True


def settle_genders(tree: Tree, entities: Entities) -> None:
    """Give a much-named character the gender of the pronouns that follow: "Holt raised his hat".

    Otherwise one early slip would fix the wrong gender for a whole book.
    """
    votes: dict[Entity, Counter[int]] = defaultdict(Counter)
    subject = None
    for mention in entities.mentions:
        if subject and tree.sentence[mention.head] != tree.sentence[subject.head]:
            subject = None
        if mention.kind <= SHE and subject and tree.dep[mention.head] in ("nsubj", "poss"):
            # "Holt raised his hat" is surer than "Holt saw that she had gone".
            votes[entities.of[subject]][mention.gender] += (
                2 if tree.dep[mention.head] == "poss" else 1
            )
        if mention.kind == NAME or mention.animate:
            subject = mention if mention.name and tree.dep[mention.head] == "nsubj" else None
    for entity, counts in votes.items():
        gender, count = counts.most_common(1)[0]
        share = 0.5 if gender == entity.likely_gender else 0.75
        if count >= 6 and count >= share * counts.total() and entity.gender & gender:
            entity.gender, entity.animate = gender, True


def link_epithets(tree: Tree, entities: Entities) -> None:
    """Join entities that are known by the same capitalised description.

    A description is resolved one mention at a time, so in a novel a single slip would otherwise
    hand the rest of the book to a double.
    """
    uses = Counter(
        (entities.of[mention], mention.modifiers, mention.key)
        for mention in entities.mentions
        if mention.kind == NOUN
        and mention.determiner == "the"
        and tree.text[mention.head].istitle()
    )
    bearers: dict[tuple[tuple[str, ...], str], Entity] = {}
    for (entity, modifiers, key), count in uses.items():
        if count >= _ESTABLISHED:
            entities.merge(bearers.setdefault((modifiers, key), entity).current, entity.current)
