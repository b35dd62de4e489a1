"""What a reader remembers of the entities so far, and which of them a new mention could be."""

from collections import defaultdict
from dataclasses import dataclass

from narrative_spacy.coref.entities import Entities, Entity
from narrative_spacy.coref.lexicon import ORGANISATION, PLACE, TIME
from narrative_spacy.coref.mentions import GROUP, IT, NAME, NOUN, SHE, STAND_IN, THEY, Mention
from narrative_spacy.coref.nouns import contrasted
from narrative_spacy.coref.profiles import SUBJECTS, Profile

_FORGOTTEN = Entity(gender=0)
"""It agrees with nothing."""
_KEPT = 24
_FADING = 0.99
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

    def salience_at(self, word: int) -> float:
        return self.salience * _FADING ** abs(word - self.last.head)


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
        trace.salience = trace.salience_at(profile.head) + 1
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
        if entity.animate or unknown or kind == NAME or _personified(profile):
            _refresh(self.people, trace, profile)
            if profile.quote is None:
                _refresh(self.narrated, trace, profile)
        if (
            not entity.animate
            or entity.either_pronoun
            or (kind == NAME and not entity.likely_gender and not mention.title)
        ):
            if category != TIME or profile.dep in SUBJECTS or profile.dep == "dobj":
                _refresh(self.things, trace, profile)
            if entity.name:
                _refresh(self.names, trace, profile)

    def candidates(self, profile: Profile) -> list[Trace]:
        """The remembered entities that agree with a mention and are worth scoring, nearest first."""
        mention = profile.mention
        kind, own = mention.kind, self.entities.of[mention]
        if kind <= SHE:
            found = _agreeing(own, self.people, 7)
            if len(found) == 7:
                found += [t for t in _agreeing(own, self.narrated, 3) if t not in found]
            return found
        if kind == IT:
            return _agreeing(own, self.things, 9)
        if kind == THEY:
            return _agreeing(own, self.plurals, 8)
        if kind == STAND_IN:
            return []
        if not mention.determiner and mention.modifiers and mention.modifiers[0][0].isdigit():
            return []
        uses = self.by_noun.get(mention.key, {})
        found = _agreeing(own, uses, 4)
        if mention.title:
            found += _agreeing(own, self.by_noun.get(mention.title, {}), 2)
        definite = mention.determiner in ("the", "this")
        if kind == GROUP or mention.determiner == "every":
            pass
        elif mention.plural:
            if mention.animate and definite:
                found += _agreeing(own, self.plurals, 4)
        elif mention.animate or (kind == NAME and not mention.category):
            found += _agreeing(own, self.people, 5) + _agreeing(own, self.narrated, 2)
        elif definite and kind == NOUN and mention.category in (ORGANISATION, PLACE):
            found += _agreeing(own, self.names, 3)
        return [
            trace
            for trace in dict.fromkeys(found)
            if not (
                mention.modifiers and trace in uses and contrasted(mention, uses[trace].mention)
            )
        ]

    def strangers(self, named: Trace) -> list[Trace]:
        """The nameless people lately met who could be a known person: "the girl", then "Ida"."""
        if not named.entity.animate:
            return []
        return [
            trace
            for trace in _agreeing(named.entity, self.people, 5)
            if trace.entity.animate and not trace.entity.name and (trace.count > 1 or trace.subject)
        ]

    def join(self, mention: Mention, known: Trace | None, chosen: Trace) -> Trace:
        """Merge a mention's entity with the `chosen` one, and return the trace that is kept."""
        own, other = self.entities.of[mention], chosen.entity
        self.traces.pop(own, None)
        del self.traces[other]
        self.entities.merge(other, own)
        if known is None:
            return chosen
        chosen.entity = _FORGOTTEN
        known.count += chosen.count
        known.pronoun = chosen.pronoun or known.pronoun
        return known


def _personified(profile: Profile) -> bool:
    """ "said the kettle"."""
    return profile.turn is not None and profile.quote is None


def _refresh(recent: Recent, trace: Trace, profile: Profile) -> None:
    if recent.pop(trace, None) is None and len(recent) >= _KEPT:
        del recent[next(iter(recent))]
    recent[trace] = profile


def _agreeing(own: Entity, recent: Recent, most: int) -> list[Trace]:
    found = []
    for trace in reversed(recent):
        if own.agrees(trace.entity):
            found.append(trace)
            if len(found) == most:
                break
    return found
