"""Join the forms of one character's name: "Ida Brandt", "Ida", "Miss Brandt" and "Idy"."""

import math
from collections import defaultdict
from itertools import combinations, groupby, product

from narrative_spacy.coref.cast.name_forms import (
    Form,
    conflict,
    is_abbreviation,
    related_first_names,
    split_given_names_from_surnames,
)
from narrative_spacy.coref.cast.traits import Traits
from narrative_spacy.coref.dialogue.turns import Dialogue
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import NAME, Mention, clause_of
from narrative_spacy.english.nouns import FEMALE, MAIDEN_TITLES, WIFE_TITLES
from narrative_spacy.parsing.tree import Tree

_FORMS_PER_WORD = 20
"""The most forms that are compared with a new one, for each of its words."""
_NAMES_PER_SENTENCE = 6
_NARRATION_WEIGHT, _ONE_CLAUSE_WEIGHT, _ADDRESS_WEIGHT = 3, 3, 3
"""Factors on a co-occurrence, which counts 1 in speech, where one person has many names."""
_LEAST_COOCCURRENCES, _COOCCURRENCES_PER_MENTION = 8, 0.1
"""Two entities are two people if their co-occurrences reach both of these."""
_TOLERANCE = {"": 4} | dict.fromkeys(MAIDEN_TITLES, 2)
"""The rivalry that a matching name outweighs, by its title. For any other title it is 1."""
_WIFE_TOLERANCE = 0.25
_BARE_SURNAME_OF_WOMAN = 0.01
"""The weight of a woman against a man as the bearer of a surname without a title."""
_LEAST_FOR_MARRIAGE, _LEAST_FOR_JUNIOR, _SENIOR_TO_JUNIOR_RATIO = 3, 3, 3
_RARE_FORM = 20
"""A form that is rarer than one in this many of a character's names rules nothing out."""
_NARRATED_SHARE_OF_NICKNAME = 0.1

_Bearers = dict[str, list[Form]]
"""The forms that begin or end with each word."""


