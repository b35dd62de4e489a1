"""Descriptions that serve as names: "the Lion", "the Tin Woodman"."""

from collections import Counter

from narrative_spacy.coref.entities import Entities, Entity
from narrative_spacy.coref.mentions import NOUN
from narrative_spacy.parsing.tree import Tree

_ESTABLISHED = 8
"""An entity that is called so this many times is known by that description."""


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
