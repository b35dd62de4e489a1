"""What a reader remembers of the entities so far, and which of them a new mention could be."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import islice

from narrative_spacy.coref.builtin.profiles import Profile
from narrative_spacy.coref.cast.nouns import contrasted
from narrative_spacy.coref.entities import Entities, Entity
from narrative_spacy.coref.lexicon import ORGANISATION, PLACE, TIME
from narrative_spacy.coref.mentions import GROUP, IT, NAME, NOUN, SHE, STAND_IN, THEY, Mention
from narrative_spacy.english.dependencies import SUBJECTS
from narrative_spacy.english.nouns import GENERAL_NOUNS

_CORE = SUBJECTS | {"dobj"}
_KEPT = 24
_LATELY = 200
"""In words."""
FADING = 0.99
"""What is left of an entity's salience after one more word."""


@dataclass(slots=True, eq=False)
class Trace:
    """An entity's mentions so far."""

    entity: Entity
    last: Profile
    described: Profile
    """Its latest noun or name, if it has one."""
    narrated: Profile | None = None
    """Its latest mention outside quotations."""
    subject: Profile | None = None
    pronoun: Profile | None = None
    count: int = 0
    salience: float = 0.0
    """As of its latest mention."""


Recent = dict[Trace, Profile]
"""Entities in order of their latest mention, each with that mention."""


class Memory:
    def __init__(self, entities: Entities) -> None:
        self.entities = entities
        self.named = [mention for mention in entities.mentions if mention.kind == NAME]
        self.traces: dict[Entity, Trace] = {}
        self.people: Recent = {}
        self.narrated: Recent = {}
        """The people of the narration, whom a long speech does not push out."""
        self.things: Recent = {}
        self.plurals: Recent = {}
        self.names: Recent = {}
        self.by_noun: dict[str, Recent] = defaultdict(dict)

    def add(self, profile: Profile, trace: Trace | None) -> None:
        """Remember a mention, as one more of `trace` or as a new entity."""
        mention = profile.mention
        entity = self.entities.of[mention]
        if trace is None:
            trace = Trace(entity, profile, profile)
        self.traces[entity], trace.entity = trace, entity
        trace.salience = trace.salience * FADING ** abs(profile.head - trace.last.head) + 1
        trace.last = profile
        trace.count += 1
        kind = mention.kind
        if profile.quote is None:
            trace.narrated = profile
        if profile.dep in SUBJECTS:
            trace.subject = profile
        if kind < NAME:
            trace.pronoun = profile
        elif kind != STAND_IN:
            trace.described = profile
            _refresh(self.by_noun[mention.key], trace, profile)
            if mention.title:
                _refresh(self.by_noun[mention.title], trace, profile)
        if entity.plural is not False or mention.category == ORGANISATION:
            _refresh(self.plurals, trace, profile)
        if entity.plural:
            return
        category = trace.described.mention.category
        unknown = not category and kind != IT
        if entity.animate or unknown or kind == NAME or profile.speaks:
            _refresh(self.people, trace, profile)
            if profile.quote is None:
                _refresh(self.narrated, trace, profile)
        if (
            not entity.animate
            or entity.either_pronoun
            or (kind == NAME and not entity.likely_gender and not mention.title)
        ):
            if category != TIME or profile.dep in _CORE:
                _refresh(self.things, trace, profile)
            if entity.name:
                _refresh(self.names, trace, profile)

    def candidates(self, profile: Profile) -> list[Trace]:
        """The entities that agree with a mention and are worth scoring, nearest first."""
        mention = profile.mention
        kind, own = mention.kind, self.entities.of[mention]
        if kind <= SHE:
            found = _agreeing(own, self.people, 6, profile.head - _LATELY)
            if profile.quote is None and any(trace.last.quote for trace in found):
                found += [t for t in _agreeing(own, self.narrated, 2) if t not in found]
            owned = self.entities.at.get(profile.governor) if profile.dep == "poss" else None
            if owned and len(found) > 1:  # In "her mother", she is not the mother.
                found = [trace for trace in found if trace.described.mention.key != owned.key]
            return _fitting_names(found, mention.gender)
        if kind == IT:
            return _agreeing(own, self.things, 7, profile.head - _LATELY)
        if kind == THEY:
            found = _agreeing(own, self.plurals, 6, profile.head - _LATELY)
            if pair := self._pair(profile):
                return [t for t in found if t.pronoun or t.last.sentence >= pair.sentence]
            return found
        counted = not mention.determiner and mention.modifiers and mention.modifiers[0][0].isdigit()
        if kind == STAND_IN or mention.determiner == "another" or counted:
            return []
        aside = kind == NOUN and not mention.animate and profile.dep not in _CORE
        if aside and (mention.category == TIME or not mention.determiner):
            return []  # "at home", "for a while"
        return self._for_noun(mention, own)

    def is_plain(self, profile: Profile, candidates: list[Trace]) -> bool:
        """Whether the first candidate is so surely right that the network need not be asked."""
        mention, last = profile.mention, candidates[0].last
        if mention.kind > THEY:
            return self._repeats(mention, candidates)
        if last.quote is not profile.quote:
            return False
        if mention.kind == IT:
            return _is_plain_it(profile, candidates)
        # "He took his hat and he left", with nobody else about.
        if last.mention.kind != mention.kind:
            return False
        if profile.sentence - last.sentence > 1 or profile.dep not in (
            "nsubj",
            "nsubjpass",
            "poss",
        ):
            return False
        return len(candidates) == 1 or candidates[1].last.sentence < last.sentence

    def _repeats(self, mention: Mention, candidates: list[Trace]) -> bool:
        """ "the king" or "his wife" again at any distance, or "the ring" soon after."""
        trace = candidates[0]
        use = self.by_noun[mention.key].get(trace)
        if not use or (mention.modifiers and mention.modifiers != use.mention.modifiers):
            return False
        if mention.determiner == "own":
            at, of = self.entities.at, self.entities.of
            one, other = at.get(mention.possessor), at.get(use.mention.possessor)
            return bool(one and other and of[one] is of[other])
        if mention.determiner != "the" or mention.category == TIME:
            return False
        if len(candidates) > 1 and candidates[1].last.head > trace.last.head - _LATELY:
            return False
        special = mention.animate and not mention.plural and mention.key not in GENERAL_NOUNS
        return special or mention.head - trace.last.head < _LATELY

    def _for_noun(self, mention: Mention, own: Entity) -> list[Trace]:
        """Entities that have had this noun. Only if none is at hand, those that it could rename."""
        uses = self.by_noun.get(mention.key, {})
        same = _agreeing(own, uses, 4)
        rivals = [t for t in same if mention.modifiers and contrasted(mention, uses[t].mention)]
        owner = self.entities.at.get(mention.possessor)
        if owner and self.entities.of[owner] in self.traces:
            rivals.append(self.traces[self.entities.of[owner]])
        found = [trace for trace in same if trace not in rivals]
        if mention.title:
            found += _agreeing(own, self.by_noun.get(mention.title, {}), 2)
        elif found and mention.determiner != "own":
            general = mention.key in GENERAL_NOUNS
            if not general or mention.head - found[0].last.head < _LATELY:
                return found
        definite = mention.determiner in ("the", "this")
        if mention.kind == GROUP or mention.determiner in ("a", "every"):
            return found
        if mention.plural:
            found += _agreeing(own, self.plurals, 4) if mention.animate and definite else []
        elif mention.animate or (mention.kind == NAME and not mention.category):
            found += _agreeing(own, self.people, 4) + _agreeing(own, self.narrated, 2)
        elif definite and mention.kind == NOUN and mention.category in (ORGANISATION, PLACE):
            found += _agreeing(own, self.names, 3)
        return [
            trace
            for trace in dict.fromkeys(found)
            if trace not in rivals and not own.differs_in_sex(trace.entity)
        ]

    def _pair(self, they: Profile) -> Profile | None:
        """The subject of a "Tom married Mary" just before a "they". No older plural fits."""
        latest = [trace.last for trace in islice(reversed(self.people), 2) if trace.entity.animate]
        if len(latest) < 2 or latest[0].governor != latest[1].governor:
            return None
        near = they.sentence - latest[1].sentence <= 1
        return latest[1] if near and they.dep in SUBJECTS else None


