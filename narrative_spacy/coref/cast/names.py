"""The forms of one character's name: "Ida Brandt", "Ida", "Miss Brandt" and "Idy"."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations, groupby, product

from nicknames import NickNamer

from narrative_spacy.coref.cast.traits import Traits
from narrative_spacy.coref.dialogue.turns import Dialogue
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.lexicon import PERSON, PLACE, lexicon, name_gender
from narrative_spacy.coref.mentions import NAME, Mention, clause_of
from narrative_spacy.english.nouns import (
    FEMALE,
    FIRMS,
    MAIDEN_TITLES,
    MALE,
    RANK_TITLES,
    WIFE_TITLES,
)

_FAMILY = 20
"""The most forms that are compared with a new one, for each of its words."""
_CROWD = 6
"""The most names of one sentence that count as meeting."""
_LEAST_MEETINGS, _MEETING_SHARE = 8, 0.1
"""Meetings count 1 in speech, where one person has many names, and 3 in narration."""
_TOLERANCE = {"": 4} | dict.fromkeys(MAIDEN_TITLES, 2)
"""The rivalry that a matching name outweighs, by its title. "Mr. Holt" may be the father."""
_LEAST_FOR_MARRIAGE = 3
_SLIP = 20
"""A form that is rarer than one in this many of a character's names rules nothing out."""
_CONTRASTED = 20
"""Uses of "Mr. John Holt" that show a much commoner "Mr. Holt" to be someone else."""
_SURNAME_TITLES = frozenset({"mr", "mrs", "ms", "dr", "professor", "madame", *RANK_TITLES}) - {
    "sir"
}


@dataclass(eq=False)
class Form:
    """One way to write a name. A single word is `given` or `surname`, as the text suggests."""

    title: str
    parts: tuple[str, ...]
    mentions: list[Mention] = field(default_factory=list)
    given: str = ""
    surname: str = ""
    husband: str = ""
    """The "John" of "Mrs. John Holt"."""
    sex: int = 0
    narrated: int = 0
    meetings: Counter["Form"] = field(default_factory=Counter)


