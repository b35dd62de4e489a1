"""The forms of name in a text, each with its entity, and which of them can be one person's."""

from collections import Counter, defaultdict
from collections.abc import Container
from itertools import product

from narrative_spacy.coref.cast.acronyms import suffix_of
from narrative_spacy.coref.cast.cooccurrence import (
    count_cooccurrences,
    is_narrated,
    rivalry,
)
from narrative_spacy.coref.cast.name_forms import (
    RARE_FORM,
    Form,
    conflict,
    mark_husbands,
    split_given_names_from_surnames,
)
from narrative_spacy.coref.cast.traits import Traits
from narrative_spacy.coref.dialogue.turns import Dialogue
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import NAME, Mention
from narrative_spacy.english.nouns import RIVAL_TITLES, WIFE_TITLES

LEAST_FOR_TITLE, _LEAST_SHARE_FOR_TITLE = 3, 0.1
"""So many uses of both "Mr. Holt" and "Captain Holt" show them to be two people."""
FREQUENT = 10
"""The uses from which a name's scenes and its prepositions are evidence."""


class Names:
    """The forms of name in a text. Creating it joins the mentions that are written alike."""

    def __init__(self, dialogue: Dialogue) -> None:
        self.tree, self.entities, self.traits = dialogue.tree, dialogue.entities, Traits(dialogue)
        forms: dict[tuple, Form] = {}
        form_of: dict[Mention, Form] = {}
        for mention in self.entities.mentions:
            if mention.kind == NAME:
                spelling = mention.title, mention.name, suffix_of(self.tree, mention)
                key = *spelling, mention.plural, self.entities.of[mention].character
                form = form_of[mention] = forms.get(key) or forms.setdefault(key, Form(*spelling))
                form.mentions.append(mention)
                form.narrated += is_narrated(dialogue, mention)
        self.forms = list(forms.values())
        for form in self.forms:
            for mention in form.mentions[1:]:
                self.entities.link(form.mentions[0], mention, by_name=True)
            self.entity(form).titles |= {form.title} - {""}
        split_given_names_from_surnames(self.forms)
        self._set_sexes()
        mark_husbands(self.forms)
        self.regroup()
        count_cooccurrences(dialogue, form_of)

    def _set_sexes(self) -> None:
        """Give each form the sex that the text's pronouns show, for it or for its first name.

        The list of first names does not count for a word that the text uses as a surname.
        """
        surnames = {
            form.surname
            for form in self.forms
            if form.given or (form.title and form.title not in WIFE_TITLES)
        }
        votes: dict[str, Counter[int]] = defaultdict(Counter)
        for form in self.forms:
            if form.given and not form.title:
                votes[form.given] += self.traits.votes_of(form.mentions)
        for form in self.forms:
            entity = self.entity(form)
            if form.parts == (form.surname,) and not form.title and form.surname in surnames:
                entity.likely_gender = 0
            self.traits.settle(entity, final=False, votes=None if form.title else votes[form.given])
            form.sex = entity.sex

    def entity(self, form: Form) -> Entity:
        return self.entities.of[form.mentions[0]]

    def forms_of(self, entity: Entity) -> list[Form]:
        return self._forms_of.get(entity, [])

    def regroup(self) -> None:
        """Update `forms_of` after entities were merged by anything but `join`."""
        self._forms_of: dict[Entity, list[Form]] = defaultdict(list)
        for form in self.forms:
            self._forms_of[self.entity(form)].append(form)

    def uses(self, entity: Entity) -> int:
        """The number of an entity's mentions that are names."""
        return sum(len(form.mentions) for form in self.forms_of(entity))

    def titled_uses(self, entity: Entity, titles: Container[str]) -> int:
        """The number of an entity's names that have one of `titles`."""
        return sum(len(form.mentions) for form in self.forms_of(entity) if form.title in titles)

    def narrated_share(self, entity: Entity) -> float:
        """The share of a named entity's names that the narration uses to speak of it."""
        return sum(form.narrated for form in self.forms_of(entity)) / self.uses(entity)

    def rivalry(self, one: Entity, other: Entity) -> float:
        """How often two entities' names occur together. From 1 upward they are two people."""
        return rivalry(self.forms_of(one), self.forms_of(other))

    def are_compatible(self, one: Entity, other: Entity, *, nickname: bool = False) -> bool:
        """Whether no usual form of the one name conflicts with a usual form of the other.

        "Long John" and "John Silver" do not conflict where there is a "Long John Silver".
        """
        if one.differs_in_sex(other) or any(
            self._has_rival_title(a, b) or self._is_place_and_person(a, b)
            for a, b in ((one, other), (other, one))
        ):
            return False
        forms = self.forms_of(one) + self.forms_of(other)
        long_names = [set(form.parts) for form in forms if len(form.parts) > 2]
        return not any(
            conflict(a, b, nickname)
            for a, b in product(self._usual_forms(one), self._usual_forms(other))
            if any((a.title, b.title, a.suffix, b.suffix))
            or not any(name >= {*a.parts, *b.parts} for name in long_names)
        )

    def _has_rival_title(self, one: Entity, other: Entity) -> bool:
        """Whether `one` is regularly "Mr. Holt" while `other` is "Captain Holt" or "Dr. Holt"."""
        surnames = {form.surname for form in self.forms_of(other)} - {""}
        if not any(form.surname in surnames for form in self.forms_of(one)):
            return False
        for title in one.titles & RIVAL_TITLES.keys():
            own = self.titled_uses(one, {title})
            theirs = sum(f.narrated for f in self.forms_of(other) if f.title in RIVAL_TITLES[title])
            if min(own, theirs) >= max(LEAST_FOR_TITLE, _LEAST_SHARE_FOR_TITLE * own):
                return True
        return False

    def _is_place_and_person(self, one: Entity, other: Entity) -> bool:
        """True for "New York" and "Ida", even if the text once has "In New York Ida sang"."""
        if min(self.uses(one), self.uses(other)) < FREQUENT or not other.is_person:
            return False
        return not one.titles and self.traits.is_used_as_place(one)

    def _usual_forms(self, entity: Entity) -> list[Form]:
        least = self.uses(entity) / RARE_FORM
        return [form for form in self.forms_of(entity) if len(form.mentions) >= least]

    def join(self, one: Entity, other: Entity) -> bool:
        """Merge two named entities unless they disagree, and return whether they are now one."""
        forms = self.forms_of(one) + self.forms_of(other)
        if joined := self.entities.merge(one, other, by_name=True):
            self._forms_of[one.current] = forms
        return joined
