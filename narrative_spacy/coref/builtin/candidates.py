"""Which of the entities in memory a mention could be."""

from itertools import islice

from narrative_spacy.coref.builtin.memory import Index, Memory, Trace
from narrative_spacy.coref.builtin.profiles import Profile
from narrative_spacy.coref.cast.nouns import are_contrasted, family_fit
from narrative_spacy.coref.entities import Entities, Entity
from narrative_spacy.coref.lexicon import ORGANISATION, PLACE, TIME
from narrative_spacy.coref.mentions import GROUP, IT, NAME, NOUN, SHE, STAND_IN, THEY, WE, Mention
from narrative_spacy.coref.owners import have_different_owners
from narrative_spacy.english.dependencies import SUBJECTS
from narrative_spacy.english.kinship import KIN
from narrative_spacy.english.nouns import FIRM_NOUNS, FIRMS, GENERAL_NOUNS

MOST_CANDIDATES = 24
"""The sum of the limits on the searches for one noun. Those for a pronoun add up to less."""
RECENT = 200
"""Words within which a mention counts as recent."""
_KIN_REACH = 1000
"""Words after which a nameless relative of one person is not taken for a relative of another."""


def find_candidates(memory: Memory, profile: Profile) -> list[Trace]:
    """The entities that agree with a mention and are worth scoring, likeliest source first."""
    entities, kind = memory.entities, profile.mention.kind
    own = entities.of[profile.mention]
    if kind <= SHE:
        found = _for_he_or_she(memory, profile, own)
    elif kind == IT:
        found = _latest(own, memory.things, most=6, since=profile.head - RECENT)
    elif kind in (THEY, WE):
        found = _for_plural_pronoun(memory, profile, own)
    else:
        found = [] if _is_always_new(profile) else _for_noun(memory, profile, own)
    if found and _is_in_transcript(profile):
        found = [trace for trace in found if _fits_transcript(profile, own, trace)]
    if found and (other := entities.at.get(profile.coargument)):
        return [trace for trace in found if trace.entity is not entities.of[other]]
    return found


def is_ruled_out(memory: Memory, profile: Profile, entity: Entity) -> bool:
    """Whether the text's form forbids an entity that an encoder proposes."""
    if entity.narrator and not profile.quote:
        return True
    if not (trace := memory.traces.get(entity)):
        return False
    if profile.mention.kind == THEY and not _can_be_they(trace, _pair_before(memory, profile)):
        return True
    own = memory.entities.of[profile.mention]
    if own.label and not trace.narrated:
        return True  # a speaker is seldom someone who was only spoken of
    return _is_in_transcript(profile) and not _fits_transcript(profile, own, trace)


def _is_in_transcript(profile: Profile) -> bool:
    return bool(profile.turn and (profile.turn.is_labelled or profile.turn.outer))


def _fits_transcript(profile: Profile, own: Entity, trace: Trace) -> bool:
    """False where a transcript's form rules an entity out.

    A role such as "HOST" is nobody who was only spoken of. In a turn, a pronoun or a noun means one
    of the speakers only if that is another speaker, who has just been spoken of. "They" is not
    the last "we".
    """
    if own.label:
        return bool(own.name or trace.narrated)
    if profile.mention.kind == THEY and trace.last.mention.kind == WE:
        return False
    if not trace.entity.label or not profile.quote or profile.mention.kind == NAME:
        return True
    is_own_speaker = profile.turn is not None and profile.turn.speaker.current is trace.entity
    last = trace.spoken_of
    return not is_own_speaker and last is not None and profile.head - last.head < RECENT


def _latest(own: Entity, index: Index, most: int, since: int = 0) -> list[Trace]:
    """The latest entities that agree with `own`. After two, it stops at the word `since`."""
    found: list[Trace] = []
    for trace in reversed(index):
        if own.agrees(trace.entity) and not trace.entity.merged_into:
            if len(found) > 1 and trace.last.head < since:
                break
            found.append(trace)
            if len(found) == most:
                break
    return found


