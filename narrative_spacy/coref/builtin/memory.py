"""What a reader remembers of the entities so far, and which of them a new mention could be."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import islice

from narrative_spacy.coref.builtin.profiles import Profile
from narrative_spacy.coref.cast.census import Census
from narrative_spacy.coref.cast.nouns import contrasted, family_fit
from narrative_spacy.coref.entities import Entities, Entity
from narrative_spacy.coref.lexicon import ORGANISATION, PLACE, TIME
from narrative_spacy.coref.mentions import GROUP, IT, NAME, NOUN, SHE, STAND_IN, THEY, WE, Mention
from narrative_spacy.coref.owners import have_different_owners
from narrative_spacy.english.dependencies import SUBJECTS
from narrative_spacy.english.nouns import FIRM_NOUNS, FIRMS, GENERAL_NOUNS, KIN, NEUTER

_CORE = SUBJECTS | {"dobj"}
_KEPT, _NOUNS_KEPT = 24, 8
_LATELY = 200
"""In words."""
FADING, SLOW_FADING = 0.99, 0.999
"""What is left of an entity's salience and interest after one more word."""


@dataclass(slots=True, eq=False)
class Trace:
    """An entity's mentions so far."""

    entity: Entity
    last: Profile
    described: Profile
    """Its latest noun or name, if it has one."""
    narrated: Profile | None = None
    """Its latest mention outside quotations."""
    narrated_subject: Profile | None = None
    subject: Profile | None = None
    pronoun: Profile | None = None
    count: int = 0
    salience: float = 0.0
    """As of its latest mention, as is `interest`, which fades more slowly."""
    interest: float = 0.0
    spoken_of: Profile | None = None
    """Its latest mention in a quotation, where that did not call it."""
    subjects: int = 0
    viewpoint: float = 0.0
    """The narration's pronouns for it, fading as `interest` does."""
    nouns: dict[int, int] = field(default_factory=dict)
    """How often it has had each common noun, by the noun's row in the lexicon."""
    ties: dict[Entity, str] = field(default_factory=dict)
    """What it is to others: for "Ann's aunt", "aunt" under Ann."""


Recent = dict[Trace, Profile]
"""Entities in order of their latest mention, each with that mention."""


