"""Every word that can stand for someone or something, and what its own phrase says about it."""

from dataclasses import dataclass

from narrative_spacy.coref.lexicon import (
    ANIMAL,
    ORGANISATION,
    PERSON,
    Lexicon,
    is_animate,
    lexicon,
    name_gender,
)
from narrative_spacy.english.dependencies import SUBJECTS
from narrative_spacy.english.nouns import (
    ANY_GENDER,
    BIRTH_ORDER,
    FEMALE,
    FIRMS,
    MALE,
    NAME_FILLERS,
    NEUTER,
    NOUN_GENDERS,
    PLURALS,
    SYNONYMS,
    TITLES,
    USUALLY_MALE,
)
from narrative_spacy.english.pronouns import DETERMINERS, PRONOUNS, STAND_INS
from narrative_spacy.english.verbs import RAISING_VERBS, WEATHER_VERBS
from narrative_spacy.parsing.tree import Tree

HE, SHE, IT, THEY, FIRST, WE, YOU, NAME, NOUN, STAND_IN, GROUP = range(11)
"""The kinds of mention, pronouns first. A stand-in is "this", "one" or "somebody". A group is
"Hans and Greta": it shares its head with its first member, so it is in no final cluster."""

_FAMILIES = {
    "he": (HE, MALE, False),
    "she": (SHE, FEMALE, False),
    "it": (IT, NEUTER, False),
    "they": (THEY, ANY_GENDER, True),
    "i": (FIRST, ANY_GENDER, False),
    "we": (WE, ANY_GENDER, True),
    "you": (YOU, ANY_GENDER, None),
}
_ARGUMENTS = frozenset({"nsubj", "nsubjpass", "dobj", "pobj", "dative"})
_NOUNS = frozenset({"NOUN", "PROPN"})
_MODIFIERS = frozenset({"amod", "compound", "nummod", "nmod"})


@dataclass(slots=True, eq=False)
class Mention:
    head: int
    kind: int
    key: str
    """A noun's lemma, a name's last word or a pronoun's subject form, in lower case."""
    row: int = 0
    """In the lexicon."""
    gender: int = ANY_GENDER
    """What it can be for certain: "she", "Mrs. Holt", "the king"."""
    plural: bool | None = False
    category: int = 0
    likely_gender: int = 0
    """What a first name or a noun such as "waiter" suggests."""
    determiner: str = ""
    """ "the", "a", "another", "this", "every", "own" after a possessor, or none."""
    possessor: int = -1
    modifiers: tuple[str, ...] = ()
    name: tuple[str, ...] = ()
    title: str = ""

    @property
    def animate(self) -> bool:
        return self.category in (PERSON, ANIMAL)


def find_mentions(tree: Tree) -> list[Mention]:
    """The mentions in text order. A coordination follows its last member."""
    known = lexicon()
    mentions = []
    last_members = {}
    lower, dep, tag = tree.lower, tree.dep, tree.tag
    names = {text for word, text in enumerate(tree.text) if tag[word] == "NNP"}
    for word, pos in enumerate(tree.pos):
        family = PRONOUNS.get(lower[word])
        if lower[word] == "i." and tag[word - 1] == "VBD":
            family = "i"  # The tokenizer takes the end of "said I." for an initial.
        if family and (pos == "PRON" or lower[word] not in ("mine", "us", "i")):
            if family == "it" and is_empty_it(tree, word):
                continue
            kind, gender, plural = _FAMILIES[family]
            category = 0 if kind in (IT, THEY) else PERSON
            mention = Mention(word, kind, family, 0, gender, plural, category)
        elif pos in _NOUNS:
            if dep[word] == "compound" or not any(map(str.isalpha, lower[word])):
                continue
            mention = _nominal(tree, word, known, names)
        elif dep[word] in _ARGUMENTS and tag[word][:1] != "W" and lower[word].isalpha():
            mention = _nominal(tree, word, known, names)
        else:
            continue
        mentions.append(mention)
        if dep[word] == "conj":
            first = word
            while dep[first] == "conj" and tree.head[first] < first:
                first = tree.head[first]
            last_members[first] = word
    if last_members:
        mentions = _with_groups(tree, mentions, last_members)
    return mentions


def is_empty_it(tree: Tree, it: int) -> bool:
    """ "It rained", "it began to snow", "it seemed that": uses that never refer."""
    verb = tree.head[it]
    if tree.lower[it] != "it" or tree.dep[it] != "nsubj":
        return False
    if tree.lemma[verb] in RAISING_VERBS:
        return any(tree.dependents(c, SUBJECTS) for c in tree.dependents(verb, ("ccomp", "advcl")))
    verbs = [verb, *tree.dependents(verb, ("xcomp",))]
    return any(tree.lemma[v] in WEATHER_VERBS and not tree.dependents(v, ("dobj",)) for v in verbs)


