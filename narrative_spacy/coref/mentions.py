"""Find the mentions of a text, and read each one's gender, number and kind from its phrase."""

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
    FEMALE_STYLES,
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
from narrative_spacy.english.pronouns import (
    AFTER_PLURAL_YOU,
    AMBIGUOUS_PRONOUNS,
    DETERMINERS,
    PERSON_STAND_INS,
    PRONOUNS,
    STAND_INS,
)
from narrative_spacy.english.verbs import RAISING_VERBS, WEATHER_VERBS
from narrative_spacy.parsing.tree import Tree, phrase_start

KINDS = 11
HE, SHE, IT, THEY, FIRST, WE, YOU, NAME, NOUN, STAND_IN, GROUP = range(KINDS)
"""The kinds of mention. Code compares them by order, and stored weights depend on the numbers.

`FIRST` is "I". A stand-in is "this", "one" or "somebody". A group is "Hans and Greta": it shares
its head with its first member, so it is in no final cluster.
"""
INDEFINITE = ("a", "another")
"""The values of `Mention.determiner` that introduce a new entity."""

_PRONOUN_TRAITS = {
    "he": (HE, MALE, False),
    "she": (SHE, FEMALE, False),
    "it": (IT, NEUTER, False),
    "they": (THEY, ANY_GENDER, True),
    "i": (FIRST, ANY_GENDER, False),
    "we": (WE, ANY_GENDER, True),
    "you": (YOU, ANY_GENDER, None),
}
"""The kind, the gender and whether it is plural, for each pronoun's subject form."""
_NOUNS = frozenset({"NOUN", "PROPN"})
_POSSESSIVE_ENDINGS = (["'s"], ["’s"])
_MODIFIERS = frozenset({"amod", "compound", "nummod", "nmod"})


@dataclass(slots=True, eq=False)
class Mention:
    """A pronoun, name or noun phrase. `head` is a word of a `Tree`; for `kind`, see `KINDS`."""

    head: int
    kind: int
    key: str
    """A noun's lemma, a name's last word or a pronoun's subject form, in lower case."""
    row: int = 0
    """Its row in the lexicon."""
    gender: int = ANY_GENDER
    """The genders that it can have. "She", "Mrs. Holt" and "the king" each allow just one."""
    plural: bool | None = False
    """None if it can be either, as "you" can."""
    category: int = 0
    likely_gender: int = 0
    """What a first name or a noun such as "waiter" suggests."""
    determiner: str = ""
    """One of "the", "a", "another", "this", "every", "own" (after a possessor) and ""."""
    possessor: int = -1
    """The word that is its possessive, as "his" and "Tom" are, or -1."""
    owner: int = -1
    """The same, or else the person or name after "of" in "the horse of the king"."""
    modifiers: tuple[str, ...] = ()
    name: tuple[str, ...] = ()
    title: str = ""
    proper: Name | None = None
    """The position and the parts of its name."""

    @property
    def animate(self) -> bool:
        return self.category in (PERSON, ANIMAL)

    def words(self, tree: Tree) -> range:
        """Its words, from its first modifier to its head, or to the end of its name."""
        start, name = phrase_start(tree, self.head), self.proper
        return range(min(start, name.start), name.end) if name else range(start, self.head + 1)


def find_mentions(tree: Tree) -> list[Mention]:
    """The mentions in text order. A coordination follows its last member."""
    known, mentions = lexicon(), []
    lower, dep, tag = tree.lower, tree.dep, tree.tag
    names = {word: name for name in find_names(tree) for word in range(name.start, name.end)}
    labels = {word: turn.name for turn in tree.turns for word in turn.name}
    for word, pos in enumerate(tree.pos):
        form = lower[word]
        if word in labels:
            mentions += _speaker(tree, word, labels[word], names.get(word))
        elif name := names.get(word):
            if word == name.head and not _modifies_a_noun(tree, name):
                mentions.append(_named(tree, name, known))
        elif form in PRONOUNS and (pos == "PRON" or form not in AMBIGUOUS_PRONOUNS):
            if not is_empty_it(tree, word):
                mentions.append(_pronoun(word, PRONOUNS[form]))
        elif pos in _NOUNS:
            if dep[word] != "compound" and any(map(str.isalpha, form)):
                mentions.append(_nominal(tree, word, known))
        elif dep[word] in ARGUMENTS and not tag[word].startswith("W") and form.isalpha():
            mentions.append(_nominal(tree, word, known))
    return _with_groups(tree, mentions)


