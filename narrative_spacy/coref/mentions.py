"""Every word that can stand for someone or something, and what its own phrase says about it."""

from dataclasses import dataclass

from narrative_spacy.coref.lexicon import (
    ANIMAL,
    ORGANISATION,
    PERSON,
    TIME,
    Lexicon,
    is_animate,
    lexicon,
)
from narrative_spacy.coref.proper_names import Name, find_names
from narrative_spacy.english.dependencies import ARGUMENTS, SUBJECTS
from narrative_spacy.english.nouns import (
    ANY_GENDER,
    BIRTH_ORDER,
    FEMALE,
    FEMALE_ENDINGS,
    FIRMS,
    MALE,
    MALE_ENDINGS,
    MISLEADING_ENDINGS,
    NEUTER,
    NOUN_GENDERS,
    PLURALS,
    STYLES,
    SYNONYMS,
    USUALLY_MALE,
    WRITINGS,
)
from narrative_spacy.english.pronouns import DETERMINERS, PERSON_STAND_INS, PRONOUNS, STAND_INS
from narrative_spacy.english.verbs import RAISING_VERBS, WEATHER_VERBS
from narrative_spacy.parsing.tree import Tree, phrase_start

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
_NOUNS = frozenset({"NOUN", "PROPN"})
_OWNING = (["'s"], ["’s"])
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
    """The word that is its possessive, as "his" and "Tom" are, or -1."""
    owner: int = -1
    """The same, or else the person or name after "of" in "the horse of the king"."""
    modifiers: tuple[str, ...] = ()
    name: tuple[str, ...] = ()
    title: str = ""
    proper: Name | None = None
    """Where its name stands."""

    @property
    def animate(self) -> bool:
        return self.category in (PERSON, ANIMAL)

    def words(self, tree: Tree) -> range:
        """From its first modifier to its head, or to the end of its name."""
        start, name = phrase_start(tree, self.head), self.proper
        return range(min(start, name.start), name.end) if name else range(start, self.head + 1)


def find_mentions(tree: Tree) -> list[Mention]:
    """The mentions in text order. A coordination follows its last member."""
    known = lexicon()
    mentions = []
    last_members = {}
    lower, dep, tag = tree.lower, tree.dep, tree.tag
    names = {word: name for name in find_names(tree) for word in range(name.start, name.end)}
    for word, pos in enumerate(tree.pos):
        family = PRONOUNS.get(lower[word])
        if name := names.get(word):
            modifies = dep[word] == "compound" and tree.pos[tree.head[word]] in _NOUNS
            if word != name.head or (modifies and lower[name.end : name.end + 1] not in _OWNING):
                continue
            mention = _named(tree, name, known)
        elif family and (pos == "PRON" or lower[word] not in ("mine", "us", "i")):
            if family == "it" and is_empty_it(tree, word):
                continue
            kind, gender, plural = _FAMILIES[family]
            category = 0 if kind in (IT, THEY) else PERSON
            mention = Mention(word, kind, family, 0, gender, plural, category)
        elif pos in _NOUNS:
            if dep[word] == "compound" or not any(map(str.isalpha, lower[word])):
                continue
            mention = _nominal(tree, word, known)
        elif dep[word] in ARGUMENTS and tag[word][:1] != "W" and lower[word].isalpha():
            mention = _nominal(tree, word, known)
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


def clause_of(tree: Tree, mention: Mention) -> int:
    """The word whose subject or object a mention is, past any preposition."""
    governor = tree.head[mention.head]
    return tree.head[governor] if tree.dep[mention.head] == "pobj" else governor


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


