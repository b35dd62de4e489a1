"""Nouns said again, nouns that rename their neighbour, and family ties."""

from collections import defaultdict, deque
from collections.abc import Iterator

from narrative_spacy.coref.entities import Entities, Entity
from narrative_spacy.coref.lexicon import TIME
from narrative_spacy.coref.mentions import NAME, NOUN, Mention
from narrative_spacy.coref.owners import have_different_owners
from narrative_spacy.english.nouns import CONTRASTS, KIN, RANK_TITLES, TITLES, WIFE_TITLES
from narrative_spacy.parsing.tree import Tree, phrase_start

_SLIGHT = 10
_RIVALS = 12
"""The most recent uses of a noun that are compared with a new one."""
_THING_REACH = 600
"""Words after which "the door" is no longer taken for the last door."""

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


_HEADS_OF_FAMILY = WIFE_TITLES | RANK_TITLES | {"mr", "dr"}


def repeated_nouns(entities: Entities) -> Iterator[tuple[Mention, list[Mention]]]:
    """Each definite noun, with the earlier uses that it may repeat, the likeliest first."""
    uses: dict[str, deque[Mention]] = defaultdict(lambda: deque(maxlen=_RIVALS))
    for mention in entities.mentions:
        if mention.kind == NAME and mention.title:
            uses[mention.title].appendleft(mention)
        if mention.kind != NOUN or mention.category == TIME:
            continue
        if mention.determiner in ("the", "this", "own") or (
            mention.key in TITLES and not mention.determiner and not mention.plural
        ):
            earlier = [use for use in uses[mention.key] if _may_repeat(mention, use)]
            if mention.modifiers:
                earlier.sort(key=lambda use: use.modifiers != mention.modifiers)
            yield mention, earlier
        if mention.determiner != "every":
            uses[mention.key].appendleft(mention)


def contrasted(one: Mention, other: Mention) -> bool:
    """ "the eldest son" and "the youngest son"."""
    if not other.modifiers:
        return False
    for scale in CONTRASTS:
        own, theirs = scale.intersection(one.modifiers), scale.intersection(other.modifiers)
        if own and theirs and own.isdisjoint(theirs):
            return True
    return False


def _may_repeat(mention: Mention, earlier: Mention) -> bool:
    if mention.plural != earlier.plural or contrasted(mention, earlier):
        return False
    return mention.animate or mention.head - earlier.head <= _THING_REACH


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
    """Each mention that another one beside it describes or names, and that other one."""
    at = entities.at
    met: set[str] = set()
    for mention in entities.mentions:
        if mention.kind not in (NAME, NOUN):
            continue
        dep, governor = tree.dep[mention.head], tree.head[mention.head]
        again = mention.kind == NAME and mention.key in met
        if mention.kind == NAME:
            met.add(mention.key)
        if dep == "appos":
            if again and tree.text[phrase_start(tree, mention.head) - 1] == ",":
                continue  # "Go to your mother, Ida."
            described = _apposed(tree, at.get(governor), mention)
        elif dep == "attr":
            described = _subject(tree, at, governor, mention)
        elif mention.kind == NAME and tree.lemma[governor] in ("name", "call", "christen"):
            described = _bearer(tree, at, governor, mention)
        else:
            continue
        if described:
            yield described, mention


def _bearer(tree: Tree, at: dict[int, Mention], verb: int, name: Mention) -> Mention | None:
    """ "a girl named Ida", "she was called Ida", "they called her Ida"; not "they called Ida"."""
    if tree.dep[verb] == "acl" and tree.tag[verb] == "VBN":
        return at.get(tree.head[verb])
    objects = tree.dependents(verb, ("dobj", "nsubjpass"))
    return at.get(objects[0]) if objects and objects[0] < name.head else None


def _apposed(tree: Tree, first: Mention | None, second: Mention) -> Mention | None:
    """ "Tom, the baker", "my friend Tom", "their uncle, a tall man"; not the items of a list."""
    if not first or first.kind not in (NAME, NOUN) or tree.dependents(second.head, ("conj",)):
        return None
    if second.kind == NAME:
        return first if first.kind == NOUN and first.animate else None
    same_sort = first.kind == NAME or (first.animate and second.determiner == "a")
    return first if second.animate and second.determiner and same_sort else None


def _subject(tree: Tree, at: dict[int, Mention], verb: int, predicate: Mention) -> Mention | None:
    """ "She was a teacher", "I am Ida", "his name was Hans"."""
    subjects = [at[word] for word in tree.dependents(verb, ("nsubj",)) if word in at]
    if not subjects or tree.dependents(verb, ("neg", "aux", "mark")):
        return None
    subject = subjects[0]
    if subject.key == "name" and predicate.kind == NAME:
        return at.get(subject.possessor)
    person = subject.animate or subject.kind == NAME
    told = predicate.animate and predicate.determiner != "every" and subject.head < verb
    return subject if person and told else None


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
                if not relative or relative is of[owner]:
                    continue
                # An entity that the reading gave a life of its own is left as it is.
                slight = min(len(relative.mentions), len(of[mention].mentions)) <= _SLIGHT
                if slight and entities.merge(relative, of[mention]):
                    break
            relatives[of[owner], mention.key] = of[mention]
        owners[of[mention], mention.key] = [
            of[owner],
            *owners.get((of[mention], mention.key), [])[:2],
        ]


def family_fit(owner: Entity, noun: str, relative: Entity) -> int:
    """1 if the two share a surname, and 2 if their titles suit `noun` too: "Mrs." for a mother."""
    if not owner.family or owner.family != relative.family:
        return 0
    married = [not _HEADS_OF_FAMILY.isdisjoint(entity.titles) for entity in (owner, relative)]
    wives = [not WIFE_TITLES.isdisjoint(entity.titles) for entity in (owner, relative)]
    suits = {
        "parent": married[1] and not wives[0],
        "spouse": all(married) and any(wives),
        "child": married[0] and not wives[1],
        "sibling": not any(wives),
    }
    return 1 + suits.get(KIN[noun], False)
