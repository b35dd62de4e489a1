"""Join the forms of one character's name: "Ida Brandt", "Ida", "Miss Brandt" and "Idy"."""

import math
from collections import Counter, defaultdict

from narrative_spacy.coref.cast.acronyms import expansions
from narrative_spacy.coref.cast.cooccurrence import (
    rivalry,
    scene_overlap,
)
from narrative_spacy.coref.cast.name_forms import (
    Form,
    is_abbreviation,
)
from narrative_spacy.coref.cast.names import FREQUENT, LEAST_FOR_TITLE, Names
from narrative_spacy.coref.cast.nicknames import related_forms
from narrative_spacy.coref.entities import Entity
from narrative_spacy.english.nouns import FEMALE, MAIDEN_TITLES, RIVAL_TITLES, WIFE_TITLES

_FORMS_PER_WORD = 20
"""The most forms that are compared with a new one, for each of its words."""
_TOLERANCE = {"": 4} | dict.fromkeys(MAIDEN_TITLES, 2)
"""The rivalry that a matching name outweighs, by its title. For any other title it is 1."""
_WIFE_TOLERANCE = 0.25
"""The same for a title such as "Mrs." that the other entity does not have yet."""
_BARE_SURNAME_OF_WOMAN = 0.01
"""The weight of a woman against a man as the bearer of a surname without a title."""
_LEAST_FOR_MARRIAGE, _LEAST_FOR_JUNIOR, _SENIOR_TO_JUNIOR_RATIO = 3, 3, 3
"""The least uses of a maiden and of a married name, and of a younger sibling's "Miss Ida"; and how
many times commoner the eldest's "Miss Holt" must be.
"""
_DISTINCTIVE_TITLES = frozenset().union(*RIVAL_TITLES.values())
_LEAST_OVERLAP, _OVERLAP_PRIOR = 0.1, 0.05
"""The `scene_overlap` that a new title needs, and what is added to it to rank the bearers."""
_NARRATED_SHARE_OF_NICKNAME, _OVERLAP_OF_NICKNAME = 0.1, 0.4
"""A nickname that the narration uses more often than this must share so much of a name's scenes."""
_ALIKE_LETTERS = 3
"""It need not if it starts with so many of the name's letters."""

_Bearers = dict[str, list[Form]]
"""The forms that begin or end with each word."""