def _nominal(tree: Tree, word: int, known: Lexicon) -> Mention:
    lower, dep = tree.lower, tree.dep
    key = SYNONYMS.get(lemma := tree.lemma[word].rstrip("."), lemma)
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
    if "-" in key and key not in known.rows:  # "step-mother" and "ash-heap", as one token
        whole = key.replace("-", "")
        mention.key = key = whole if whole in known.rows else key.rpartition("-")[2] or key
    elif key in STYLES and mention.possessor >= 0:
        her = lower[mention.possessor] == "her"
        mention.key = key = (
            {"king": "queen", "prince": "princess"}.get(STYLES[key], "lady") if her else STYLES[key]
        )
        mention.determiner, mention.possessor = "the", -1
    mention.owner = _of_object(tree, word) if mention.determiner == "the" else mention.possessor
    mention.row = known.rows.get(key, 0)
    mention.category = known.category[mention.row]
    if lower[word] in BIRTH_ORDER:
        mention.key, mention.category = lower[word], PERSON
    elif key in STAND_INS or tree.pos[word] not in _NOUNS:
        mention.kind, mention.key = STAND_IN, lower[word]
        mention.plural = plural or None
        mention.category = PERSON if key in PERSON_STAND_INS else 0
    else:
        mention.gender = ANY_GENDER if plural else NOUN_GENDERS.get(key, ANY_GENDER)
        if mention.category == PERSON and not plural:
            mention.likely_gender = _likely_gender(key)
    return mention


def _of_object(tree: Tree, noun: int) -> int:
    """The name, person or animal in an "of" phrase straight after `noun`, or -1."""
    if noun + 1 < len(tree.lower) and tree.lower[noun + 1] == "of":
        for word in tree.dependents(noun + 1, ("pobj",)):
            if tree.pos[word] == "PROPN" or is_animate(tree.lemma[word]):
                return word
    return -1


def _likely_gender(noun: str) -> int:
    """The gender that a noun for a person suggests, as "heiress" and "postman" do, or 0."""
    if noun in MISLEADING_ENDINGS:
        return 0
    if noun.endswith(FEMALE_ENDINGS):
        return FEMALE
    return MALE if noun in USUALLY_MALE or noun.endswith(MALE_ENDINGS) else 0


def _named(tree: Tree, name: Name, known: Lexicon) -> Mention:
    mention = _nominal(tree, name.head, known)
    first = known.rows.get(name.parts[0].capitalize(), 0)
    last = known.rows.get(name.parts[-1].capitalize(), 0)
    if not mention.determiner and name.start and tree.lower[name.start - 1] == "the":
        mention.determiner = "the"
    beside = tree.lower[max(name.start - 1, 0)], *tree.lower[name.end : name.end + 1]
    if known.category[last] == TIME and any(word[0].isdigit() for word in beside):
        mention.kind, mention.category = NOUN, TIME  # "3 May"
        return mention
    common = len(name.parts) == 1 and mention.determiner == "the"
    if mention.determiner and not name.title and (common or not known.gender[first]):
        # "the White Cat" and "the Frenchman" are nouns, however they are tagged.
        if mention.animate or (known.category[last] == PERSON and len(name.parts) == 1):
            mention.kind, mention.category = NOUN, mention.category or PERSON
            if mention.key.endswith("man") and not mention.plural:
                mention.likely_gender = _likely_gender(mention.key)
            return mention
    elif (
        mention.key in NOUN_GENDERS
        and len(name.parts) == 1
        and not (name.title or known.gender[first])
    ):
        return mention  # "Mamma"
    elif name.parts[-1] in WRITINGS - {"story"}:
        return mention  # "Ann's Diary"
    mention.kind, mention.proper, mention.title = NAME, name, name.title
    mention.name, mention.key = name.parts, name.parts[-1]
    mention.gender = NOUN_GENDERS.get(name.title, ANY_GENDER)
    mention.likely_gender = 0 if name.title or mention.determiner == "the" else known.gender[first]
    if name.title in USUALLY_MALE:
        mention.likely_gender = MALE
    elif name.title and mention.gender == ANY_GENDER and len(name.parts) > 1:
        mention.likely_gender = known.gender[first]
    if mention.key in FIRMS:
        mention.category, mention.likely_gender = ORGANISATION, 0
    elif name.title or mention.likely_gender:
        mention.category, mention.row = PERSON, first
    else:
        mention.row = last or mention.row
        mention.category = known.category[mention.row] or mention.category
    mention.plural = bool(mention.determiner and mention.key.endswith("s") and mention.plural)
    return mention
