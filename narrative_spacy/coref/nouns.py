"""Nouns said again, and nouns that rename their neighbour."""

from collections import defaultdict, deque
from collections.abc import Iterator

from narrative_spacy.coref import words
from narrative_spacy.coref.entities import Entities
from narrative_spacy.coref.lexicon import TIME
from narrative_spacy.coref.mentions import NAME, NOUN, Mention
from narrative_spacy.parsing.tree import Tree

_RIVALS = 12
"""The most recent uses of a noun that are compared with a new one."""
_THING_REACH = 600
"""Words after which "the door" is no longer taken for the last door."""


def repeated_nouns(entities: Entities) -> Iterator[tuple[Mention, Mention]]:
    """Each definite noun, with the latest mention that it can be repeating."""
    uses: dict[str, deque[Mention]] = defaultdict(lambda: deque(maxlen=_RIVALS))
    for mention in entities.mentions:
        if mention.kind == NAME and mention.title:
            uses[mention.title].appendleft(mention)
        if mention.kind != NOUN or mention.category == TIME:
            continue
        if mention.determiner in ("the", "this", "own") or (
            mention.key in words.TITLES and not mention.determiner and not mention.plural
        ):
            earlier = [use for use in uses[mention.key] if _repeats(entities, mention, use)]
            exact = (use for use in earlier if use.modifiers == mention.modifiers)
            if earlier:
                yield mention, next(exact, earlier[0]) if mention.modifiers else earlier[0]
        if mention.determiner != "every":
            uses[mention.key].appendleft(mention)


def contrasted(one: Mention, other: Mention) -> bool:
    """ "the eldest son" and "the youngest son"."""
    own, theirs = (words.CONTRASTS.intersection(m.modifiers) for m in (one, other))
    return bool(own and theirs and own.isdisjoint(theirs))


def _repeats(entities: Entities, mention: Mention, earlier: Mention) -> bool:
    if mention.plural != earlier.plural or contrasted(mention, earlier):
        return False
    if not mention.animate and mention.head - earlier.head > _THING_REACH:
        return False
    owners = [entities.at.get(m.possessor) for m in (mention, earlier)]
    if owners[0] and owners[1]:
        return owners[0].key == owners[1].key or entities.of[owners[0]] is entities.of[owners[1]]
    return True


def link_descriptions(tree: Tree, entities: Entities) -> None:
    """Join "Tom, the baker" and "a girl named Ida"."""
    for mention in entities.mentions:
        word = mention.head
        if mention.kind not in (NAME, NOUN):
            continue
        governor = tree.head[word]
        if tree.dep[word] == "appos":
            described = entities.at.get(governor)
        elif word > 1 and mention.kind == NAME and tree.lower[governor] in ("named", "called"):
            described = (
                entities.at.get(tree.head[governor]) if tree.dep[governor] == "acl" else None
            )
        else:
            continue
        if described and {described.kind, mention.kind} == {NAME, NOUN}:
            noun = mention if mention.kind == NOUN else described
            if noun.animate and (noun.determiner or noun is described):
                entities.link(described, mention)