class NameLinker:
    """Merges the entities of `names` whose forms are one character's. Call `link` once."""

    def __init__(self, names: Names) -> None:
        self.names, self.forms = names, names.forms
        self.entity, self.forms_of = names.entity, names.forms_of

    def link(self) -> None:
        """Join the forms of each name, and then fix each entity's gender and surname."""
        bearers = self._link_abbreviations()
        if len(self.forms) > 1:  # otherwise the table of nicknames need not be loaded
            self._link_nicknames(bearers)
            self._link_acronyms()
        self._link_maiden_names(bearers)
        for entity in dict.fromkeys(map(self.entity, self.forms)):
            self.names.traits.settle(entity, final=True)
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

    def _link_acronyms(self) -> None:
        for acronym, name in expansions(self.names.tree, self.forms):
            self.entity(acronym).plural = None  # "the UN" is "the United Nations"
            self.names.join(self.entity(acronym), self.entity(name))

    def _link_nicknames(self, bearers: _Bearers) -> None:
        """Join the nicknames that the text spells out, and then those that a name can have."""
        for form in self.forms:
            for nickname in {m.proper.nickname for m in form.mentions if m.proper} - {""}:
                for other in bearers.get(nickname, ()):
                    if other.parts in ((nickname,), (nickname, form.surname)):
                        self._attach(other, [form], nickname=True)
        for form, others in related_forms(self.forms):
            self._attach(form, [o for o in others if self._is_nickname(form, o)], nickname=True)

    def _is_nickname(self, form: Form, other: Form) -> bool:
        """Whether the text supports a pair of related first names, most of which are chance."""
        if form.surname and other.surname:
            return form.surname == other.surname and form.title == other.title
        is_only_spoken = self.names.narrated_share(self.entity(form)) < _NARRATED_SHARE_OF_NICKNAME
        if form.given:
            return is_only_spoken and not form.surname and other.narrated > 0
        # A lone word that is not otherwise a first name, such as "Flo".
        if is_only_spoken or form.parts[0][:_ALIKE_LETTERS] == other.given[:_ALIKE_LETTERS]:
            return True
        bearer = self.entity(other)
        is_rare = min(len(form.mentions), self.names.uses(bearer)) < FREQUENT
        return is_rare or scene_overlap([form], self.forms_of(bearer)) >= _OVERLAP_OF_NICKNAME

    def _link_maiden_names(self, bearers: _Bearers) -> None:
        """Join "Ida Brandt" to a later "Ida Holt", who is also "Mrs. Holt"."""
        married = {form.surname for form in self.forms if form.title in WIFE_TITLES}
        for wife in self.forms:
            is_wife = not WIFE_TITLES.isdisjoint(self.entity(wife).titles)
            if wife.given and wife.surname in married and is_wife:
                for maiden in bearers[wife.given]:
                    if self._is_maiden_name(maiden, wife):
                        self.names.join(self.entity(maiden), self.entity(wife))

    def _is_maiden_name(self, maiden: Form, wife: Form) -> bool:
        one, other = self.entity(maiden), self.entity(wife)
        if maiden.given != wife.given or not maiden.surname or one is other:
            return False
        is_unmarried = WIFE_TITLES.isdisjoint(one.titles - {"madame"})
        is_attested = min(len(maiden.mentions), len(wife.mentions)) >= _LEAST_FOR_MARRIAGE
        median = maiden.mentions[len(maiden.mentions) // 2]
        is_earlier = median.head < wife.mentions[len(wife.mentions) // 4].head
        as_wife = [form for form in self.forms_of(other) if form.title in WIFE_TITLES]
        is_in_law = rivalry(self.forms_of(one), as_wife) >= _WIFE_TOLERANCE
        are_rivals = is_in_law or self.names.rivalry(one, other) >= 1
        return is_unmarried and is_attested and is_earlier and not are_rivals

    def _attach(self, form: Form, matches: list[Form], *, nickname: bool = False) -> None:
        """Join `form` to the likeliest entity among those of `matches`.

        A form of three words may join several: "Long John Silver" is "Long John" and "John Silver".
        """
        own, uses, scores = self.entity(form), Counter[Entity](), {}
        for match in self._possible_bearers(form, matches):
            uses[self.entity(match)] += len(match.mentions)
        for other in uses:
            against = self._rivalry_despite_match(form, other, nickname)
            if against < 1 and self.names.are_compatible(own, other, nickname=nickname):
                prominence = math.sqrt(uses[other] * math.sqrt(self.names.uses(other)))
                scores[other] = prominence * (1 - against) * self._surname_weight(form, other)
        if len(scores) > 1:
            for other in scores:
                scores[other] *= _OVERLAP_PRIOR + scene_overlap([form], self.forms_of(other))
        for other in sorted(scores, key=scores.__getitem__, reverse=True):
            fits = scores[other] and self.names.are_compatible(
                own.current, other, nickname=nickname
            )
            if fits and self.names.join(own.current, other) and len(form.parts) < 3:
                return

    def _possible_bearers(self, form: Form, matches: list[Form]) -> list[Form]:
        """`matches`, but of a family's several men only one with that title is "Captain Holt"."""
        if form.given or form.title not in _DISTINCTIVE_TITLES:
            return matches
        relatives = {
            entity
            for entity in (self.entity(match) for match in matches if match.given)
            if self.names.uses(entity) >= FREQUENT and not entity.differs_in_sex(self.entity(form))
        }
        if len(relatives) < 2:
            return matches
        return [m for m in matches if not m.given or form.title in self.entity(m).titles]

    def _rivalry_despite_match(self, form: Form, other: Entity, nickname: bool) -> float:
        """The `rivalry` of a form and an entity, scaled by how much their matching name says."""
        own = self.entity(form)
        if other is own:
            return math.inf
        against = self.names.rivalry(own, other)
        if self._is_unsupported_title(form, other):
            return math.inf
        if form.title in WIFE_TITLES and form.title not in other.titles:
            # "Mrs. Holt" is often Ida Holt's mother, and surely so if Ida is a "Miss".
            is_miss = (
                not form.given and self.names.titled_uses(other, MAIDEN_TITLES) >= LEAST_FOR_TITLE
            )
            return math.inf if is_miss else against / _WIFE_TOLERANCE
        return against if nickname else against / _TOLERANCE.get(form.title, 1)

    def _is_unsupported_title(self, form: Form, other: Entity) -> bool:
        """Whether a frequent "Aunt Holt" or "Mrs. Holt" is seldom in the scenes of "Ida"."""
        if form.given or form.title in ("", "mr", *MAIDEN_TITLES, *other.titles):
            return False
        forms = self.forms_of(other)
        if min(len(form.mentions), self.names.uses(other)) < FREQUENT:
            return False
        return any(f.given for f in forms) and scene_overlap([form], forms) < _LEAST_OVERLAP

    def _surname_weight(self, form: Form, entity: Entity) -> float:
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
        return 1.0 if form.title == "mr" else 1 / math.sqrt(1 + as_junior)


def _linking_order(form: Form) -> tuple[int, int]:
    """Full names, first names, "Mr. Holt", "Mrs. Holt" and then "Holt", each by frequency."""
    if len(form.parts) > 1:
        group = 0
    elif form.given:
        group = 1
    else:
        group = 2 + (form.title in WIFE_TITLES) if form.title else 4
    return group, -len(form.mentions)
