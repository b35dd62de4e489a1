"""The entities that have been read so far, indexed for the search for antecedents."""

from collections import defaultdict
from dataclasses import dataclass, field

from narrative_spacy.coref.builtin.profiles import Profile
from narrative_spacy.coref.entities import Entities, Entity
from narrative_spacy.coref.lexicon import TIME
from narrative_spacy.coref.mentions import IT, NAME, NOUN, STAND_IN
from narrative_spacy.english.dependencies import SUBJECTS
from narrative_spacy.english.kinship import KIN
from narrative_spacy.english.nouns import NEUTER

FAST_DECAY, SLOW_DECAY = 0.99, 0.999
"""The factors by which the decayed counts of a `Trace` fall with each word."""
_INDEX_SIZE = 24
"""The most entities in one index. The least recent is dropped."""
_NOUNS_KEPT = 8


@dataclass(slots=True, eq=False)
class Trace:
    """A summary of an entity's mentions so far. Each `Profile` is the latest of its sort."""

    entity: Entity
    last: Profile
    described: Profile
    """Its latest noun or name, or its first mention if it has had neither."""
    narrated: Profile | None = None
    """Outside quotations."""
    narrated_subject: Profile | None = None
    subject: Profile | None = None
    pronoun: Profile | None = None
    spoken_of: Profile | None = None
    """In a quotation, and not as a vocative."""
    count: int = 0
    times_as_subject: int = 0
    salience: float = 0.0
    """Its number of mentions under `FAST_DECAY`, as of its latest mention."""
    interest: float = 0.0
    """The same under `SLOW_DECAY`."""
    viewpoint: float = 0.0
    """Like `interest`, but it counts only pronouns outside quotations."""
    nouns: dict[int, int] = field(default_factory=dict)
    """How often it has had each common noun, by the noun's row in the lexicon."""
    relative_of: dict[Entity, str] = field(default_factory=dict)
    """Whose relative it is: "Ann's aunt" has "aunt" under Ann."""

    def add(self, profile: Profile) -> None:
        is_pronoun, is_narrated = profile.mention.kind < NAME, profile.quote is None
        words = abs(profile.head - self.last.head)
        decay = SLOW_DECAY**words
        self.interest = self.interest * decay + 1
        self.viewpoint = self.viewpoint * decay + (is_pronoun and is_narrated)
        self.salience = self.salience * FAST_DECAY**words + 1
        self.last = profile
        self.count += 1
        if is_narrated:
            self.narrated = profile
        if is_pronoun:
            self.pronoun = profile
        if profile.dep in SUBJECTS or profile.is_speaker:
            self.subject = profile
            self.times_as_subject += 1
            if is_narrated:
                self.narrated_subject = profile


Index = dict[Trace, Profile]
"""Entities in order of their latest mention, each with that mention."""


class Memory:
    """A `Trace` for each entity, and indexes of the latest entities of each sort."""

    def __init__(self, entities: Entities) -> None:
        self.entities = entities
        self.traces: dict[Entity, Trace] = {}
        self.people: Index = {}
        self.narrated: Index = {}
        """People mentioned outside quotations, so that a long speech does not displace them."""
        self.spoken_of: Index = {}
        self.things: Index = {}
        self.named_things: Index = {}
        self.plurals: Index = {}
        self.by_noun: dict[str, Index] = defaultdict(dict)
        self.by_owner_and_noun: dict[tuple[Entity, str], Index] = defaultdict(dict)
        self.by_surname: dict[str, Index] = defaultdict(dict)

    def add(self, profile: Profile, trace: Trace | None) -> None:
        """Record a mention under `trace`, or as a new entity if that is None."""
        kind, entity = profile.mention.kind, self.entities.of[profile.mention]
        if trace is None:
            trace = Trace(entity, profile, profile)
        self.traces[entity], trace.entity, entity.met = trace, entity, True
        trace.add(profile)
        if profile.quote and entity.animate and not profile.is_vocative:
            trace.spoken_of = profile
            _move_to_end(self.spoken_of, trace, profile)
        if kind >= NAME and kind != STAND_IN:
            self._add_noun(trace, profile)
        if entity.plural is not False:
            _move_to_end(self.plurals, trace, profile)
        if not entity.plural:
            self._add_singular(trace, profile)

    def _add_noun(self, trace: Trace, profile: Profile) -> None:
        """Index an entity by a mention's noun, title and owner, and by its own surname."""
        mention, trace.described = profile.mention, profile
        _move_to_end(self.by_noun[mention.key], trace, profile)
        if mention.title:
            _move_to_end(self.by_noun[mention.title], trace, profile)
        if mention.kind == NOUN and (mention.row in trace.nouns or len(trace.nouns) < _NOUNS_KEPT):
            trace.nouns[mention.row] = trace.nouns.get(mention.row, 0) + 1
        if owner := self.entities.owner(mention):
            _move_to_end(self.by_owner_and_noun[owner, mention.key], trace, profile)
            if mention.key in KIN:
                trace.relative_of.setdefault(owner, mention.key)
        if trace.entity.family:
            _move_to_end(self.by_surname[trace.entity.family], trace, profile)

    def _add_singular(self, trace: Trace, profile: Profile) -> None:
        """Index an entity as a person, as a thing, or as both if it may be either."""
        if trace.entity.animate or _may_be_person(trace, profile):
            _move_to_end(self.people, trace, profile)
            if profile.quote is None:
                _move_to_end(self.narrated, trace, profile)
        if not trace.entity.animate or _may_be_it(trace.entity, profile):
            if profile.is_core or trace.described.mention.category != TIME:
                _move_to_end(self.things, trace, profile)
            if trace.entity.name:
                _move_to_end(self.named_things, trace, profile)


def _may_be_person(trace: Trace, profile: Profile) -> bool:
    """Whether an entity that is not known to be animate speaks, has a name or is of no category."""
    kind = profile.mention.kind
    if profile.is_speaker or (kind == NAME and trace.entity.gender != NEUTER):
        return True
    return not trace.described.mention.category and kind != IT and (kind == NAME or profile.is_core)


def _may_be_it(entity: Entity, profile: Profile) -> bool:
    """Whether an animate entity is an animal or an infant, or has a name that says little."""
    mention = profile.mention
    if entity.either_pronoun:
        return True
    return mention.kind == NAME and not (entity.likely_gender or mention.title or entity.is_person)


def _move_to_end(index: Index, trace: Trace, profile: Profile) -> None:
    if index.pop(trace, None) is None and len(index) >= _INDEX_SIZE:
        del index[next(iter(index))]
    index[trace] = profile