def _speaker(tree: Tree, word: int, label: range, name: Name | None) -> list[Mention]:
    """The one person that a speaker's `label` mentions, if `word` is its head."""
    if word != label[-1]:
        return []
    noun = next((each for each in reversed(label) if is_animate(tree.lower[each])), word)
    mention = _named(tree, name, lexicon()) if name else _nominal(tree, noun, lexicon())
    mention.head, mention.category, mention.plural = word, PERSON, False
    if mention.kind != NAME:
        mention.kind, mention.determiner = NOUN, "the"
    return [mention]


def _is_you_guys(tree: Tree, noun: int) -> bool:
    """Whether a plural noun after "you" is part of the pronoun, unlike in "I sent you flowers"."""
    is_its_head = tree.head[noun - 1] == noun and tree.tag[noun] == "NNS"
    return is_its_head or tree.lower[noun] in AFTER_PLURAL_YOU


def _modifies_a_noun(tree: Tree, name: Name) -> bool:
    """True in "the London train". False in "Tom's dog", even if the parser calls it a compound."""
    is_compound = tree.dep[name.head] == "compound" and tree.pos[tree.head[name.head]] in _NOUNS
    return is_compound and tree.lower[name.end : name.end + 1] not in _POSSESSIVE_ENDINGS


def _pronoun(word: int, subject_form: str) -> Mention:
    kind, gender, plural = _PRONOUN_TRAITS[subject_form]
    return Mention(word, kind, subject_form, 0, gender, plural, 0 if kind in (IT, THEY) else PERSON)


def clause_of(tree: Tree, mention: Mention) -> int:
    """The word whose subject or object a mention is, past any preposition."""
    governor = tree.head[mention.head]
    return tree.head[governor] if tree.dep[mention.head] == "pobj" else governor


def is_empty_it(tree: Tree, it: int) -> bool:
    """Whether an "it" refers to nothing, as in "it began to snow" and "it seemed that"."""
    verb = tree.head[it]
    if tree.lower[it] != "it" or tree.dep[it] != "nsubj":
        return False
    if tree.lemma[verb] in RAISING_VERBS:
        return any(tree.dependents(c, SUBJECTS) for c in tree.dependents(verb, ("ccomp", "advcl")))
    verbs = [verb, *tree.dependents(verb, ("xcomp",))]
    return any(tree.lemma[v] in WEATHER_VERBS and not tree.dependents(v, ("dobj",)) for v in verbs)


def _with_groups(tree: Tree, mentions: list[Mention]) -> list[Mention]:
    """The mentions, with a `GROUP` after the last member of each coordination without "or"."""
    last_of = {
        _first_conjunct(tree, mention.head): mention.head
        for mention in mentions
        if tree.dep[mention.head] == "conj"
    }
    first_of = {last: first for first, last in last_of.items()}
    at = {mention.head: mention for mention in mentions}
    result = []
    for mention in mentions:
        result.append(mention)
        first = at.get(first_of.get(mention.head, -1))
        if first and "or" not in tree.lower[first.head : mention.head]:
            key = f"{first.key} and {mention.key}"
            result.append(
                Mention(first.head, GROUP, key, mention.row, plural=True, category=first.category)
            )
    return result


def _first_conjunct(tree: Tree, word: int) -> int:
    while tree.dep[word] == "conj" and tree.head[word] < word:
        word = tree.head[word]
    return word


def _nominal(tree: Tree, word: int, known: Lexicon) -> Mention:
    """The mention of a common noun or a stand-in. The noun of "you guys" is a "you"."""
    if word and tree.lower[word - 1] == "you" and _is_you_guys(tree, word):
        return _pronoun(word, "you")
    form, lemma = tree.lower[word], tree.lemma[word].rstrip(".")
    plural = tree.tag[word] in ("NNS", "NNPS") or form in PLURALS
    mention = Mention(word, NOUN, SYNONYMS.get(lemma, lemma), plural=plural)
    _read_premodifiers(tree, mention)
    _normalise_key(tree, mention, known)
    key = mention.key
    mention.owner = _of_object(tree, word) if mention.determiner == "the" else mention.possessor
    mention.row = known.rows.get(key, 0)
    mention.category = known.category[mention.row]
    if form in BIRTH_ORDER or _is_age(tree, word):
        mention.key, mention.category = form, PERSON
    elif key in STAND_INS or tree.pos[word] not in _NOUNS:
        mention.kind, mention.key, mention.plural = STAND_IN, form, plural or None
        mention.category = PERSON if key in PERSON_STAND_INS else 0
    elif not plural:
        mention.gender = NOUN_GENDERS.get(key, ANY_GENDER)
        mention.likely_gender = _likely_gender(key) if mention.category == PERSON else 0
    return mention


def _is_age(tree: Tree, word: int) -> bool:
    """Whether `word` ends a phrase such as "the 34-year-old", which stands for a person."""
    return tree.lower[word] == "old" and tree.lower[max(word - 2, 0) : word] == ["year", "-"]