def _with_groups(
    tree: Tree, mentions: list[Mention], last_members: dict[int, int]
) -> list[Mention]:
    first_of = {last: first for first, last in last_members.items()}
    seen: dict[int, Mention] = {}
    result = []
    for mention in mentions:
        seen[mention.head] = mention
        result.append(mention)
        first = seen.get(first_of.get(mention.head, -1))
        if first and "or" not in tree.lower[first.head : mention.head]:
            key = f"{first.key} and {mention.key}"
            result.append(
                Mention(first.head, GROUP, key, mention.row, plural=True, category=first.category)
            )
    return result


def _nominal(tree: Tree, word: int, known: Lexicon, names: set[str]) -> Mention:
    lower, dep = tree.lower, tree.dep
    key = SYNONYMS.get(tree.lemma[word], tree.lemma[word])
    plural = tree.tag[word] in ("NNS", "NNPS") or lower[word] in PLURALS
    mention = Mention(word, NOUN, key, plural=plural)
    modifiers = []
    for child in tree.children[word]:
        if child > word:
            break
        if dep[child] in _MODIFIERS:
            modifiers.append(lower[child])
        elif dep[child] == "det":
            mention.determiner = DETERMINERS.get(lower[child], "")
        elif dep[child] == "poss":
            mention.determiner, mention.possessor = "own", child
    mention.modifiers = tuple(modifiers)
    mention.row = known.rows.get(key, 0)
    mention.category = known.category[mention.row]
    if _is_name(tree, mention, known, names):
        _read_name(tree, mention, known)
    elif lower[word] in BIRTH_ORDER:
        mention.key, mention.category = lower[word], PERSON
    elif key in STAND_INS or tree.pos[word] not in _NOUNS:
        mention.kind, mention.key = STAND_IN, lower[word]
        mention.plural = plural or None
        mention.category = PERSON if key.endswith(("one", "body")) and key != "none" else 0
    else:
        mention.gender = ANY_GENDER if plural else NOUN_GENDERS.get(key, ANY_GENDER)
        if mention.category == PERSON and not plural:
            feminine = key.endswith(("woman", "ess", "maid", "wife", "girl")) and key != "witness"
            masculine = key in USUALLY_MALE or key.endswith(("man", "boy", "lord", "master"))
            mention.likely_gender = FEMALE if feminine else MALE if masculine else 0
    return mention


def _is_name(tree: Tree, mention: Mention, known: Lexicon, names: set[str]) -> bool:
    word = mention.head
    text = tree.text[word]
    if not text[0].isupper():
        return False
    if mention.determiner:
        # "the King" and "the White Cat" are nouns, however they are tagged.
        return tree.pos[word] == "PROPN" and not mention.animate
    if tree.pos[word] == "PROPN":
        return mention.key not in NOUN_GENDERS or bool(mention.modifiers)
    # Taggers miss names that open a sentence: "Hans fled".
    if text in names and not mention.animate:
        return True
    row = known.rows.get(text, 0)
    return bool(known.gender[row]) and (not mention.row or tree.tag[word] == "NN")


def _is_title(part: str, following: str) -> bool:
    """ "Mr", or an office before a full name: "Administrator Charles Bolden"."""
    if part in TITLES:
        return True
    office = is_animate(part) and not name_gender(part)
    return office and bool(name_gender(following))


def _read_name(tree: Tree, mention: Mention, known: Lexicon) -> None:
    start = mention.head
    while start and tree.dep[start - 1] in ("compound", "nmod") and tree.head[start - 1] >= start:
        if not tree.text[start - 1][0].isupper() and tree.lower[start - 1] not in TITLES:
            break
        start -= 1
    if start and tree.lower[start - 1].rstrip(".") in TITLES and tree.text[start - 1].istitle():
        start -= 1
    parts = [part.rstrip(".") for part in tree.lower[start : mention.head + 1]]
    titled = [at for at, part in enumerate(parts[:-1]) if _is_title(part, parts[at + 1])]
    if titled:
        mention.title, parts = parts[titled[-1]], parts[titled[-1] + 1 :]
    mention.kind = NAME
    mention.name = (*(part for part in parts[:-1] if part not in NAME_FILLERS), parts[-1])
    mention.key = parts[-1]
    mention.gender = NOUN_GENDERS.get(mention.title, ANY_GENDER)
    first = known.rows.get(mention.name[0].capitalize(), 0)
    if not mention.determiner and not mention.title:
        mention.likely_gender = known.gender[first]
    if mention.title in USUALLY_MALE:
        mention.likely_gender = MALE
    if mention.key in FIRMS:
        mention.category, mention.likely_gender = ORGANISATION, 0
    elif mention.title or mention.likely_gender:
        mention.category = PERSON
        mention.row = first
    else:
        mention.row = known.rows.get(mention.key.capitalize(), mention.row)
        mention.category = known.category[mention.row] or mention.category
    mention.plural = bool(mention.plural and mention.determiner)
