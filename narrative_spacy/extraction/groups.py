"""Who is meant by a "they" or a "we" that stands for several entities."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from narrative_spacy.coref.lexicon import is_animate, name_gender
from narrative_spacy.english.dependencies import NOMINAL
from narrative_spacy.english.nouns import FEMALE, MALE
from narrative_spacy.english.pronouns import (
    HE_SHE_FORMS,
    I_FORMS,
    QUANTIFIERS,
    THEY_FORMS,
    WE_FORMS,
)
from narrative_spacy.extraction import clauses
from narrative_spacy.extraction.events import conjuncts
from narrative_spacy.extraction.participants import Participant, Participants
from narrative_spacy.parsing.tree import Tree

_LOOK_BACK = 2
"""Members are sought in the pronoun's sentence and this many before it."""
_MEMORY = 5
"""A group that goes unmentioned for more sentences than this has to be found again."""
_FARTHEST_WORD = 200
_MENTIONS_READ = 20
_GROUP_WORDS = THEY_FORMS | WE_FORMS | QUANTIFIERS


def group_members(entities: Participants, arguments: Sequence[int]) -> dict[int, list[Participant]]:
    """The members behind each plural pronoun that has some. `arguments` are sorted head words."""
    tree = entities.tree
    groups = {
        entity: None
        for head in arguments
        if tree.lower[head] in _GROUP_WORDS and (entity := entities.at(head))
    }
    found: dict[int, list[Participant]] = {}
    for group in groups:
        if group.coordination is not None:
            found |= dict.fromkeys(group.heads, _joined(entities, group.coordination))
        elif all(tree.lower[head] in _GROUP_WORDS for head in group.heads):
            members: list[Participant] = []
            last = 0
            for head in group.heads:
                since, last = tree.sentence[head] - last, tree.sentence[head]
                if not members or since > _LOOK_BACK:
                    remembered = members if since <= _MEMORY else []
                    members = _infer(entities, head, arguments) or remembered
                found[head] = members
    return {head: members for head, members in found.items() if len(members) > 1}


def _infer(entities: Participants, pronoun: int, arguments: Sequence[int]) -> list[Participant]:
    tree = entities.tree
    first = bisect_left(tree.sentence, tree.sentence[pronoun] - _LOOK_BACK)
    first = max(first, pronoun - _FARTHEST_WORD)
    is_we = tree.lower[pronoun] in WE_FORMS
    is_subject = tree.dep[pronoun] == "nsubj"
    outsiders: set[Participant | None] = set()
    if tree.dep[pronoun] in ("dobj", "dative") and not tree.lower[pronoun].endswith("selves"):
        # In "Tom saw them", Tom is not one of them.
        outsiders = {entities.at(word) for word in clauses.subjects(tree, tree.head[pronoun])}

    things: list[Participant] = []
    for head in _coordinations(tree, first, pronoun):  # "Hans and Greta ... they"
        members = _joined(entities, head)
        has_speaker = any(tree.lower[word] in I_FORMS for word in conjuncts(tree, head))
        if len(members) > 1 and has_speaker == is_we and outsiders.isdisjoint(members):
            if is_we or not is_subject or any(_is_animate(tree, member) for member in members):
                return members
            things = things or members
    if is_we:
        return []

    pair: list[Participant] = []  # "Tom married Mary. They moved."
    for head in reversed(
        arguments[bisect_left(arguments, first) : bisect_left(arguments, pronoun)]
    ):
        entity = entities.at(head)
        if entity is None or entity in pair or entity in outsiders:
            continue
        singular = tree.tag[head] in ("NN", "NNP") or tree.lower[head] in HE_SHE_FORMS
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


def _joined(entities: Participants, head: int) -> list[Participant]:
    members = (entities.at(word) for word in conjuncts(entities.tree, head))
    return [member for member in dict.fromkeys(members) if member is not None]


def _is_animate(tree: Tree, entity: Participant) -> bool:
    for head in entity.heads[:_MENTIONS_READ]:
        word = tree.lower[head]
        if word in HE_SHE_FORMS or word in I_FORMS or is_animate(tree.lemma[head]):
            return True
        # A place is mostly the object of a preposition.
        if tree.pos[head] == "PROPN" and (name_gender(word) in (MALE, FEMALE) or _acts(tree, head)):
            return True
    return False


def _acts(tree: Tree, head: int) -> bool:
    return tree.dep[head] == "nsubj" and not tree.dependents(head, ("det",))