def _read_premodifiers(tree: Tree, mention: Mention) -> None:
    """Set a noun's determiner, possessor and modifiers."""
    for child in tree.children[mention.head]:
        if child > mention.head:
            break
        dep = tree.dep[child]
        if dep in _MODIFIERS:
            mention.modifiers += (tree.lower[child],)
        elif dep == "det":
            mention.determiner = DETERMINERS.get(tree.lower[child], "")
        elif dep == "poss":
            mention.determiner, mention.possessor = "own", child


def _normalise_key(tree: Tree, mention: Mention, known: Lexicon) -> None:
    """Read "step-mother" as "stepmother", "ash-heap" as "heap" and "her majesty" as "the queen"."""
    key = mention.key
    if "-" in key and key not in known.rows:
        whole = key.replace("-", "")
        mention.key = whole if whole in known.rows else key.rpartition("-")[2] or key
    elif key in STYLES and mention.possessor >= 0:
        is_female = tree.lower[mention.possessor] == "her"
        mention.key = FEMALE_STYLES.get(key, STYLES[key]) if is_female else STYLES[key]
        mention.determiner, mention.possessor = "the", -1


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
    """The mention of a run of name words. It is a noun if it is a date or a description."""
    mention = _nominal(tree, name.head, known)
    first = known.rows.get(name.parts[0].capitalize(), 0)
    last = known.rows.get(name.parts[-1].capitalize(), 0)
    if not mention.determiner and name.start and tree.lower[name.start - 1] == "the":
        mention.determiner = "the"
    if known.category[last] == TIME and _is_beside_a_number(tree, name):  # "3 May"
        mention.kind, mention.category = NOUN, TIME
    elif not _has_determiner_like_a_noun(mention, name, known.gender[first]):
        if not _is_capitalised_noun(mention, name, known.gender[first]):
            _make_name(mention, name, first, last)
    elif mention.animate or (known.category[last] == PERSON and len(name.parts) == 1):
        # "the White Cat" and "the Frenchman"
        mention.kind, mention.category = NOUN, mention.category or PERSON
        if mention.key.endswith("man") and not mention.plural:
            mention.likely_gender = _likely_gender(mention.key)
    else:  # "the Thames"
        _make_name(mention, name, first, last)
    return mention


def _is_beside_a_number(tree: Tree, name: Name) -> bool:
    beside = tree.lower[max(name.start - 1, 0)], *tree.lower[name.end : name.end + 1]
    return any(word[0].isdigit() for word in beside)


def _has_determiner_like_a_noun(mention: Mention, name: Name, first_name_gender: int) -> bool:
    """True for "the Frenchman" and "a Roman". False for "our Ida" and "the late Mr. Holt"."""
    if not mention.determiner or name.title:
        return False
    return not first_name_gender or (len(name.parts) == 1 and mention.determiner == "the")


def _is_capitalised_noun(mention: Mention, name: Name, first_name_gender: int) -> bool:
    """True for "Mamma", and for the "Diary" of a heading. "Story" is also a surname."""
    is_lone_word = len(name.parts) == 1 and not name.title and not first_name_gender
    is_writing = name.parts[-1] in WRITINGS and name.parts[-1] != "story"
    return is_writing or (is_lone_word and mention.key in NOUN_GENDERS)


def _make_name(mention: Mention, name: Name, first: int, last: int) -> None:
    """Turn a noun's mention into a name's. `first` and `last` are its words' lexicon rows."""
    known = lexicon()
    mention.kind, mention.proper, mention.title = NAME, name, name.title
    mention.name, mention.key = name.parts, name.parts[-1]
    mention.gender = NOUN_GENDERS.get(name.title, ANY_GENDER)
    mention.likely_gender = _likely_gender_of_name(mention, known.gender[first])
    if mention.key in FIRMS:
        mention.category, mention.likely_gender = ORGANISATION, 0
    elif name.title or mention.likely_gender:
        mention.category, mention.row = PERSON, first
    else:
        mention.row = last or mention.row
        mention.category = known.category[mention.row] or mention.category
    mention.plural = bool(mention.determiner and mention.key.endswith("s") and mention.plural)


def _likely_gender_of_name(mention: Mention, first_name_gender: int) -> int:
    """The gender of a title such as "Captain", or of the first word if it is a first name."""
    if mention.title in USUALLY_MALE:
        return MALE
    if mention.title:  # "Dr. Anna Weiss", but not "Dr. Grace"
        return first_name_gender if mention.gender == ANY_GENDER and len(mention.name) > 1 else 0
    return 0 if mention.determiner == "the" else first_name_gender
