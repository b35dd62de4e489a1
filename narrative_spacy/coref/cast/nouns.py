"""Links between nouns: repetitions, appositions and predicates, and family relations."""

from collections import defaultdict, deque
from collections.abc import Iterator

from narrative_spacy.coref.entities import Entities, Entity
from narrative_spacy.coref.lexicon import TIME
from narrative_spacy.coref.mentions import NAME, NOUN, Mention
from narrative_spacy.coref.owners import have_different_owners
from narrative_spacy.english.kinship import KIN, SOLE_RELATIVES
from narrative_spacy.english.mention_contexts import NAMING_VERBS
from narrative_spacy.english.nouns import CONTRASTS, HEAD_OF_FAMILY_TITLES, TITLES, WIFE_TITLES
from narrative_spacy.parsing.tree import Tree, phrase_start

_USES_COMPARED = 12
"""The most recent uses of a noun that are compared with a new one."""
_THING_REACH = 600
"""Words after which "the door" is no longer taken for the last door."""
_RELATIVES = frozenset(SOLE_RELATIVES).union(*SOLE_RELATIVES.values())
_OWNERS_KEPT = 3
"""For each relative and noun, the number of latest possessors that are remembered."""
_FEW_MENTIONS = 10
"""Two relatives are not merged if both have more mentions than this."""


def repeated_nouns(entities: Entities) -> Iterator[tuple[Mention, list[Mention]]]:
    """Each definite noun, with the earlier uses that it may repeat, the likeliest first."""
    uses: dict[str, deque[Mention]] = defaultdict(lambda: deque(maxlen=_USES_COMPARED))
    for mention in entities.mentions:
        if mention.kind == NAME and mention.title:
            uses[mention.title].appendleft(mention)
        if mention.kind != NOUN or mention.category == TIME:
            continue
        if _is_definite(mention):
            earlier = [use for use in uses[mention.key] if _may_repeat(mention, use)]
            if mention.modifiers:
                earlier.sort(key=lambda use: use.modifiers != mention.modifiers)
            yield mention, earlier
        if mention.determiner != "every":
            uses[mention.key].appendleft(mention)


def _is_definite(noun: Mention) -> bool:
    """True for "the ring", "this ring" and "her ring", and for a bare title such as "Father"."""
    if noun.determiner:
        return noun.determiner in ("the", "this", "own")
    return noun.key in TITLES and not noun.plural


def _may_repeat(mention: Mention, earlier: Mention) -> bool:
    if mention.plural != earlier.plural or are_contrasted(mention, earlier):
        return False
    return mention.animate or mention.head - earlier.head <= _THING_REACH


def are_contrasted(one: Mention, other: Mention) -> bool:
    """Whether the modifiers exclude each other, as in "the eldest son" and "the youngest son"."""
    if not other.modifiers:
        return False
    for scale in CONTRASTS:
        own, theirs = scale.intersection(one.modifiers), scale.intersection(other.modifiers)
        if own and theirs and own.isdisjoint(theirs):
            return True
    return False


def link_repeated_noun(entities: Entities, mention: Mention, uses: list[Mention]) -> None:
    """Link a noun to the first of its earlier `uses` that does not belong to someone else.

    Call it in reading order, so that the possessors are already resolved.
    """
    own, owner = entities.of[mention], entities.at.get(mention.possessor)
    for use in uses:
        rival = entities.at.get(use.possessor)
        are_alike = not owner or not rival or owner.key == rival.key
        same_owner = are_alike or entities.owner(mention) is entities.owner(use)
        if same_owner and not have_different_owners(entities, own, entities.of[use]):
            entities.link(mention, use)
            return


def descriptions(tree: Tree, entities: Entities) -> Iterator[tuple[Mention, Mention]]:
    """Each mention that an apposition, a predicate noun or a naming verb describes, and by what."""
    at, names_so_far = entities.at, set()
    for mention in entities.mentions:
        if mention.kind not in (NAME, NOUN):
            continue
        dep, governor, described = tree.dep[mention.head], tree.head[mention.head], None
        is_name = mention.kind == NAME
        if dep == "appos":
            # A known name after a comma is rather a vocative: "Go to your mother, Ida."
            is_known = is_name and mention.key in names_so_far
            if not is_known or tree.text[phrase_start(tree, mention.head) - 1] != ",":
                described = _apposed(tree, at.get(governor), mention)
        elif dep == "attr":
            described = _subject_of_predicate(tree, at, mention)
        elif is_name and tree.lemma[governor] in NAMING_VERBS:
            described = _bearer(tree, at, mention)
        if is_name:
            names_so_far.add(mention.key)
        if described:
            yield described, mention