def _is_plain_it(it: Profile, candidates: list[Trace]) -> bool:
    last = candidates[0].last
    if it.dep in SUBJECTS:  # "Acme said it will close"
        is_body = last.mention.kind == NAME or last.mention.category == ORGANISATION
        leads = last.dep == "nsubj" and last.sentence == it.sentence
        return is_body and leads and not candidates[0].entity.animate
    # "She lost a key. She found it", with no other thing about.
    alone = len(candidates) == 1 or candidates[1].last.sentence < last.sentence
    parallel = it.dep == last.dep == "dobj" and last.governor != it.governor
    return alone and parallel and it.sentence - last.sentence <= 1


def _fitting_names(found: list[Trace], gender: int) -> list[Trace]:
    """An Ann is not "he" if a Tom is there. With nobody else, a name's gender may be wrong."""
    genders = [trace.entity.sex for trace in found]
    if gender not in genders:
        return found
    return [trace for trace, sex in zip(found, genders, strict=True) if sex in (0, gender)]


def _refresh(recent: Recent, trace: Trace, profile: Profile) -> None:
    if recent.pop(trace, None) is None and len(recent) >= _KEPT:
        del recent[next(iter(recent))]
    recent[trace] = profile


def _agreeing(own: Entity, recent: Recent, most: int, since: int = 0) -> list[Trace]:
    """The latest that agree with `own`. Past the first two, only those met `since` that word."""
    found: list[Trace] = []
    for trace in reversed(recent):
        if own.agrees(trace.entity):
            if len(found) > 1 and trace.last.head < since:
                break
            found.append(trace)
            if len(found) == most:
                break
    return found
