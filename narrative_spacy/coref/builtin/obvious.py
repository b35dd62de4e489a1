"""The mentions whose first candidate is so surely right that the network need not score them."""

from narrative_spacy.coref.builtin.candidates import RECENT, main_firm
from narrative_spacy.coref.builtin.memory import Memory, Trace
from narrative_spacy.coref.builtin.profiles import Profile
from narrative_spacy.coref.lexicon import TIME
from narrative_spacy.coref.mentions import IT, THEY, Mention
from narrative_spacy.english.dependencies import SUBJECTS
from narrative_spacy.english.nouns import GENERAL_NOUNS

_SUBJECT_OR_POSSESSOR = SUBJECTS | {"poss"}


def is_obvious(memory: Memory, profile: Profile, candidates: list[Trace]) -> bool:
    mention = profile.mention
    if profile.binder >= 0 and len(candidates) == 1:
        return True
    if mention.kind <= THEY:
        return _continues(profile, candidates)
    return _repeats(memory, mention, candidates) or main_firm(memory, mention) is candidates[0]


def _continues(pronoun: Profile, candidates: list[Trace]) -> bool:
    """Whether a pronoun follows a like mention of the only candidate in the last two sentences."""
    last = candidates[0].last
    if last.quote is not pronoun.quote or pronoun.is_speaker:
        return False
    is_alone = len(candidates) == 1 or candidates[1].last.sentence < last.sentence
    if not is_alone or pronoun.sentence - last.sentence > 1:
        return False
    if pronoun.mention.kind == IT:  # "She lost a key. She found it."
        return pronoun.dep == last.dep == "dobj" and last.governor != pronoun.governor
    # "He took his hat and he left."
    return last.mention.kind == pronoun.mention.kind and pronoun.dep in _SUBJECT_OR_POSSESSOR


def _repeats(memory: Memory, mention: Mention, candidates: list[Trace]) -> bool:
    """Whether the first candidate has had this noun, with the same owner or after "the"."""
    use = memory.by_noun[mention.key].get(candidates[0])
    if not use or (mention.modifiers and mention.modifiers != use.mention.modifiers):
        return False
    if mention.determiner == "own":
        owner = memory.entities.owner(mention)
        return bool(owner and owner is memory.entities.owner(use.mention) and not mention.animate)
    is_definite = mention.determiner == "the" and mention.category != TIME
    return is_definite and _has_no_rival(mention, candidates)


def _has_no_rival(mention: Mention, candidates: list[Trace]) -> bool:
    """True for the only "king" at any distance, and for the only recent "ring"."""
    latest = candidates[0].last.head
    if len(candidates) > 1 and (mention.animate or candidates[1].last.head > latest - RECENT):
        return False
    is_specific = mention.animate and not mention.plural and mention.key not in GENERAL_NOUNS
    return is_specific or mention.head - latest < RECENT