class Memory:
    def __init__(self, entities: Entities, census: Census) -> None:
        self.entities, self.census = entities, census
        self.named = [mention for mention in entities.mentions if mention.kind == NAME]
        self.traces: dict[Entity, Trace] = {}
        self.people: Recent = {}
        self.narrated: Recent = {}
        """The people of the narration, whom a long speech does not push out."""
        self.things: Recent = {}
        self.plurals: Recent = {}
        self.names: Recent = {}
        self.spoken_of: Recent = {}
        self.by_noun: dict[str, Recent] = defaultdict(dict)
        self.by_tie: dict[tuple[Entity, str], Recent] = defaultdict(dict)
        self.by_family: dict[str, Recent] = defaultdict(dict)

    def add(self, profile: Profile, trace: Trace | None) -> None:
        """Remember a mention, as one more of `trace` or as a new entity."""
        mention = profile.mention
        entity = self.entities.of[mention]
        if trace is None:
            trace = Trace(entity, profile, profile)
        self.traces[entity], trace.entity, entity.met = trace, entity, True
        left = SLOW_FADING ** abs(profile.head - trace.last.head)
        trace.interest = trace.interest * left + 1
        trace.viewpoint = trace.viewpoint * left + (mention.kind < NAME and not profile.quote)
        trace.salience = trace.salience * FADING ** abs(profile.head - trace.last.head) + 1
        trace.last = profile
        trace.count += 1
        kind = mention.kind
        if profile.quote is None:
            trace.narrated = profile
        elif entity.animate and not profile.calls:
            trace.spoken_of = profile
            _refresh(self.spoken_of, trace, profile)
        if profile.dep in SUBJECTS or profile.speaks:
            trace.subject = profile
            trace.subjects += 1
            trace.narrated_subject = trace.narrated_subject if profile.quote else profile
        if kind < NAME:
            trace.pronoun = profile
        elif kind != STAND_IN:
            trace.described = profile
            _refresh(self.by_noun[mention.key], trace, profile)
            if mention.title:
                _refresh(self.by_noun[mention.title], trace, profile)
            if kind == NOUN and (mention.row in trace.nouns or len(trace.nouns) < _NOUNS_KEPT):
                trace.nouns[mention.row] = trace.nouns.get(mention.row, 0) + 1
            if owner := self.entities.owner(mention):
                _refresh(self.by_tie[owner, mention.key], trace, profile)
                if mention.key in KIN:
                    trace.ties.setdefault(owner, mention.key)
            if entity.family:
                _refresh(self.by_family[entity.family], trace, profile)
        if entity.plural is not False:
            _refresh(self.plurals, trace, profile)
        if entity.plural:
            return
        category = trace.described.mention.category
        unknown = not category and kind != IT and (kind == NAME or profile.dep in _CORE)
        if (
            entity.animate
            or unknown
            or (kind == NAME and entity.gender != NEUTER)
            or profile.speaks
        ):
            _refresh(self.people, trace, profile)
            if profile.quote is None:
                _refresh(self.narrated, trace, profile)
        if (
            not entity.animate
            or entity.either_pronoun
            or (kind == NAME and not (entity.likely_gender or mention.title or entity.is_person))
        ):
            if category != TIME or profile.dep in _CORE:
                _refresh(self.things, trace, profile)
            if entity.name:
                _refresh(self.names, trace, profile)

    def candidates(self, profile: Profile) -> list[Trace]:
        """The entities that agree with a mention and are worth scoring, nearest first."""
        if binder := self.entities.at.get(profile.binder):
            trace = self.traces.get(self.entities.of[binder])
            if trace and trace.entity.agrees(self.entities.of[profile.mention]):
                return [trace]
        found = self._in_reach(profile)
        if found and (other := self.entities.at.get(profile.coargument)):
            return [trace for trace in found if trace.entity is not self.entities.of[other]]
        return found

    def _in_reach(self, profile: Profile) -> list[Trace]:
        mention = profile.mention
        kind, own = mention.kind, self.entities.of[mention]
        if kind <= SHE:
            found = _agreeing(own, self.people, 6, profile.head - _LATELY)
            if profile.quote:
                found += _agreeing(own, self.spoken_of, 3)
            else:
                if any(trace.last.quote for trace in found):
                    found += _agreeing(own, self.narrated, 3)
                found = [t for t in found + self._talking(own, profile) if not t.entity.narrator]
            found = list(dict.fromkeys(found))
            owned = self.entities.at.get(profile.governor) if profile.dep == "poss" else None
            if owned and len(found) > 1:  # In "her mother", she is not the mother.
                found = [trace for trace in found if trace.described.mention.key != owned.key]
            return _fitting_names(found, mention.gender)
        if kind == IT:
            return _agreeing(own, self.things, 6, profile.head - _LATELY)
        if kind == THEY:
            found = _agreeing(own, self.plurals, 6, profile.head - _LATELY)
            if pair := self._pair(profile):
                return [t for t in found if t.pronoun or t.last.sentence >= pair.sentence]
            return found
        if kind == WE:
            found = _agreeing(own, self.plurals, 6, profile.head - _LATELY)
            return [trace for trace in found if trace.entity.animate or trace.pronoun]
        counted = not mention.determiner and mention.modifiers and mention.modifiers[0][0].isdigit()
        if kind == STAND_IN or mention.determiner == "another" or counted:
            return []
        aside = kind == NOUN and not mention.animate and profile.dep not in _CORE
        if aside and (mention.category == TIME or not mention.determiner):
            return []  # "at home", "for a while"
        return self._for_noun(profile, own)

    def _talking(self, own: Entity, profile: Profile) -> list[Trace]:
        """Those in the conversation, whom the narration may not have named for long."""
        turn = profile.turn and (profile.turn.previous if profile.speaks else profile.turn)
        parts = (self.traces.get(e.current) for e in (turn.speaker, turn.hearer)) if turn else ()
        return [trace for trace in parts if trace and own.agrees(trace.entity)]

    def is_plain(self, profile: Profile, candidates: list[Trace]) -> bool:
        """Whether the first candidate is so surely right that the network need not be asked."""
        mention, last = profile.mention, candidates[0].last
        if profile.binder >= 0 and len(candidates) == 1:
            return True
        if mention.kind > THEY:
            return self._repeats(mention, candidates) or self._firm(mention) is candidates[0]
        if last.quote is not profile.quote or profile.speaks:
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
            owner = self.entities.owner(mention)
            return bool(owner and owner is self.entities.owner(use.mention) and not mention.animate)
        if mention.determiner != "the" or mention.category == TIME:
            return False
        if len(candidates) > 1 and (
            mention.animate or candidates[1].last.head > trace.last.head - _LATELY
        ):
            return False
        special = mention.animate and not mention.plural and mention.key not in GENERAL_NOUNS
        return special or mention.head - trace.last.head < _LATELY

    def _firm(self, mention: Mention) -> Trace | None:
        """For "the company", the firm that has lately been the subject most often."""
        if mention.key not in FIRM_NOUNS or mention.determiner != "the" or mention.plural:
            return None
        lately = (t for t in self.names if t.subjects and mention.head - t.last.head < _LATELY)
        return max(filter(_is_firm, lately), key=lambda trace: trace.subjects, default=None)

    def _for_noun(self, profile: Profile, own: Entity) -> list[Trace]:
        """Entities that have had this noun, and those that it could rename."""
        mention = profile.mention
        if firm := self._firm(mention):
            return [firm]
        uses, owner = self.by_noun.get(mention.key, {}), self.entities.owner(mention)
        same = _agreeing(own, self.by_tie.get((owner, mention.key), {}), 2) if owner else []
        same += _agreeing(own, uses, 4)
        found = [t for t in same if t not in uses or not self._differ(mention, uses[t].mention)]
        found = [t for t in found if not have_different_owners(self.entities, own, t.entity)]
        rivals = [trace for trace in same if trace not in found]
        if mention.title:
            found += _agreeing(own, self.by_noun.get(mention.title, {}), 2)
        elif found and mention.determiner != "own":
            general = mention.key in GENERAL_NOUNS or mention.key in KIN
            if not mention.animate or (not general and mention.head - found[0].last.head < _LATELY):
                return found
        definite = mention.determiner in ("the", "this")
        if mention.kind == GROUP or mention.determiner in ("a", "every"):
            return found
        if mention.plural:
            found += (
                _agreeing(own, self.plurals, 4) if mention.animate and mention.determiner else []
            )
        elif mention.animate or (
            mention.kind == NAME and not mention.category and profile.dep in _CORE
        ):
            found += _agreeing(own, self.people, 5) + _agreeing(own, self.narrated, 3)
            if profile.speaks:
                found += self._talking(own, profile)
            if owner and mention.key in KIN:
                family = _agreeing(own, self.by_family.get(owner.family, {}), 6)
                found += [t for t in family if family_fit(owner, mention.key, t.entity) > 1]
        elif definite and mention.kind == NOUN and mention.category in (ORGANISATION, PLACE):
            found += _agreeing(own, self.names, 3)
        return [
            trace
            for trace in dict.fromkeys(found)
            if trace not in rivals
            and trace.entity is not owner
            and (profile.quote or not trace.entity.narrator)
            and not own.differs_in_sex(trace.entity)
            and not have_different_owners(self.entities, own, trace.entity)
        ]

    def _differ(self, mention: Mention, earlier: Mention) -> bool:
        """ "the eldest son" and "the youngest son"; "Nora's horse" and "Edith's horse"."""
        if mention.modifiers and contrasted(mention, earlier):
            return True
        one, other = (self.entities.at.get(each.possessor) for each in (mention, earlier))
        if not one or not other or self.entities.of[one] is self.entities.of[other]:
            return False
        # "Her mother" is not the mother of someone who was spoken of pages ago.
        return (
            mention.key in KIN
            and mention.head - earlier.head > 5 * _LATELY
            and not self.entities.of[earlier].name
        )

    def _pair(self, they: Profile) -> Profile | None:
        """The subject of a "Tom married Mary" just before a "they". No older plural fits."""
        latest = [trace.last for trace in islice(reversed(self.people), 2) if trace.entity.animate]
        if len(latest) < 2 or latest[0].governor != latest[1].governor:
            return None
        near = they.sentence - latest[1].sentence <= 1
        return latest[1] if near and they.dep in SUBJECTS else None


def _is_firm(trace: Trace) -> bool:
    entity = trace.entity
    if not FIRMS.isdisjoint(entity.name) or trace.described.mention.category == ORGANISATION:
        return True
    known = entity.animate or entity.sex or trace.described.mention.category == PLACE
    return not known and (len(entity.name) > 1 or trace.pronoun is not None)


def _is_plain_it(it: Profile, candidates: list[Trace]) -> bool:
    last = candidates[0].last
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
        if own.agrees(trace.entity) and not trace.entity.merged_into:
            if len(found) > 1 and trace.last.head < since:
                break
            found.append(trace)
            if len(found) == most:
                break
    return found
