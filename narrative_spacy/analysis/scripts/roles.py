"""A script's roles: the arguments of its steps that the same participant fills.

This is the narrative schema of Chambers and Jurafsky (2009).
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from narrative_spacy.analysis.scripts.clauses import Filler
from narrative_spacy.analysis.scripts.clustering import (
    NONE,
    as_matrix,
    clusters,
    distinct_counts,
    grouped,
)
from narrative_spacy.analysis.scripts.episodes import EpisodeClauses
from narrative_spacy.analysis.scripts.labels import USUAL_SHARE, are_people, commonest, usual_phrase
from narrative_spacy.analysis.scripts.phrases import LETTER_ROLES, NARRATOR_ROLE, UNNAMED_THING
from narrative_spacy.analysis.scripts.script import ScriptRole

# The mean similarity at which slots are one role.
SAME_ROLE = 0.4
MOST_WORDS = 8

Fillers = dict[tuple[int, int], Filler]
"""What fills a slot, by episode and chain."""


class Slot(NamedTuple):
    """One argument of one step."""

    step: int
    dep: str


def find_roles(told: EpisodeClauses, steps: np.ndarray) -> tuple[list[ScriptRole], dict[Slot, str]]:
    """The roles, the most often filled first, and the name of the role of each slot."""
    slots = _usual_slots(told, steps)
    groups = grouped(list(slots), clusters(_similarity(slots), SAME_ROLE)) if slots else []
    roles: list[ScriptRole] = []
    names: dict[Slot, str] = {}
    for group in sorted(groups, key=lambda members: -sum(len(slots[slot]) for slot in members)):
        if role := _role({slot: slots[slot] for slot in group}, taken=set(names.values())):
            roles.append(role)
            names |= dict.fromkeys(group, role.name)
    return [_without_words(role, set(names.values()) - {role.name}) for role in roles], names


def _without_words(role: ScriptRole, other_names: set[str]) -> ScriptRole:
    """The role without the words that name other roles, which mostly come from wrong parses."""
    counts = dict(zip(role.words, role.counts, strict=True))
    words = tuple(word for word in counts if word not in other_names)
    return ScriptRole(role.name, words, tuple(counts[word] for word in words))


def _usual_slots(told: EpisodeClauses, steps: np.ndarray) -> dict[Slot, Fillers]:
    """The slots that episodes often fill, each with only its commonest kind of filler."""
    slots: dict[Slot, Fillers] = defaultdict(dict)
    for number in np.flatnonzero(steps != NONE):
        for dep, chain, filler in told.clauses[number].arguments:
            slots[Slot(steps[number], dep)][told.episodes[number], chain] = filler
    needed = np.maximum(USUAL_SHARE * distinct_counts(steps, told.episodes), 2)
    usual = {}
    for slot, fillers in slots.items():
        kind = commonest(map(_kind, fillers.values()))
        of_kind = {key: filler for key, filler in fillers.items() if _kind(filler) == kind}
        if len(_episodes(of_kind)) >= needed[slot.step]:
            usual[slot] = of_kind
    return usual


def _kind(filler: Filler) -> str:
    if _role_word(filler) == "I":
        return NARRATOR_ROLE
    return "person" if filler.is_person else "thing"


def _role_word(filler: Filler) -> str | None:
    """The filler's common noun, or "I" for the narrator."""
    return "I" if filler.word in ("I", "we") else filler.noun


def _episodes(fillers: Fillers) -> dict[int, int]:
    """The episodes that fill a slot, as a bag with weights of 1."""
    return {episode: 1 for episode, _ in fillers}


def _dot_products(bags: Iterable[Mapping]) -> np.ndarray:
    matrix = as_matrix(list(bags))
    return (matrix @ matrix.T).toarray()


def _similarity(slots: dict[Slot, Fillers]) -> np.ndarray:
    """(slots, slots) the higher of how often two corefer and how similar their words are."""
    fillers = list(slots.values())
    similarity = np.maximum(_coreference_rates(fillers), _word_cosines(fillers))
    # "The prince marries the princess" has two roles, however similar their words are.
    steps = np.array([slot.step for slot in slots])
    is_subject = np.array([slot.dep == "nsubj" for slot in slots])
    are_subject_and_object = (steps[:, None] == steps) & (is_subject[:, None] != is_subject)
    return np.where(are_subject_and_object, -1, similarity)


def _coreference_rates(slots: list[Fillers]) -> np.ndarray:
    """(slots, slots) the share of the episodes with both slots in which one chain fills both.

    It is smoothed by two more episodes. If both slots are for people, they corefer in one of them.
    """
    people = np.array([are_people(fillers.values()) for fillers in slots])
    coreferent = _dot_products(dict.fromkeys(fillers, 1) for fillers in slots)
    return (coreferent + np.outer(people, people)) / (_dot_products(map(_episodes, slots)) + 2)


def _word_cosines(slots: list[Fillers]) -> np.ndarray:
    """(slots, slots) the cosine of their nouns, lowered for a slot that seldom has the same one."""
    bags = (Counter(filter(None, map(_role_word, fillers.values()))) for fillers in slots)
    products = _dot_products(bags)
    lengths = np.maximum(np.sqrt(products.diagonal()), [len(fillers) / 2 for fillers in slots])
    return products / np.outer(lengths, lengths)


def _role(slots: dict[Slot, Fillers], taken: set[str]) -> ScriptRole | None:
    """The role of these slots, or None if every name that suits it is `taken`."""
    fillers = [filler for slot in slots.values() for filler in slot.values()]
    counts = _episodes_by_word(slots.values())
    phrases = {word: word if word == "I" else usual_phrase(fillers, word) for word in counts}
    uses = Counter(map(_role_word, fillers))
    usual = [phrases[word] for word in counts if uses[word] >= USUAL_SHARE * len(fillers)]
    names = [NARRATOR_ROLE if phrase == "I" else phrase for phrase in usual]
    if len(slots) > 1:  # one slot with no usual noun is not worth a role
        # A company or a storm acts too, and "thing accepts offer" would misstate it.
        acts = are_people(fillers) or any(slot.dep == "nsubj" for slot in slots)
        names += LETTER_ROLES if acts else [UNNAMED_THING]
    for name in names:
        if name not in taken:
            return ScriptRole(name, tuple(phrases.values()), tuple(counts.values()))
    return None


def _episodes_by_word(slots: Iterable[Fillers]) -> dict[str, int]:
    """The commonest words in these slots that several episodes use, with how many do."""
    uses = dict.fromkeys(
        (episode, _role_word(filler)) for slot in slots for (episode, _), filler in slot.items()
    )
    counts = Counter(word for _, word in uses if word)
    return {word: count for word, count in counts.most_common(MOST_WORDS) if count > 1}