def _for_he_or_she(memory: Memory, profile: Profile, own: Entity) -> list[Trace]:
    found = _latest(own, memory.people, most=6, since=profile.head - RECENT)
    if profile.quote:
        found += _latest(own, memory.spoken_of, most=3)
    else:
        if any(trace.last.quote for trace in found):
            found += _latest(own, memory.narrated, most=3)
        found += _in_conversation(memory, profile, own)
        found = [trace for trace in found if not trace.entity.narrator]
    found = list(dict.fromkeys(found))
    owned = memory.entities.at.get(profile.governor) if profile.dep == "poss" else None
    if owned and len(found) > 1:  # In "her mother", she is not the mother.
        found = [trace for trace in found if trace.described.mention.key != owned.key]
    return _of_likely_gender(found, profile.mention.gender)


def _in_conversation(memory: Memory, profile: Profile, own: Entity) -> list[Trace]:
    """The speaker and the hearer of the latest turn, however long ago they were mentioned."""
    turn = profile.turn.previous if profile.turn and profile.is_speaker else profile.turn
    if not turn:
        return []
    traces = (memory.traces.get(entity.current) for entity in (turn.speaker, turn.hearer))
    return [trace for trace in traces if trace and own.agrees(trace.entity)]


def _of_likely_gender(found: list[Trace], gender: int) -> list[Trace]:
    """Drop an "Ann" from the candidates for "he" if a "Tom" is among them.

    Without such a rival she stays, because the likely gender of a name can be wrong.
    """
    genders = [trace.entity.sex for trace in found]
    if gender not in genders:
        return found
    return [trace for trace, sex in zip(found, genders, strict=True) if sex in (0, gender)]


def _for_plural_pronoun(memory: Memory, profile: Profile, own: Entity) -> list[Trace]:
    found = _latest(own, memory.plurals, most=6, since=profile.head - RECENT)
    if profile.mention.kind == WE:
        return [trace for trace in found if trace.entity.animate or trace.pronoun]
    pair = _pair_before(memory, profile)
    return [trace for trace in found if _can_be_they(trace, pair)]


def _can_be_they(trace: Trace, pair: Profile | None) -> bool:
    """Whether an entity can be the "they" that comes just after a `pair` of people."""
    return not pair or bool(trace.pronoun) or trace.last.sentence >= pair.sentence


def _pair_before(memory: Memory, they: Profile) -> Profile | None:
    """The first of two people in one clause just before a subject "they", or None.

    After "Tom married Mary", "they" is those two, and no earlier plural noun.
    """
    latest = [trace.last for trace in islice(reversed(memory.people), 2) if trace.entity.animate]
    if len(latest) < 2 or latest[0].governor != latest[1].governor:
        return None
    is_near = they.sentence - latest[1].sentence <= 1
    return latest[1] if is_near and they.dep in SUBJECTS else None


def _is_always_new(profile: Profile) -> bool:
    """Whether a noun phrase is like "this", "another man", "30 men", "at home" or "for a while"."""
    mention = profile.mention
    if mention.kind == STAND_IN or mention.determiner == "another":
        return True
    if not mention.determiner and mention.modifiers and mention.modifiers[0][0].isdigit():
        return True
    is_adjunct = mention.kind == NOUN and not mention.animate and not profile.is_core
    return is_adjunct and (mention.category == TIME or not mention.determiner)


def _for_noun(memory: Memory, profile: Profile, own: Entity) -> list[Trace]:
    """The entities that have had this noun or title, then those that it could newly describe."""
    mention, entities = profile.mention, memory.entities
    if firm := main_firm(memory, mention):
        return [firm]
    uses, owner = memory.by_noun.get(mention.key, {}), entities.owner(mention)
    owned = memory.by_owner_and_noun.get((owner, mention.key)) if owner else None
    same_noun = _latest(own, owned, most=2) if owned else []
    same_noun += _latest(own, uses, most=4)
    excluded = [t for t in same_noun if _is_another(entities, mention, t, uses.get(t))]
    found = [trace for trace in same_noun if trace not in excluded]
    if mention.title:
        found += _latest(own, memory.by_noun.get(mention.title, {}), most=2)
    elif found and _only_repeats(mention, found[0]):
        return found
    if mention.kind == GROUP or mention.determiner in ("a", "every"):
        return found
    found += _under_other_nouns(memory, profile, own)
    return [
        trace
        for trace in dict.fromkeys(found)
        if trace not in excluded and _can_describe(entities, profile, trace.entity)
    ]


