"""A script's roles: the arguments of its steps that the same participant fills.

This is the narrative schema of Chambers and Jurafsky (2009).
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from narrative_spacy.analysis.scripts.clauses import Filler
from narrative_spacy.analysis.scripts.clustering import NONE, as_matrix, clusters, grouped, spread
from narrative_spacy.analysis.scripts.labels import are_people, commonest, usual_phrase
from narrative_spacy.analysis.scripts.phrases import SOMEONE
from narrative_spacy.analysis.scripts.script import ScriptRole
from narrative_spacy.analysis.scripts.tellings import Tellings

# A slot is filled in this share of its step's episodes, and a name fills this share of a role.
SLOT_SHARE, NAME_SHARE = 0.3, 0.3
SAME_ROLE = 0.4
# Beforehand, two slots for people count as told together this often, and as coreferent in this
# share, unless both have a usual noun to go by.
PRIOR_EPISODES, PRIOR_COREFERENCE = 2, 0.5
MOST_WORDS, WORD_SHARE = 8, 0.06  # of the commonest word's count
NARRATOR, UNNAMED_PEOPLE = "narrator", "XYZW"

Fillers = dict[tuple[int, int], Filler]  # by episode and chain


class Slot(NamedTuple):
    step: int
    dep: str


def find_roles(tellings: Tellings, labels: np.ndarray) -> tuple[list[ScriptRole], dict[Slot, str]]:
    """The roles, busiest first, and the name of the one that fills each slot."""
    filled = _slots(tellings, labels)
    slots = list(filled)
    groups = grouped(slots, clusters(_similarity(filled), SAME_ROLE)) if slots else []
    roles: list[ScriptRole] = []
    names: dict[Slot, str] = {}
    for group in sorted(groups, key=lambda own: -sum(len(filled[slot]) for slot in own)):
        if role := _role([filled[slot] for slot in group], {role.name for role in roles}):
            roles.append(role)
            names |= dict.fromkeys(group, role.name)
    return [_own_words(role, {other.name for other in roles}) for role in roles], names


def _own_words(role: ScriptRole, names: set[str]) -> ScriptRole:
    """Without its rare words, and those that name another role: they are mostly wrong parses."""
    usual = {
        word: count
        for word, count in zip(role.words, role.counts, strict=True)
        if word == role.name or (word not in names and count >= WORD_SHARE * role.counts[0])
    }
    return ScriptRole(role.name, tuple(usual), tuple(usual.values()))


def _slots(tellings: Tellings, labels: np.ndarray) -> dict[Slot, Fillers]:
    """The arguments that are often told, each with its commonest kind of filler."""
    filled: dict[Slot, Fillers] = defaultdict(dict)
    people = [a.filler for c in tellings.clauses for a in c.arguments if a.filler.is_person]
    has_narrator = sum(_noun(filler) == "I" for filler in people) >= NAME_SHARE * len(people)
    for number in np.flatnonzero(labels != NONE):
        for dep, chain, filler in tellings.clauses[number].arguments:
            if not has_narrator and _noun(filler) == "I":  # one hero among the others
                filler = filler._replace(word=SOMEONE)
            filled[Slot(labels[number], dep)][tellings.episodes[number], chain] = filler
    needed = np.maximum(SLOT_SHARE * spread(labels, tellings.episodes), 2)
    usual = {}
    for slot, fillers in filled.items():
        kind = commonest(map(_kind, fillers.values()))
        own = {who: filler for who, filler in fillers.items() if _kind(filler) == kind}
        if len(_episodes(own)) >= needed[slot.step]:
            usual[slot] = own
    return usual


def _kind(filler: Filler) -> str:
    return NARRATOR if _noun(filler) == "I" else "person" if filler.is_person else "thing"


def _episodes(fillers: Fillers) -> dict[int, int]:
    return {episode: 1 for episode, _ in fillers}


def _noun(filler: Filler) -> str | None:
    return "I" if filler.word in ("I", "we") else filler.noun


def _similarity(filled: dict[Slot, Fillers]) -> np.ndarray:
    """(slots, slots) how often they corefer where both are told, or how alike their words are."""

    def products(bags: Iterable[Mapping]) -> np.ndarray:
        matrix = as_matrix(list(bags))
        return (matrix @ matrix.T).toarray()

    fillers = list(filled.values())
    people = np.array([are_people(own.values()) for own in fillers])
    nouns = [Counter(f.noun for f in own.values() if f.noun) for own in fillers]
    described = np.array([max(own.values(), default=0) for own in nouns]) / list(map(len, fillers))
    may_be_one = np.outer(people, people) * (1 - np.outer(described, described))
    coreferent = products(dict.fromkeys(own, 1) for own in fillers)
    coreferent += PRIOR_EPISODES * PRIOR_COREFERENCE * may_be_one
    coreferent /= products(map(_episodes, fillers)) + PRIOR_EPISODES
    words = products(Counter(filter(None, map(_noun, own.values()))) for own in fillers)
    # A few nouns among many names and pronouns say little.
    lengths = np.maximum(np.sqrt(words.diagonal()), [len(own) / 2 for own in fillers])
    similarity = np.maximum(coreferent, words / np.outer(lengths, lengths))
    # "The prince marries the princess" has two roles, however alike their words are.
    steps = np.array([slot.step for slot in filled])
    is_subject = np.array([slot.dep == "nsubj" for slot in filled])
    are_apart = (steps[:, None] == steps) & (is_subject[:, None] != is_subject)
    kinds = np.array([_kind(next(iter(own.values()))) for own in fillers])
    are_apart |= kinds[:, None] != kinds
    return np.where(are_apart, -1, similarity)


def _role(slots: list[Fillers], taken: set[str]) -> ScriptRole | None:
    """None where nothing can name it: anything may fill it, and no other step has it."""
    fillers = [filler for slot in slots for filler in slot.values()]
    uses = dict.fromkeys((episode, _noun(f)) for slot in slots for (episode, _), f in slot.items())
    usual = Counter(noun for _, noun in uses if noun).most_common(MOST_WORDS)
    counts = {noun: count for noun, count in usual if count > 1}
    words = {noun: noun if noun == "I" else usual_phrase(fillers, noun) for noun in counts}
    is_person, fills = are_people(fillers), Counter(map(_noun, fillers))
    needed = NAME_SHARE * len(fillers) / (1 if is_person else 2)
    names = [NARRATOR if noun == "I" else words[noun] for noun in counts if fills[noun] >= needed]
    names += list(UNNAMED_PEOPLE if is_person else ["thing"]) * (len(slots) > 1)
    name = next((name for name in names if name not in taken), None)
    return ScriptRole(name, tuple(words.values()), tuple(counts.values())) if name else None
