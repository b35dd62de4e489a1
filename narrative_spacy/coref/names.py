"""Repeated and shortened names, at any distance."""

from collections import defaultdict

from narrative_spacy.coref import words
from narrative_spacy.coref.entities import Entities, names_agree
from narrative_spacy.coref.lexicon import FEMALE, PERSON, PLACE, lexicon
from narrative_spacy.coref.mentions import NAME, Mention

_FAMILY = 20
"""The most recent forms of name that are compared for each word of a new one."""


def link_names(entities: Entities) -> None:
    """Join "Ida Brandt", "Ida" and "Miss Brandt", and keep "Mr. Holt" from "Mrs. Holt"."""
    first_with: dict[tuple, Mention] = {}
    bearers: dict[str, dict[tuple, Mention]] = defaultdict(dict)
    for mention in entities.mentions:
        if mention.kind != NAME:
            continue
        form = (mention.title, mention.name, mention.plural)
        if first_with.setdefault(form, mention) is not mention:
            entities.link(first_with[form], mention)
        else:
            for part in dict.fromkeys((mention.name[0], mention.name[-1])):
                others = list(bearers[part].values())[::-1]
                others.sort(key=lambda other: other.title != mention.title)
                for other in others:
                    if _same(entities, mention, other) and entities.link(other, mention):
                        break
        for part in (mention.name[0], mention.name[-1]):
            recent = bearers[part]
            recent.pop(form, None)
            recent[form] = mention
            if len(recent) > _FAMILY:
                del recent[next(iter(recent))]


def _same(entities: Entities, one: Mention, other: Mention) -> bool:
    if not names_agree(one.name, other.name):
        return False
    shorter, longer = sorted((one, other), key=lambda mention: len(mention.name))
    if shorter.name != longer.name and longer.category != PERSON:
        if longer.key in words.FIRMS:
            return shorter.name[0] == longer.name[0] and shorter.category != PLACE
        # "York" is not "New York", nor "Ohio" the "Ohio River", but "Hadid" is "Zaha Hadid".
        common = longer.key in lexicon().rows
        if shorter.category == PLACE or (common and shorter.category != PERSON):
            return False
    if {one.title, other.title} == {"mrs", "miss"}:
        return False
    for mention, match in ((one, other), (other, one)):
        likely = entities.of[match].likely_gender
        if likely and not mention.gender & likely and mention.name[0] != match.name[0]:
            return False  # "Mrs. Holt" is not "John Holt".
        if mention.gender == FEMALE and not match.title:
            bare_surname = len(match.name) == 1 and match.key == mention.key and likely != FEMALE
            if bare_surname or (mention.title == "mrs" and likely and likely != FEMALE):
                return False  # Nor is she "Holt".
    return True