def _is_another(entities: Entities, mention: Mention, trace: Trace, use: Profile | None) -> bool:
    """Whether an entity with the same noun, last used at `use`, has other modifiers or owners."""
    if have_different_owners(entities, entities.of[mention], trace.entity):
        return True
    if not use:
        return False
    if mention.modifiers and are_contrasted(mention, use.mention):
        return True
    if mention.key not in KIN or mention.head - use.head <= _KIN_REACH or trace.entity.name:
        return False
    owner, rival = entities.owner(mention), entities.owner(use.mention)
    return bool(owner and rival and owner is not rival)


def _only_repeats(mention: Mention, latest: Trace) -> bool:
    """Whether a repeated noun, such as "the ring" or "the miller", needs no wider search."""
    if mention.determiner == "own":
        return False
    is_general = mention.key in GENERAL_NOUNS or mention.key in KIN
    return not mention.animate or (not is_general and mention.head - latest.last.head < RECENT)


def _under_other_nouns(memory: Memory, profile: Profile, own: Entity) -> list[Trace]:
    """The latest entities of a noun's own sort: groups, people, or places and organisations."""
    mention = profile.mention
    if mention.plural:
        is_group = mention.animate and mention.determiner
        return _latest(own, memory.plurals, most=4) if is_group else []
    if mention.animate or (mention.kind == NAME and not mention.category and profile.is_core):
        return _people(memory, profile, own)
    is_definite_noun = mention.kind == NOUN and mention.determiner in ("the", "this")
    if is_definite_noun and mention.category in (ORGANISATION, PLACE):
        return _latest(own, memory.named_things, most=3)
    return []


def _people(memory: Memory, profile: Profile, own: Entity) -> list[Trace]:
    """The latest people, and for "her mother" also those with her surname and a fitting title."""
    noun, owner = profile.mention.key, memory.entities.owner(profile.mention)
    found = _latest(own, memory.people, most=5) + _latest(own, memory.narrated, most=3)
    if profile.is_speaker:
        found += _in_conversation(memory, profile, own)
    if owner and noun in KIN:
        family = _latest(own, memory.by_surname.get(owner.family, {}), most=6)
        found += [trace for trace in family if family_fit(owner, noun, trace.entity) > 1]
    return found


def _can_describe(entities: Entities, profile: Profile, entity: Entity) -> bool:
    """A noun is not its own owner, the narrator outside quotations, or of the other sex."""
    own = entities.of[profile.mention]
    if entity is entities.owner(profile.mention) or (entity.narrator and not profile.quote):
        return False
    return not own.differs_in_sex(entity) and not have_different_owners(entities, own, entity)


def main_firm(memory: Memory, mention: Mention) -> Trace | None:
    """For "the company", the recent firm that has been a subject most often. Else None."""
    if mention.key not in FIRM_NOUNS or mention.determiner != "the" or mention.plural:
        return None
    firms = [
        trace
        for trace in memory.named_things
        if trace.times_as_subject and mention.head - trace.last.head < RECENT and _is_firm(trace)
    ]
    return max(firms, key=lambda trace: trace.times_as_subject, default=None)


def _is_firm(trace: Trace) -> bool:
    """Whether a name is known to be an organisation's, or at least not a person's or a place's."""
    entity, category = trace.entity, trace.described.mention.category
    if not FIRMS.isdisjoint(entity.name) or category == ORGANISATION:
        return True
    if entity.animate or entity.sex or category == PLACE:
        return False
    return len(entity.name) > 1 or trace.pronoun is not None
