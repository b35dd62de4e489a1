"""One way to write a name, and whether two such forms can be the same person's."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from narrative_spacy.coref.lexicon import PERSON, PLACE, lexicon, name_gender
from narrative_spacy.coref.mentions import Mention
from narrative_spacy.english.nouns import (
    FEMALE,
    FIRMS,
    GENERATIONS,
    GIVEN_NAME_TITLES,
    KIN_TITLES,
    MAIDEN_TITLES,
    MALE,
    SURNAME_TITLES,
    WIFE_TITLES,
)

RARE_FORM = 20
"""A form that is rarer than one in this many of a character's names rules nothing out."""
_WEIGHT_OF_TITLE, _WEIGHT_OF_WIFE_TITLE = 0.6, 0.1
"""The evidence of "Mr. Holt" and of "Mrs. Tom" for a surname, where that of "John Holt" is 1."""
_FREQUENT_FULL_NAME, _SHORT_TO_FULL_RATIO = 20, 3
"""So many uses of "Mr. John Holt" show a "Mr. Holt" who is so much commoner to be someone else."""
_WOMENS_TITLES = WIFE_TITLES | MAIDEN_TITLES
_NEVER_BEFORE_FIRST_NAME = SURNAME_TITLES | (WIFE_TITLES - {"lady"})


@dataclass(eq=False)
class Form:
    """A title and the words of a name, with all the mentions that are written that way."""

    title: str
    parts: tuple[str, ...]
    suffix: str = ""
    """What tells it from others with the same words: "jr", "210" or "of england"."""
    mentions: list[Mention] = field(default_factory=list)
    given: str = ""
    surname: str = ""
    husband: str = ""
    """The "John" of "Mrs. John Holt"."""
    sex: int = 0
    narrated: int = 0
    """The number of its mentions outside quotations, other than vocatives."""
    cooccurrences: Counter["Form"] = field(default_factory=Counter)
    """The weighted number of sentences that it shares with each other form."""


def split_given_names_from_surnames(forms: list[Form]) -> None:
    """Set each form's `given` and `surname`. A lone word goes by its use elsewhere."""
    as_given: dict[str, float] = defaultdict(float)  # negative for a word used as a surname
    alone = {form.parts: len(form.mentions) for form in forms if not form.title}
    for form in forms:
        weight, last = len(form.mentions) ** 0.5, form.parts[-1]
        if len(form.parts) > 1:
            form.given, form.surname = form.parts[0], last
            as_given[form.given] += weight
        if RARE_FORM * len(form.mentions) > alone.get((last,), 0):  # not one "Colonel Teddy"
            as_given[last] -= weight * _evidence_of_surname(form)
    for form in forms:
        if len(form.parts) == 1:
            _classify_lone_word(form, as_given[form.parts[0]])


def _evidence_of_surname(form: Form) -> float:
    """How strongly a form shows that its last word is a surname, from 0 to 1."""
    if len(form.parts) > 1:
        return 1.0
    if form.title in WIFE_TITLES and name_gender(form.parts[0]) == MALE:
        return _WEIGHT_OF_WIFE_TITLE
    return _WEIGHT_OF_TITLE if form.title in SURNAME_TITLES else 0.0


def _classify_lone_word(form: Form, as_given: float) -> None:
    [word] = form.parts
    may_be_given = form.title not in _NEVER_BEFORE_FIRST_NAME and name_gender(word)
    if as_given > 0 or (as_given == 0 and may_be_given) or form.title in GIVEN_NAME_TITLES:
        form.given = word
    elif as_given < 0 or (form.title and form.title not in KIN_TITLES):
        form.surname = word


def mark_husbands(forms: list[Form]) -> None:
    """Move the "John" of "Mrs. John Holt" from `given` to `husband`, once each `sex` is set."""
    sexes = {form.given: form.sex for form in forms if form.sex and not form.title}
    for form in forms:
        if form.title in WIFE_TITLES and form.given:
            sex = sexes.get(form.given) or name_gender(form.given)
            if sex == MALE or (form.surname and not sex):
                form.husband, form.given = form.given, ""


def is_abbreviation(one: Form, other: Form) -> bool:
    """Whether one form is the other with words left out or cut to initials."""
    shorter, longer = sorted((one, other), key=lambda form: len(form.parts))
    rest = iter(longer.parts)
    if not all(any(_match(part, word) for word in rest) for part in shorter.parts):
        return False
    short, long = shorter.mentions[0], longer.mentions[0]
    if shorter.parts == longer.parts or long.category == PERSON:
        return True
    if short.category == PLACE:  # "York" is not "New York", nor "Ohio" the "Ohio River"
        return False
    if shorter.parts[0] == longer.parts[0]:
        return True
    # "Hadid" is "Zaha Hadid", but "Corp" is not "Acme Corp", nor "Street" "Baker Street".
    return long.key not in FIRMS and (long.key not in lexicon().rows or short.category == PERSON)


def _match(one: str, other: str) -> bool:
    """Whether two words are equal, or one is the other's initial."""
    return one == other or (min(len(one), len(other)) == 1 and one[0] == other[0])


def conflict(one: Form, other: Form, nickname: bool) -> bool:
    """Whether two forms must be two people's. With `nickname`, their first names may differ."""
    if _suffixes_conflict(one, other):
        return True
    for first, second in ((one, other), (other, one)):
        if (verdict := _titles_conflict(first, second)) is not None:
            return verdict
    if one.husband and other.husband:
        return one.husband != other.husband
    if one.given and other.given and not nickname and not _match(one.given, other.given):
        return one.given not in other.parts and other.given not in one.parts
    if not one.surname or not other.surname:
        return False
    return one.surname not in other.parts and other.surname not in one.parts


def _suffixes_conflict(one: Form, other: Form) -> bool:
    """True for "Reed Jr." beside "Reed Sr." or "Reed", and for "Boeing 737" beside "Boeing"."""
    if one.suffix == other.suffix or (one.suffix and other.suffix):
        return one.suffix != other.suffix
    marked = one if one.suffix else other
    return marked.suffix.isdigit() or (marked.suffix in GENERATIONS and len(marked.parts) == 1)


def _titles_conflict(one: Form, other: Form) -> bool | None:
    """Whether the title of `one` rules `other` out, or None if it does not decide."""
    if one.title in MAIDEN_TITLES and (other.title in WIFE_TITLES or other.husband):
        return not one.given or one.given != other.given
    if _are_both_in_regular_use(one, other):
        return True
    if one.title in _WOMENS_TITLES and not one.given and other.sex != FEMALE:
        return not other.given or other.sex == MALE or bool(one.husband)  # "Mrs. Holt", "Holt"
    return None


def _are_both_in_regular_use(one: Form, other: Form) -> bool:
    """Whether a text keeps apart "Mr. John Holt" and a much commoner "Mr. Holt"."""
    own, theirs = len(one.mentions), len(other.mentions)
    adds_first_name = len(one.parts) > len(other.parts) and not other.given
    is_frequent = _FREQUENT_FULL_NAME <= own < theirs / _SHORT_TO_FULL_RATIO
    return one.title == other.title != "" and adds_first_name and is_frequent