class Names:
    """The forms of name in a text, and which of them are known to be different people."""

    def __init__(self, dialogue: Dialogue) -> None:
        self.entities, self.traits = dialogue.entities, Traits(dialogue)
        forms: dict[tuple, Form] = {}
        self.form_of: dict[Mention, Form] = {}
        for mention in self.entities.mentions:
            if mention.kind == NAME:
                key = (
                    mention.title,
                    mention.name,
                    mention.plural,
                    self.entities.of[mention].character,
                )
                form = forms.get(key) or forms.setdefault(key, Form(mention.title, mention.name))
                form.mentions.append(mention)
                form.narrated += dialogue.quote_of[mention.head] is None
                self.form_of[mention] = form
        self.forms = list(forms.values())
        self._forms_of: dict[Entity, list[Form]] = defaultdict(list)
        for form in self.forms:
            for mention in form.mentions[1:]:
                self.entities.link(form.mentions[0], mention, by_name=True)
            self.entity(form).titles |= {form.title} - {""}
            self.traits.settle(self.entity(form), final=False)
            form.sex = self.entity(form).sex
        self.regroup()
        self._count_meetings(dialogue)

    def entity(self, form: Form) -> Entity:
        return self.entities.of[form.mentions[0]]

    def forms_of(self, entity: Entity) -> list[Form]:
        return self._forms_of.get(entity, [])

    def regroup(self) -> None:
        """Take note of the merges that were made elsewhere."""
        self._forms_of = defaultdict(list)
        for form in self.forms:
            self._forms_of[self.entity(form)].append(form)

    def _count_meetings(self, dialogue: Dialogue) -> None:
        """Two names in one sentence are mostly two people, and in one clause nearly always."""
        tree = dialogue.tree
        places = groupby(self.form_of, lambda m: (tree.sentence[m.head], dialogue.quote_of[m.head]))
        for (_, quote), together in places:
            for one, two in combinations([*together][:_CROWD], 2):
                deps = {tree.dep[one.head], tree.dep[two.head]}
                if deps.isdisjoint(("appos", "oprd", "attr")):
                    direct = "nsubj" in deps and clause_of(tree, one) == clause_of(tree, two)
                    direct &= not deps.isdisjoint(("dobj", "pobj"))
                    direct |= tree.dep[two.head] == "conj" and tree.head[two.head] == one.head
                    self._meet(one, two, (1 if quote else 3) * (3 if direct else 1))
        for turn in dialogue.turns:
            if turn.tag and turn.vocative in self.form_of and turn.tag.speaker in self.form_of:
                self._meet(turn.tag.speaker, turn.vocative, 3)

    def _meet(self, one: Mention, two: Mention, weight: int) -> None:
        self.form_of[one].meetings[self.form_of[two]] += weight
        self.form_of[two].meetings[self.form_of[one]] += weight

    def rivalry(self, one: Entity, other: Entity) -> float:
        """How often the two meet. From 1 upward they are two people."""
        met = sum(a.meetings[b] for a in self.forms_of(one) for b in self.forms_of(other))
        sizes = (sum(len(form.mentions) for form in self.forms_of(e)) for e in (one, other))
        return met / max(_LEAST_MEETINGS, _MEETING_SHARE * min(sizes))

    def join(self, one: Entity, other: Entity) -> bool:
        forms = self.forms_of(one) + self.forms_of(other)
        if joined := self.entities.merge(one, other, by_name=True):
            self._forms_of[one.current] = forms
        return joined

    def link(self) -> None:
        """Full names come first, then first names, then surnames, each by how common it is."""
        _tell_given_names_from_surnames(self.forms)
        self._maidens = {form.surname for form in self.forms if form.title in MAIDEN_TITLES} - {""}
        bearers: dict[str, list[Form]] = defaultdict(list)
        for form in sorted(self.forms, key=_order):
            words = dict.fromkeys((form.parts[0], form.parts[-1]))
            others = [other for word in words for other in bearers[word]]
            self._attach(form, [other for other in others if _same_name(form, other)])
            for word in words:
                if len(bearers[word]) < _FAMILY:
                    bearers[word].append(form)
        for form in sorted(self.forms, key=lambda f: len(f.mentions)) if self.forms[1:] else ():
            others = [other for word in _other_first_names(form) for other in bearers.get(word, ())]
            self._attach(form, [other for other in others if self._is_nickname(form, other)], True)
        self._link_maiden_names(bearers)
        for entity in dict.fromkeys(map(self.entity, self.forms)):
            self.traits.settle(entity, final=True)
            entity.family = _family(self.forms_of(entity))

    def _link_maiden_names(self, bearers: dict[str, list[Form]]) -> None:
        """ "Ida Brandt" gives way to "Ida Holt", who is also "Mrs. Holt"."""
        wives = {form.surname for form in self.forms if form.title in WIFE_TITLES}
        for wife in self.forms:
            if wife.given and wife.surname in wives and self.entity(wife).sex == FEMALE:
                for maiden in bearers[wife.given]:
                    one, other = self.entity(maiden), self.entity(wife)
                    unmarried = maiden.surname and WIFE_TITLES.isdisjoint(one.titles - {"madame"})
                    middle = maiden.mentions[len(maiden.mentions) // 2]
                    earlier = middle.head < wife.mentions[len(wife.mentions) // 4].head
                    attested = min(len(maiden.mentions), len(wife.mentions)) >= _LEAST_FOR_MARRIAGE
                    same = maiden.given == wife.given and one is not other
                    if same and unmarried and earlier and attested and self.rivalry(one, other) < 1:
                        self.join(one, other)

    def _attach(self, form: Form, matches: list[Form], nickname: bool = False) -> None:
        """Join `form` to the likeliest of the characters whose names match it."""
        own = self.entity(form)
        scores = {}
        for other in dict.fromkeys(map(self.entity, matches)):
            rivalry = self.rivalry(own, other) if other is not own else math.inf
            if form.title in WIFE_TITLES and form.title not in other.titles:
                # More often she is the other's mother, and surely so if the family has a "Miss".
                rivalry = math.inf if form.surname in self._maidens else 4 * rivalry
            elif not nickname:
                rivalry /= _TOLERANCE.get(form.title, 1)
            if rivalry < 1 and self.are_compatible(own, other, nickname=nickname):
                scores[other] = len(other.mentions) * (1 - rivalry) * self._seniority(form, other)
        for other in sorted(scores, key=scores.__getitem__, reverse=True):
            # "Long John Silver" is both "Long John" and "John Silver".
            fits = scores[other] and self.are_compatible(own.current, other, nickname=nickname)
            if fits and self.join(own.current, other) and len(form.parts) < 3:
                return

    def _seniority(self, form: Form, entity: Entity) -> float:
        """Of several sisters, "Miss Holt" is the one who is never "Miss Ida"."""
        forms = self.forms_of(entity)
        if form.title and form.surname and not form.given:
            junior = sum(len(f.mentions) for f in forms if f.title == form.title and f.given)
            if form.title in MAIDEN_TITLES or form.title == "mr":
                is_junior = 3 <= junior < len(form.mentions) / 3 and form.meetings.keys() & forms
                return 0.0 if is_junior else 1 / (1 + junior * (form.title != "mr"))
        bare = not form.title and form.surname and not form.given
        if bare and entity.sex == FEMALE:
            return 0.01  # a bare surname is a man's, where there is one
        return 1.0

    def are_compatible(self, one: Entity, other: Entity, *, nickname: bool = False) -> bool:
        """Whether no form of the one name rules out a form of the other."""
        forms = self.forms_of(one) + self.forms_of(other)
        full = [set(form.parts) for form in forms if len(form.parts) > 2]
        return not one.differs_in_sex(other) and not any(
            _clash(a, b, nickname)
            for a, b in product(self._usual_forms(one), self._usual_forms(other))
            if a.title or b.title or not any(parts >= {*a.parts, *b.parts} for parts in full)
        )

    def _usual_forms(self, entity: Entity) -> list[Form]:
        forms = self.forms_of(entity)
        least = sum(len(form.mentions) for form in forms) / _SLIP
        return [f for f in forms if len(f.mentions) >= least]

    def _is_nickname(self, form: Form, other: Form) -> bool:
        """The table is generous, so it needs a shared surname or a form that is only spoken."""
        if other.given not in _other_first_names(form):
            return False
        if form.surname and other.surname:
            return form.surname == other.surname and form.title == other.title
        stated = any(m.proper and m.proper.nickname == form.given for m in other.mentions[:3])
        forms = self.forms_of(self.entity(form))
        spoken = 10 * sum(f.narrated for f in forms) < sum(len(f.mentions) for f in forms)
        return stated or (spoken and not form.surname and other.narrated > 0)


def _family(forms: list[Form]) -> str:
    surnames = [form for form in forms if form.surname]
    return max(surnames, key=lambda form: len(form.mentions)).surname if surnames else ""


def _order(form: Form) -> tuple[int, int]:
    stage = 0 if len(form.parts) > 1 else 1 if form.given else 2 if form.title else 4
    return stage + (stage == 2 and form.title in WIFE_TITLES), -len(form.mentions)


def _tell_given_names_from_surnames(forms: list[Form]) -> None:
    lean: dict[str, float] = defaultdict(float)
    men = {form.parts for form in forms if form.sex == MALE}
    for form in forms:
        if len(form.parts) > 1:
            first, form.surname = form.parts[0], form.parts[-1]
            his = form.parts in men or form.parts[:1] in men or name_gender(first) == MALE
            if form.title in WIFE_TITLES and (his or not name_gender(first)):
                form.husband = first
            else:
                form.given = first
                lean[first] += len(form.mentions) ** 0.5
            lean[form.surname] -= len(form.mentions) ** 0.5
        elif form.title in _SURNAME_TITLES:
            lean[form.parts[0]] -= 0.6 * len(form.mentions) ** 0.5
    for form in forms:
        if len(form.parts) == 1:
            [word] = form.parts
            titled = form.title in _SURNAME_TITLES or form.title in WIFE_TITLES - {"lady"}
            if lean[word] > 0 or (not lean[word] and not titled and name_gender(word)):
                form.given = word
            elif lean[word] < 0 or form.title:
                form.surname = word
            if form.title in WIFE_TITLES and form.given and name_gender(word) == MALE:
                form.husband, form.given = word, ""


def _same_name(one: Form, other: Form) -> bool:
    """Whether one is the other with words left out."""
    shorter, longer = sorted((one, other), key=lambda form: len(form.parts))
    rest = iter(longer.parts)
    if not all(any(_spells(part, word) for word in rest) for part in shorter.parts):
        return False
    short, long = shorter.mentions[0], longer.mentions[0]
    if shorter.parts != longer.parts and long.category != PERSON:
        if long.key in FIRMS:
            return shorter.parts[0] == longer.parts[0] and short.category != PLACE
        # "York" is not "New York", nor "Ohio" the "Ohio River", but "Hadid" is "Zaha Hadid".
        common = long.key in lexicon().rows and shorter.parts[0] != longer.parts[0]
        return short.category != PLACE and not (common and short.category != PERSON)
    return True


def _spells(one: str, other: str) -> bool:
    return one == other or (min(len(one), len(other)) == 1 and one[0] == other[0])


def _clash(one: Form, other: Form, nickname: bool) -> bool:
    for a, b in ((one, other), (other, one)):
        if a.title in MAIDEN_TITLES and (b.title in WIFE_TITLES or b.husband):
            return not (a.given and a.given == b.given)
        contrasted = (
            len(a.parts) > len(b.parts) and _CONTRASTED <= len(a.mentions) < len(b.mentions) / 3
        )
        if a.title and a.title == b.title and contrasted and not b.given:
            return True
        rivals = min(len(a.mentions), len(b.mentions)) >= max(3, len(a.mentions) / 10)
        if a.title == "mr" and b.title in RANK_TITLES and rivals:
            return True
        if a.title in WIFE_TITLES | MAIDEN_TITLES and not a.given and b.sex != FEMALE:
            return not b.given or b.sex == MALE or bool(a.husband)  # "Mrs. Holt" is not "Holt"
    if one.husband and other.husband:
        return one.husband != other.husband
    if one.given and other.given and not nickname and not _spells(one.given, other.given):
        return one.given not in other.parts and other.given not in one.parts
    different = one.surname not in other.parts and other.surname not in one.parts
    return bool(one.surname and other.surname and different)


@cache
def _nicknames() -> NickNamer:
    return NickNamer()


def _other_first_names(form: Form) -> list[str]:
    if not form.given and (form.surname or form.title):
        return []
    table, name = _nicknames(), form.given or form.parts[0]
    return sorted(table.canonicals_of(name) | table.nicknames_of(name))
