"""One record for each verb, from the rows of its several roles."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from narrative_spacy.analysis.rows import ABSENT, EventRows
from narrative_spacy.coref.lexicon import is_animate
from narrative_spacy.corpus.ragged import run_starts
from narrative_spacy.english.inflection import possible_singulars
from narrative_spacy.english.modality import NON_IMPLICATIVES
from narrative_spacy.english.pronouns import DETERMINERS, PRONOUNS, STAND_INS
from narrative_spacy.english.routines import (
    BROUGHT_ABOUT,
    LIGHT_VERBS,
    NEED_NO_OBJECT,
    NO_STEP_VERBS,
    PARTICLE_OF_PREPOSITION,
    VAGUE_NOUNS,
)
from narrative_spacy.errors import NarrativeError

_NO_MODIFIERS = {*PRONOUNS, *DETERMINERS, *STAND_INS}


class Certainty(IntEnum):
    """How sure it is that a clause's act happened."""

    NEVER = 0
    """It is denied, intended, or only spoken of."""
    HABITUAL = 1
    """Not realis, but told as a habit or a purpose may be, which a routine counts."""
    LIKELY = 2
    """Not realis, but inflected and free of another verb. Most of these did happen."""
    REALIS = 3
    """Also where the shards do not say."""


class Filler(NamedTuple):
    """Who or what fills a role, as its chain's name describes it."""

    word: str
    """The name's last word, in lower case unless it is a proper name or "I"."""
    noun: str | None
    """That word in the singular, if it is a common noun that stands for a participant."""
    modifiers: tuple[str, ...]
    """The words before a common noun: "bus" of "bus stop"."""
    is_person: bool


class Argument(NamedTuple):
    dep: str
    chain: int
    filler: Filler


class Clause(NamedTuple):
    """A verb with its arguments. `row` is one of its rows in the shards."""

    document: int
    row: int
    verb: str
    particle: str | None
    arguments: tuple[Argument, ...]
    certainty: Certainty

    @property
    def direction(self) -> str | None:
        """The particle, or the preposition in its place: "on" of "got onto the bus"."""
        return self.particle or next(
            filter(
                None,
                (PARTICLE_OF_PREPOSITION.get(a.dep.removeprefix("prep_")) for a in self.arguments),
            ),
            None,
        )

    @property
    def phrasal_part(self) -> str | None:
        """The direction, where it makes another verb: "get on", but not "wait at"."""
        return self.direction if self.verb in LIGHT_VERBS else self.particle

    @property
    def is_empty(self) -> bool:
        """Whether it has a light verb and nothing to complete it."""
        if self.verb not in LIGHT_VERBS or self.direction:
            return False
        return not self.nouns("" if self.verb in NEED_NO_OBJECT else "dobj")

    def nouns(self, dep: str) -> list[str]:
        """The common nouns in roles whose name starts with `dep`."""
        return [a.filler.noun for a in self.arguments if a.filler.noun and a.dep.startswith(dep)]


Episode = list[Clause]
"""One telling of a situation: a whole document, or some clauses that lie close in one."""


def documents_of(rows: EventRows) -> Iterator[list[Clause]]:
    """Each document's acts in text order, less what did not happen. Reprints count once."""
    document, start = rows.numbers["document"], rows.numbers["start"]
    if (start == ABSENT).all():
        raise NarrativeError(
            "these chains have no offsets to join a verb's roles; "
            "use shards from `extract`, or train a model on them and name that"
        )
    prints = rows.fingerprints
    is_first = ~prints.is_present()
    is_first[np.unique(prints.codes, return_index=True)[1]] = True
    certainty = _certainty(rows)
    usable = is_first[document] & (start != ABSENT) & (certainty != Certainty.NEVER)
    kept = np.flatnonzero(usable & ~rows.words["verb"].among(NO_STEP_VERBS))
    kept = kept[np.lexsort([start[kept], document[kept]])]
    fillers = _fillers(rows.words["character"][kept], rows.numbers["person"][kept].tolist())
    arguments = list(
        map(
            Argument,
            rows.words["dep"][kept],
            rows.numbers["chain"][kept].tolist(),
            fillers,
        )
    )
    bounds = [*run_starts(document[kept], start[kept]).tolist(), len(kept)]
    firsts = kept[bounds[:-1]]
    clauses = list(
        map(
            Clause,
            document[firsts].tolist(),
            firsts.tolist(),
            rows.words["verb"][firsts],
            rows.words["particle"][firsts],
            (tuple(arguments[first:end]) for first, end in pairwise(bounds)),
            np.array(list(Certainty), object)[certainty[firsts]],
        )
    )
    for first, end in pairwise([*run_starts(document[firsts]).tolist(), len(clauses)]):
        yield clauses[first:end]


def _certainty(rows: EventRows) -> np.ndarray:
    numbers, words = rows.numbers, rows.words
    is_realis, is_quoted = numbers["realis"] != 0, numbers["quoted"] == 1
    is_governed = words["governor"].is_present()
    is_bare = words["form"][:] == words["verb"][:]
    # A bare verb is a habit in "first I pay", but amid realis narration it is "would pay".
    balance = np.bincount(numbers["document"], np.where(is_realis, 1, -1) * ~is_quoted)
    is_modal = is_bare & ~is_governed & (balance > 0)[numbers["document"]]
    is_intended = words["governor"].among(NON_IMPLICATIVES - BROUGHT_ABOUT)
    return np.select(
        [
            numbers["negated"] == 1,
            is_realis,
            is_intended | is_quoted | is_modal,
            is_bare | is_governed,
        ],
        [Certainty.NEVER, Certainty.REALIS, Certainty.NEVER, Certainty.HABITUAL],
        Certainty.LIKELY,
    )


def _fillers(names: Iterable[str | None], people: list[int]) -> list[Filler]:
    """`people` is the shards' `person`. Where that is absent, the name alone decides."""
    keys = list(zip(names, people, strict=True))
    phrases = {key: (key[0] or "").split() or ["it"] for key in set(keys)}
    nouns = {words[-1] for words in phrases.values() if words[-1].islower()}
    known = {}
    for (name, person), words in phrases.items():
        filler = _filler(words, nouns)
        known[name, person] = (
            filler if person == ABSENT else filler._replace(is_person=bool(person))
        )
    return [known[key] for key in keys]


def _filler(words: list[str], nouns: set[str]) -> Filler:
    *before, last = words
    word = last.lower()
    if word in PRONOUNS or word in STAND_INS:
        is_person = word != "it" and not word.endswith("thing")
        return Filler("I" if word == "i" else word, None, (), is_person)
    # "The Prince" is a description where the corpus also has "the prince".
    if not last.islower() and not (word in nouns and is_animate(word)):
        return Filler(last, None, (), True)
    noun = _singular(word, nouns)
    modifiers = tuple(w for w in before if w.islower() and w not in _NO_MODIFIERS)
    is_vague = noun in VAGUE_NOUNS or not noun[0].isalpha()
    return Filler(word, None if is_vague else noun, modifiers, is_animate(noun))


def _singular(word: str, nouns: set[str]) -> str:
    """The singular, if the corpus has it too."""
    return next((singular for singular in possible_singulars(word) if singular in nouns), word)