def _bearer(tree: Tree, at: dict[int, Mention], name: Mention) -> Mention | None:
    """Who is named in "a girl named Ida" or "they called her Ida". In "they called Ida", None."""
    verb = tree.head[name.head]
    if tree.dep[verb] == "acl" and tree.tag[verb] == "VBN":
        return at.get(tree.head[verb])
    objects = tree.dependents(verb, ("dobj", "nsubjpass"))
    return at.get(objects[0]) if objects and objects[0] < name.head else None


def _apposed(tree: Tree, first: Mention | None, second: Mention) -> Mention | None:
    """`first` in "Tom, the baker", "my friend Tom" or "her uncle, a tall man". In a list, None."""
    if not first or first.kind not in (NAME, NOUN) or tree.dependents(second.head, ("conj",)):
        return None
    if second.kind == NAME:
        is_one = first.kind == NOUN and first.animate
    elif first.kind == NAME:
        is_one = second.animate and bool(second.determiner)
    else:
        is_one = first.animate and second.animate and second.determiner == "a"
    return first if is_one else None


def _subject_of_predicate(tree: Tree, at: dict[int, Mention], predicate: Mention) -> Mention | None:
    """Who is described in "she was a teacher", "I am Ida" or "his name was Hans", or None."""
    verb = tree.head[predicate.head]
    subjects = [at[word] for word in tree.dependents(verb, ("nsubj",)) if word in at]
    if not subjects or tree.dependents(verb, ("neg", "aux", "mark")):
        return None
    subject = subjects[0]
    if subject.key == "name" and predicate.kind == NAME:
        return at.get(subject.possessor)
    is_person = subject.animate or subject.kind == NAME
    describes = predicate.animate and predicate.determiner != "every" and subject.head < verb
    return subject if is_person and describes else None


def link_relatives(entities: Entities) -> None:
    """Join one person's two "mothers", and join "her husband" to the man whose wife she is.

    Call it once all possessors are resolved.
    """
    of = entities.of
    relatives: dict[tuple[Entity, str], Entity] = {}  # (Tom, "wife") gives Ann
    owners: dict[tuple[Entity, str], list[Entity]] = defaultdict(list)  # (Ann, "wife") gives [Tom]
    for mention in entities.mentions:
        noun = mention.key
        owner = entities.owner(mention) if mention.kind == NOUN and noun in _RELATIVES else None
        if not owner or owner is of[mention]:
            continue
        if noun in SOLE_RELATIVES and not mention.plural:
            inverse = [each for role in SOLE_RELATIVES[noun] for each in owners[owner, role]]
            _merge_with_first(
                entities, of[mention], [relatives.get((owner, noun)), *inverse], owner
            )
            relatives[owner, noun] = of[mention]
        owners[of[mention], noun] = [owner, *owners[of[mention], noun]][:_OWNERS_KEPT]


def _merge_with_first(
    entities: Entities, relative: Entity, known: list[Entity | None], owner: Entity
) -> None:
    """Merge `relative` with the first of `known` that agrees with it and is not its owner."""
    for other in (each.current for each in known if each):
        is_small = min(len(other.mentions), len(relative.mentions)) <= _FEW_MENTIONS
        if other is not owner and is_small and entities.merge(other, relative):
            return


def family_fit(owner: Entity, noun: str, relative: Entity) -> int:
    """1 if the two share a surname, 2 if their titles also suit `noun`, and otherwise 0."""
    if not owner.family or owner.family != relative.family:
        return 0
    owner_is_head = not HEAD_OF_FAMILY_TITLES.isdisjoint(owner.titles)
    owner_is_wife = not WIFE_TITLES.isdisjoint(owner.titles)
    relative_is_head = not HEAD_OF_FAMILY_TITLES.isdisjoint(relative.titles)
    relative_is_wife = not WIFE_TITLES.isdisjoint(relative.titles)
    suits = {
        "parent": relative_is_head and not owner_is_wife,
        "spouse": owner_is_head and relative_is_head and (owner_is_wife or relative_is_wife),
        "child": owner_is_head and not relative_is_wife,
        "sibling": not owner_is_wife and not relative_is_wife,
    }
    return 1 + suits.get(KIN[noun], False)