class Names:
    """The forms of name in a text. Creating it joins the mentions that are written alike."""

    def __init__(self, dialogue: Dialogue) -> None:
        self.entities, self.traits = dialogue.entities, Traits(dialogue)
        forms: dict[tuple, Form] = {}
        self.form_of: dict[Mention, Form] = {}
        for mention in self.entities.mentions:
            if mention.kind == NAME:
                character = self.entities.of[mention].character
                key = mention.title, mention.name, mention.plural, character
                form = forms.get(key) or forms.setdefault(key, Form(mention.title, mention.name))
                form.mentions.append(mention)
                form.narrated += dialogue.quote_of[mention.head] is None
                self.form_of[mention] = form
        self.forms = list(forms.values())
        for form in self.forms:
            for mention in form.mentions[1:]:
                self.entities.link(form.mentions[0], mention, by_name=True)
            self.entity(form).titles |= {form.title} - {""}
            self.traits.settle(self.entity(form), final=False)
            form.sex = self.entity(form).sex
        split_given_names_from_surnames(self.forms)
        self._has_miss = {form.surname for form in self.forms if form.title in MAIDEN_TITLES} - {""}
        self.regroup()
        self._count_cooccurrences(dialogue)

    def entity(self, form: Form) -> Entity:
        return self.entities.of[form.mentions[0]]

    def forms_of(self, entity: Entity) -> list[Form]:
        return self._forms_of.get(entity, [])

    def regroup(self) -> None:
        """Update `forms_of` after entities were merged by anything but `join`."""
        self._forms_of: dict[Entity, list[Form]] = defaultdict(list)
        for form in self.forms:
            self._forms_of[self.entity(form)].append(form)

    def _uses(self, entity: Entity) -> int:
        """The number of an entity's mentions that are names."""
        return sum(len(form.mentions) for form in self.forms_of(entity))

    def narrated_share(self, entity: Entity) -> float:
        """The share of a named entity's names that stand outside quotations."""
        return sum(form.narrated for form in self.forms_of(entity)) / self._uses(entity)

    def _count_cooccurrences(self, dialogue: Dialogue) -> None:
        """Two names in one sentence are mostly two people, and so are a speaker and a vocative."""
        tree = dialogue.tree
        places = groupby(self.form_of, lambda m: (tree.sentence[m.head], dialogue.quote_of[m.head]))
        for (_, quote), together in places:
            for one, two in combinations([*together][:_NAMES_PER_SENTENCE], 2):
                if weight := _syntactic_weight(tree, one, two):
                    self._add_cooccurrence(one, two, weight * (1 if quote else _NARRATION_WEIGHT))
        for turn in dialogue.turns:
            if turn.tag and turn.vocative in self.form_of and turn.tag.speaker in self.form_of:
                self._add_cooccurrence(turn.tag.speaker, turn.vocative, _ADDRESS_WEIGHT)

    def _add_cooccurrence(self, one: Mention, two: Mention, weight: int) -> None:
        self.form_of[one].cooccurrences[self.form_of[two]] += weight
        self.form_of[two].cooccurrences[self.form_of[one]] += weight

    def rivalry(self, one: Entity, other: Entity) -> float:
        """How often two entities' names occur together. From 1 upward they are two people."""
        count = sum(a.cooccurrences[b] for a in self.forms_of(one) for b in self.forms_of(other))
        uses = min(self._uses(one), self._uses(other))
        return count / max(_LEAST_COOCCURRENCES, _COOCCURRENCES_PER_MENTION * uses)

    def are_compatible(self, one: Entity, other: Entity, *, nickname: bool = False) -> bool:
        """Whether no usual form of the one name conflicts with a usual form of the other.

        "Long John" and "John Silver" do not conflict where there is a "Long John Silver".
        """
        forms = self.forms_of(one) + self.forms_of(other)
        long_names = [set(form.parts) for form in forms if len(form.parts) > 2]
        return not one.differs_in_sex(other) and not any(
            conflict(a, b, nickname)
            for a, b in product(self._usual_forms(one), self._usual_forms(other))
            if a.title or b.title or not any(name >= {*a.parts, *b.parts} for name in long_names)
        )

    def _usual_forms(self, entity: Entity) -> list[Form]:
        least = self._uses(entity) / _RARE_FORM
        return [form for form in self.forms_of(entity) if len(form.mentions) >= least]

    def join(self, one: Entity, other: Entity) -> bool:
        """Merge two named entities unless they disagree, and return whether they are now one."""
        forms = self.forms_of(one) + self.forms_of(other)
        if joined := self.entities.merge(one, other, by_name=True):
            self._forms_of[one.current] = forms
        return joined

    def link(self) -> None:
        """Join the forms of each name, and then fix each entity's gender and surname."""
        bearers = self._link_abbreviations()
        if len(self.forms) > 1:  # otherwise the table of nicknames need not be loaded
            self._link_nicknames(bearers)
        self._link_maiden_names(bearers)
        for entity in dict.fromkeys(map(self.entity, self.forms)):
            self.traits.settle(entity, final=True)
            if surnamed := [form for form in self.forms_of(entity) if form.surname]:
                entity.family = max(surnamed, key=lambda form: len(form.mentions)).surname

    def _link_abbreviations(self) -> _Bearers:
        bearers: _Bearers = defaultdict(list)
        for form in sorted(self.forms, key=_linking_order):
            words = dict.fromkeys((form.parts[0], form.parts[-1]))
            others = [other for word in words for other in bearers[word]]
            self._attach(form, [other for other in others if is_abbreviation(form, other)])
            for word in words:
                if len(bearers[word]) < _FORMS_PER_WORD:
                    bearers[word].append(form)
        return bearers

    def _link_nicknames(self, bearers: _Bearers) -> None:
        for form in sorted(self.forms, key=lambda form: len(form.mentions)):
            names = related_first_names(form)
            others = [o for name in names for o in bearers.get(name, ()) if o.given in names]
            self._attach(form, [o for o in others if self._is_nickname(form, o)], nickname=True)

    def _is_nickname(self, form: Form, other: Form) -> bool:
        """Whether the text supports a pair from the table of nicknames, which lists too many."""
        if form.surname and other.surname:
            return form.surname == other.surname and form.title == other.title
        if not form.given:  # a lone word that is not otherwise a first name, such as "Flo"
            return True
        if any(m.proper and m.proper.nickname == form.given for m in other.mentions[:3]):
            return True
        is_only_spoken = self.narrated_share(self.entity(form)) < _NARRATED_SHARE_OF_NICKNAME
        return is_only_spoken and not form.surname and other.narrated > 0

    def _link_maiden_names(self, bearers: _Bearers) -> None:
        """Join "Ida Brandt" to a later "Ida Holt", if the text also has a "Mrs. Holt"."""
        married = {form.surname for form in self.forms if form.title in WIFE_TITLES}
        for wife in self.forms:
            if wife.given and wife.surname in married and self.entity(wife).sex == FEMALE:
                for maiden in bearers[wife.given]:
                    if self._is_maiden_name(maiden, wife):
                        self.join(self.entity(maiden), self.entity(wife))

    def _is_maiden_name(self, maiden: Form, wife: Form) -> bool:
        one, other = self.entity(maiden), self.entity(wife)
        if maiden.given != wife.given or not maiden.surname or one is other:
            return False
        is_unmarried = WIFE_TITLES.isdisjoint(one.titles - {"madame"})
        is_attested = min(len(maiden.mentions), len(wife.mentions)) >= _LEAST_FOR_MARRIAGE
        median = maiden.mentions[len(maiden.mentions) // 2]
        is_earlier = median.head < wife.mentions[len(wife.mentions) // 4].head
        return is_unmarried and is_attested and is_earlier and self.rivalry(one, other) < 1

    def _attach(self, form: Form, matches: list[Form], *, nickname: bool = False) -> None:
        """Join `form` to the likeliest entity among those of `matches`.

        A form of three words may join several: "Long John Silver" is "Long John" and "John Silver".
        """
        own, scores = self.entity(form), {}
        for other in dict.fromkeys(map(self.entity, matches)):
            rivalry = self._rivalry_despite_match(form, other, nickname)
            if rivalry < 1 and self.are_compatible(own, other, nickname=nickname):
                scores[other] = len(other.mentions) * (1 - rivalry) * self._claim(form, other)
        for other in sorted(scores, key=scores.__getitem__, reverse=True):
            fits = scores[other] and self.are_compatible(own.current, other, nickname=nickname)
            if fits and self.join(own.current, other) and len(form.parts) < 3:
                return

    def _rivalry_despite_match(self, form: Form, other: Entity, nickname: bool) -> float:
        """The `rivalry` of a form and an entity, scaled by how much their matching name says."""
        own = self.entity(form)
        if other is own:
            return math.inf
        rivalry = self.rivalry(own, other)
        if form.title in WIFE_TITLES and form.title not in other.titles:
            # "Mrs. Holt" is often Ida Holt's mother, and surely so if there is a "Miss Holt".
            return math.inf if form.surname in self._has_miss else rivalry / _WIFE_TOLERANCE
        return rivalry if nickname else rivalry / _TOLERANCE.get(form.title, 1)

    def _claim(self, form: Form, entity: Entity) -> float:
        """A weight from 0 to 1 for `entity` as the bearer of a surname without a first name.

        Of several sisters, "Miss Holt" is the eldest, who is never "Miss Ida".
        """
        if not form.surname or form.given:
            return 1.0
        if not form.title:
            return _BARE_SURNAME_OF_WOMAN if entity.sex == FEMALE else 1.0
        if form.title != "mr" and form.title not in MAIDEN_TITLES:
            return 1.0
        forms = self.forms_of(entity)
        as_junior = sum(len(f.mentions) for f in forms if f.title == form.title and f.given)
        is_junior = _LEAST_FOR_JUNIOR <= as_junior < len(form.mentions) / _SENIOR_TO_JUNIOR_RATIO
        if is_junior and form.cooccurrences.keys() & forms:
            return 0.0
        return 1.0 if form.title == "mr" else 1 / (1 + as_junior)


def _syntactic_weight(tree: Tree, one: Mention, two: Mention) -> int:
    """How strongly the syntax says that two names in one sentence are two people, from 0."""
    deps = {tree.dep[one.head], tree.dep[two.head]}
    if not deps.isdisjoint(("appos", "oprd", "attr")):
        return 0
    are_subject_and_object = deps in ({"nsubj", "dobj"}, {"nsubj", "pobj"})
    in_one_clause = are_subject_and_object and clause_of(tree, one) == clause_of(tree, two)
    are_coordinated = tree.dep[two.head] == "conj" and tree.head[two.head] == one.head
    return _ONE_CLAUSE_WEIGHT if in_one_clause or are_coordinated else 1


def _linking_order(form: Form) -> tuple[int, int]:
    """Full names, first names, "Mr. Holt", "Mrs. Holt" and then "Holt", each by frequency."""
    if len(form.parts) > 1:
        group = 0
    elif form.given:
        group = 1
    else:
        group = 2 + (form.title in WIFE_TITLES) if form.title else 4
    return group, -len(form.mentions)
