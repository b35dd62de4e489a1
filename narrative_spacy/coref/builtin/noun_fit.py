"""How well a noun or a name fits an entity's earlier nouns, as the values of features."""

from narrative_spacy.coref.builtin.memory import Memory, Trace
from narrative_spacy.coref.cast.nouns import family_fit
from narrative_spacy.coref.entities import Entities, Entity
from narrative_spacy.coref.lexicon import lexicon
from narrative_spacy.coref.mentions import FIRST, NAME, WE, Mention
from narrative_spacy.coref.network import Packed
from narrative_spacy.english.kinship import INVERSE_RELATIONS, KIN

_SAME_BARE, _SAME, _ONLY_EARLIER, _FEWER, _ONLY_NOW, _DIFFERENT = range(1, 7)
"""How a mention's modifiers compare with those of an earlier use of its noun."""
_NOT_BOTH_OWNED, _SAME_OWNER, _OTHER_OWNER = range(3)
_NOBODYS, _OWNERS, _OWNER_IS_ITS, _OWNER_IS_ITS_INVERSE, _ANOTHERS_SAME, _ANOTHERS = range(1, 7)
"""Whose relative an entity is known to be."""
_SHORTEST_WORD = 3

SIMILARITY = Packed(1, same_category=2, is_compound=2, is_name=2)
SAME_NOUN_FIT = Packed(modifiers=_DIFFERENT + 1, owners=3)
RELATIVE_FIT = Packed(whose=_ANOTHERS + 1, family_fit=3)


def similarity(mention: Mention, described: Mention) -> int:
    """The `SIMILARITY` of a noun to an entity's latest noun, or 0 if it has had none."""
    if described.kind < NAME:
        return 0
    one, other = mention.key, described.key
    is_compound = (one in other and _is_compound(other, one)) or (
        other in one and _is_compound(one, other)
    )
    return SIMILARITY[mention.category == described.category, is_compound, described.kind == NAME]


def _is_compound(whole: str, part: str) -> bool:
    """Whether `whole` is `part`, alone or with another word, as "fisherman" is "man".

    "Person" is no compound of "son", because "per" is not in the lexicon.
    """
    if part == whole or part in whole.split():
        return True
    rests = whole.removeprefix(part), whole.removesuffix(part).removesuffix("s")
    words = lexicon().rows
    return any(_SHORTEST_WORD <= len(rest) < len(whole) - 1 and rest in words for rest in rests)


def same_noun_fit(entities: Entities, mention: Mention, earlier: Mention) -> int:
    """The `SAME_NOUN_FIT` of two uses of one noun."""
    one, other = entities.at.get(mention.possessor), entities.at.get(earlier.possessor)
    if not one or not other:
        owners = _NOT_BOTH_OWNED
    elif entities.of[one] is entities.of[other] or one.kind == other.kind in (FIRST, WE):
        owners = _SAME_OWNER
    else:
        owners = _OTHER_OWNER
    return SAME_NOUN_FIT[_compare_modifiers(mention.modifiers, earlier.modifiers), owners]


def _compare_modifiers(own: tuple[str, ...], earlier: tuple[str, ...]) -> int:
    if own == earlier:
        return _SAME if own else _SAME_BARE
    if not own:
        return _ONLY_EARLIER
    if not earlier:
        return _ONLY_NOW
    return _FEWER if set(own) <= set(earlier) else _DIFFERENT


def relative_fit(memory: Memory, owner: Entity, noun: str, trace: Trace) -> int:
    """The `RELATIVE_FIT` of an entity to a phrase such as "her aunt"."""
    owners_trace = memory.traces.get(owner)
    if owner in trace.relative_of:
        whose = _OWNERS
    elif owners_trace and trace.entity in owners_trace.relative_of:
        is_inverse = KIN[owners_trace.relative_of[trace.entity]] == INVERSE_RELATIONS.get(KIN[noun])
        whose = _OWNER_IS_ITS_INVERSE if is_inverse else _OWNER_IS_ITS
    elif noun in trace.relative_of.values():
        whose = _ANOTHERS_SAME
    else:
        whose = _ANOTHERS if trace.relative_of else _NOBODYS
    return RELATIVE_FIT[whose, family_fit(owner, noun, trace.entity)]
