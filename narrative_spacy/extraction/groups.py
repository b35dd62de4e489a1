"""Who is meant by a "they" or a "we" that stands for several entities."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from narrative_spacy.coref.lexicon import FEMALE, MALE, is_animate, name_gender
from narrative_spacy.extraction import clauses, words
from narrative_spacy.extraction.entities import Entities, Entity
from narrative_spacy.extraction.events import conjuncts
from narrative_spacy.parsing.repairs import NOMINAL
from narrative_spacy.parsing.tree import Tree

_LOOK_BACK = 2
"""Members are sought in the pronoun's sentence and this many before it."""
_MEMORY = 5
"""A group that goes unmentioned for more sentences than this has to be found again."""
_FARTHEST_WORD = 200
_MENTIONS_READ = 20
_GROUP_WORDS = words.THEY | words.WE | words.QUANTIFIERS


def group_members(entities: Entities, arguments: Sequence[int]) -> dict[int, list[Entity]]:
    """The members behind each plural pronoun that has some. `arguments` are sorted head words."""
    tree = entities.tree
    groups = {
        entity: None
        for head in arguments
        if tree.lower[head] in _GROUP_WORDS and (entity := entities.at(head))
    }
    found: dict[int, list[Entity]] = {}
    for group in groups:
        if group.coordination is not None:
            found |= dict.fromkeys(group.heads, _joined(entities, group.coordination))
        elif all(tree.lower[head] in _GROUP_WORDS for head in group.heads):
            members: list[Entity] = []
            last = 0
            for head in group.heads:
                since, last = tree.sentence[head] - last, tree.sentence[head]
                if not members or since > _LOOK_BACK:
                    remembered = members if since <= _MEMORY else []
                    members = _infer(entities, head, arguments) or remembered
                found[head] = members
    return {head: members for head, members in found.items() if len(members) > 1}


def _infer(entities: Entities, pronoun: int, arguments: Sequence[int]) -> list[Entity]:
    tree = entities.tree
    first = bisect_left(tree.sentence, tree.sentence[pronoun] - _LOOK_BACK)
    first = max(first, pronoun - _FARTHEST_WORD)
    is_we = tree.lower[pronoun] in words.WE
    is_subject = tree.dep[pronoun] == "nsubj"
    outsiders: set[Entity | None] = set()
    if tree.dep[pronoun] in ("dobj", "dative") and not tree.lower[pronoun].endswith("selves"):
        # In "Tom saw them", Tom is not one of them.
        outsiders = {entities.at(word) for word in clauses.subjects(tree, tree.head[pronoun])}

    things: list[Entity] = []
    for head in _coordinations(tree, first, pronoun):  # "Hans and Greta ... they"
        members = _joined(entities, head)
        has_speaker = any(tree.lower[word] in words.FIRST_PERSON for word in conjuncts(tree, head))
        if len(members) > 1 and has_speaker == is_we and outsiders.isdisjoint(members):
            if is_we or not is_subject or any(_is_animate(tree, member) for member in members):
                return members
            things = things or members
    if is_we:
        return []

    pair: list[Entity] = []  # "Tom married Mary. They moved."
    for head in reversed(
        arguments[bisect_left(arguments, first) : bisect_left(arguments, pronoun)]
    ):
        entity = entities.at(head)
        if entity is None or entity in pair or entity in outsiders:
            continue
        singular = tree.tag[head] in ("NN", "NNP") or tree.lower[head] in words.THIRD_PERSON
        if singular and _is_animate(tree, entity):
            pair.append(entity)
            if len(pair) == 2:
                return pair
    return things


def _coordinations(tree: Tree, start: int, end: int) -> Iterator[int]:
    """The first noun of each "X and Y" between two words, nearest to the `end` first."""
    for word in range(end - 1, start - 1, -1):
        head = tree.head[word]
        if tree.dep[word] == "conj" and tree.dep[head] != "conj" and tree.pos[head] in NOMINAL:
            yield head


def _joined(entities: Entities, head: int) -> list[Entity]:
    members = (entities.at(word) for word in conjuncts(entities.tree, head))
    return [member for member in dict.fromkeys(members) if member is not None]


def _is_animate(tree: Tree, entity: Entity) -> bool:
    for head in entity.heads[:_MENTIONS_READ]:
        word = tree.lower[head]
        if word in words.THIRD_PERSON or word in words.FIRST_PERSON or is_animate(tree.lemma[head]):
            return True
        # A place is mostly the object of a preposition.
        if tree.pos[head] == "PROPN" and (name_gender(word) in (MALE, FEMALE) or _acts(tree, head)):
            return True
    return False


def _acts(tree: Tree, head: int) -> bool:
    return tree.dep[head] == "nsubj" and not tree.dependents(head, ("det",))
