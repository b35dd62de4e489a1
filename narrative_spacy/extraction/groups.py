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
from narrative_spacy.extraction.events import conjuncts
from narrative_spacy.extraction.participants import Participant, Participants
from narrative_spacy.extraction.subjects import find_subjects
from narrative_spacy.parsing.tree import Tree

_SENTENCES_SEARCHED = 2
"""Members are sought in the pronoun's sentence and this many before it."""
_SENTENCES_REMEMBERED = 5
"""A group that goes unmentioned for more sentences than this has to be found again."""
_WORDS_SEARCHED = 200
_MENTIONS_READ = 20
"""Whether an entity is animate is judged by this many of its first mentions."""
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
                if not members or since > _SENTENCES_SEARCHED:
                    remembered = members if since <= _SENTENCES_REMEMBERED else []
                    members = _infer(entities, head, arguments) or remembered
                found[head] = members
    return {head: members for head, members in found.items() if len(members) > 1}


def _infer(entities: Participants, pronoun: int, arguments: Sequence[int]) -> list[Participant]:
    """The members of a plural pronoun that the resolver linked to no noun, from the text before."""
    tree = entities.tree
    first = bisect_left(tree.sentence, tree.sentence[pronoun] - _SENTENCES_SEARCHED)
    first = max(first, pronoun - _WORDS_SEARCHED)
    is_we, excluded = tree.lower[pronoun] in WE_FORMS, _non_members(entities, pronoun)
    prefers_animate = not is_we and tree.dep[pronoun] == "nsubj"

    things: list[Participant] = []
    for head in _coordinations(tree, first, pronoun):  # "Hans and Greta ... they"
        members = _joined(entities, head)
        has_speaker = any(tree.lower[word] in I_FORMS for word in conjuncts(tree, head))
        if len(members) > 1 and has_speaker == is_we and excluded.isdisjoint(members):
            if not prefers_animate or any(_is_animate(tree, member) for member in members):
                return members
            things = things or members
    if is_we:
        return []
    recent = arguments[bisect_left(arguments, first) : bisect_left(arguments, pronoun)]
    return _last_two_beings(entities, recent, excluded) or things


def _non_members(entities: Participants, pronoun: int) -> set[Participant | None]:
    """The subjects of the verb whose object is `pronoun`: in "Tom saw them", Tom is not seen."""
    tree = entities.tree
    if tree.dep[pronoun] not in ("dobj", "dative") or tree.lower[pronoun].endswith("selves"):
        return set()
    return {entities.at(word) for word in find_subjects(tree, tree.head[pronoun])}


def _last_two_beings(
    entities: Participants, heads: Sequence[int], excluded: set[Participant | None]
) -> list[Participant]:
    """The last two single people or animals among `heads`: "Tom married Mary. They moved."."""
    tree = entities.tree
    pair: list[Participant] = []
    for head in reversed(heads):
        entity = entities.at(head)
        if entity is None or entity in pair or entity in excluded:
            continue
        singular = tree.tag[head] in ("NN", "NNP") or tree.lower[head] in HE_SHE_FORMS
        if singular and _is_animate(tree, entity):
            pair.append(entity)
            if len(pair) == 2:
                return pair
    return []


def _coordinations(tree: Tree, start: int, end: int) -> Iterator[int]:
    """The first noun of each "X and Y" between two words, nearest to the `end` first."""
    for word in range(end - 1, start - 1, -1):
        head = tree.head[word]
        if tree.dep[word] == "conj" and tree.dep[head] != "conj" and tree.pos[head] in NOMINAL:
            yield head


def _joined(entities: Participants, head: int) -> list[Participant]:
    """The entities of the nouns that are joined to `head`, and its own."""
    members = (entities.at(word) for word in conjuncts(entities.tree, head))
    return [member for member in dict.fromkeys(members) if member is not None]


def _is_animate(tree: Tree, entity: Participant) -> bool:
    for head in entity.heads[:_MENTIONS_READ]:
        word = tree.lower[head]
        if word in HE_SHE_FORMS or word in I_FORMS or is_animate(tree.lemma[head]):
            return True
        # A name that is a subject is seldom a place.
        if tree.pos[head] == "PROPN" and (
            name_gender(word) in (MALE, FEMALE) or _is_bare_subject(tree, head)
        ):
            return True
    return False


def _is_bare_subject(tree: Tree, head: int) -> bool:
    return tree.dep[head] == "nsubj" and not tree.dependents(head, ("det",))
