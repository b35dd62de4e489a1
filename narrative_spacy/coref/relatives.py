"""People known by their family ties: if she is "his wife", then "her husband" is he."""

from narrative_spacy.coref.entities import Entities, Entity
from narrative_spacy.coref.mentions import NOUN

_ONLY_ONE = {
    "wife": ("husband",),
    "husband": ("wife",),
    "father": ("son", "daughter", "child"),
    "mother": ("son", "daughter", "child"),
    "stepmother": ("stepson", "stepdaughter"),
    "grandfather": ("grandson", "granddaughter", "grandchild"),
    "grandmother": ("grandson", "granddaughter", "grandchild"),
    "uncle": ("nephew", "niece"),
    "aunt": ("nephew", "niece"),
    "boyfriend": ("girlfriend",),
    "girlfriend": ("boyfriend",),
    "master": ("servant",),
    "mistress": ("servant", "maid"),
}
"""Relatives of whom a character mostly has one, each with what that character is to them."""
_KIN = frozenset(_ONLY_ONE).union(*_ONLY_ONE.values())


def link_relatives(entities: Entities) -> None:
    """Run this once the owners are known, those in quotations too."""
    of = entities.of
    relatives: dict[tuple[Entity, str], Entity] = {}
    owners: dict[tuple[Entity, str], list[Entity]] = {}
    for mention in entities.mentions:
        owner = entities.at.get(mention.possessor)
        if mention.kind != NOUN or mention.key not in _KIN or not owner:
            continue
        if of[owner] is of[mention]:
            continue
        if mention.key in _ONLY_ONE and not mention.plural:
            known = [relatives.get((of[owner], mention.key))]
            for tie in _ONLY_ONE[mention.key]:
                known += owners.get((of[owner], tie), [])
            for other in known:
                relative = other and other.current
                if relative and relative is not of[owner] and entities.merge(relative, of[mention]):
                    break
            relatives[of[owner], mention.key] = of[mention]
        owners[of[mention], mention.key] = [
            of[owner],
            *owners.get((of[mention], mention.key), [])[:2],
        ]
