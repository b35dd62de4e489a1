"""Nouns with different possessors are different entities: "her head" is not "his head"."""

from narrative_spacy.coref.entities import Entities, Entity
from narrative_spacy.coref.mentions import NAME, Mention
from narrative_spacy.english.kinship import KIN

_SAME_SCENE = 60
"""Words within which two possessors that the resolver has not linked count as two people.

Further apart, they are often one character whose mentions were split between two entities.
"""


def have_different_owners(entities: Entities, one: Entity, other: Entity) -> bool:
    """Whether the two entities' possessors show that they are not the same.

    A thing has one owner, whatever it is called. A person is compared only under the same noun,
    since "Ann's aunt" may be "Tom's wife".
    """
    differ = False
    for mention in one.possessed:
        for earlier in other.possessed:
            first, second = entities.at.get(mention.owner), entities.at.get(earlier.owner)
            if not first or not second or (one.animate and mention.key != earlier.key):
                continue
            owner, rival = entities.of[first], entities.of[second]
            if owner is rival:
                return False
            if mention.key not in KIN or not _may_be_one_family(owner, rival):
                differ = differ or _are_two_owners(entities, mention, earlier)
    return differ


def _may_be_one_family(one: Entity, other: Entity) -> bool:
    """Whether two owners may share a relative, as in "her mother" and "their mother"."""
    return bool(one.plural or other.plural or (one.family and one.family == other.family))


def _are_two_owners(entities: Entities, mention: Mention, earlier: Mention) -> bool:
    """Whether two possessors that lie in different entities are surely not the same."""
    first, second = entities.at[mention.owner], entities.at[earlier.owner]
    # An owner after "of" follows its noun, so it may not be resolved yet.
    are_resolved = first.head < mention.head and second.head < earlier.head
    if are_resolved and abs(first.head - second.head) <= _SAME_SCENE:
        return True
    if min(first.kind, second.kind) >= NAME and first.key != second.key:
        return True
    owner, rival = entities.of[first], entities.of[second]
    if owner.plural or rival.plural:
        return False  # "his house" may be "their house"
    return not owner.agrees(rival) or owner.differs_in_sex(rival)
