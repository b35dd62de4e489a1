"""Clauses: each verb with its arguments, joined from the shards' row for each argument."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from narrative_spacy.analysis.rows import ABSENT, EventRows
from narrative_spacy.coref.lexicon import is_animate
from narrative_spacy.corpus.ragged import run_starts
from narrative_spacy.english.inflection import past_participle, possible_singulars
from narrative_spacy.english.modality import NON_IMPLICATIVES
from narrative_spacy.english.pronouns import DETERMINERS, PRONOUNS, STAND_INS
from narrative_spacy.english.routines import (
    LIGHT_VERBS,
    NO_STEP_VERBS,
    PARTICLE_OF_PREPOSITION,
    REPORTING_VERBS,
    VAGUE_NOUNS,
)
from narrative_spacy.errors import NarrativeError

_NO_MODIFIERS = {*PRONOUNS, *DETERMINERS, *STAND_INS}


class Filler(NamedTuple):
    """The person or thing that fills an argument, described by the name of its chain."""

    word: str
    """The name's last word, in lower case unless it is a proper name or "I"."""
    noun: str | None
    """That word in the singular, or None for a name, a pronoun, or a vague noun such as "time"."""
    modifiers: tuple[str, ...]
    """The words before a common noun: "bus" of "bus stop"."""
    is_person: bool

    @property
    def is_name(self) -> bool:
        return self.word != "I" and self.word[0].isupper()


class Argument(NamedTuple):
    dep: str
    chain: int
    filler: Filler


class Clause(NamedTuple):
    """A verb with its arguments. `row` is one of its rows in the shards."""

    document: int
    row: int
    start: int
    verb: str
    form: str | None
    particle: str | None
    arguments: tuple[Argument, ...]
    happened: bool
    """Whether it is told as a fact, and not as a habit, a purpose or a possibility."""

    @property
    def phrasal_part(self) -> str | None:
        """The particle or, after a light verb, its preposition: "on" for "got onto the bus"."""
        if self.particle or self.verb not in LIGHT_VERBS:
            return self.particle
        return next(filter(None, (particle_of(a.dep) for a in self.arguments)), None)

    @property
    def names_no_action(self) -> bool:
        """Whether it is a light or a reporting verb, with no particle and no object."""
        is_weak = self.verb in LIGHT_VERBS or self.verb in REPORTING_VERBS
        return is_weak and not self.phrasal_part and not self.nouns("dobj")

    @property
    def is_passive(self) -> bool:
        """Whether it is a past participle with an object but no subject: "he was arrested"."""
        deps = {argument.dep for argument in self.arguments}
        is_participle = self.form in (past_participle(self.verb), "born")  # "bear" has two
        return is_participle and "dobj" in deps and "nsubj" not in deps

    def nouns(self, dep: str = "") -> list[str]:
        """The common nouns of the arguments whose label starts with `dep`, by default of all."""
        return [a.filler.noun for a in self.arguments if a.filler.noun and a.dep.startswith(dep)]


Episode = list[Clause]
"""One telling of a script: a whole document, or some clauses that lie close together in one."""


def particle_of(dep: str) -> str | None:
    """The particle that means the same as an argument's preposition: "on" for prep_onto."""
    return PARTICLE_OF_PREPOSITION.get(dep.removeprefix("prep_"))


def clauses_by_document(rows: EventRows) -> Iterator[list[Clause]]:
    """Each document's clauses that could be steps, in text order. Reprints are left out."""
    document, start = rows.numbers["document"], rows.numbers["start"]
    if (start == ABSENT).all():
        raise NarrativeError(
            "these chains have no offsets to join a verb's roles; "
            "use shards from `extract`, or train a model on them and name that"
        )
    kept = np.flatnonzero(_is_first_copy(rows)[document] & (start != ABSENT) & _can_be_step(rows))
    kept = kept[np.lexsort([start[kept], document[kept]])]
    fillers = _fillers(rows.words["character"][kept], rows.numbers["person"][kept].tolist())
    chains = rows.numbers["chain"][kept].tolist()
    arguments = list(map(Argument, rows.words["dep"][kept], chains, fillers))
    bounds = [*run_starts(document[kept], start[kept]).tolist(), len(kept)]
    firsts = kept[bounds[:-1]]
    clauses = list(
        map(
            Clause,
            document[firsts].tolist(),
            firsts.tolist(),
            start[firsts].tolist(),
            rows.words["verb"][firsts],
            rows.words["form"][firsts],
            rows.words["particle"][firsts],
            (tuple(arguments[first:end]) for first, end in pairwise(bounds)),
            _happened(rows, firsts).tolist(),
        )
    )
    for _, own in groupby(_without_compounds(clauses), attrgetter("document")):
        yield list(own)


def _without_compounds(clauses: list[Clause]) -> list[Clause]:
    """The clauses but those that are a compound noun misread: "went to post office".

    Those are an uninflected verb and its object that the corpus has more often as a compound.
    """
    compounds = Counter(
        (*filler.modifiers[-1:], filler.noun) for c in clauses for _, _, filler in c.arguments
    )
    pairs = [(clause.verb, *clause.nouns("dobj")[:1]) for clause in clauses]
    uses = Counter(pairs)
    return [
        clause
        for clause, pair in zip(clauses, pairs, strict=True)
        if len(pair) == 1 or clause.form != clause.verb or compounds[pair] <= uses[pair]
    ]


def _is_first_copy(rows: EventRows) -> np.ndarray:
    """(documents,) false for a document with the same text as an earlier one."""
    is_first = ~rows.fingerprints.is_present()
    is_first[np.unique(rows.fingerprints.codes, return_index=True)[1]] = True
    return is_first


def _can_be_step(rows: EventRows) -> np.ndarray:
    """(rows,) false for states, and for actions that are denied, intended or only spoken of.

    Other irrealis events stay, because people tell routines as habits: "first I pay".
    """
    numbers, words = rows.numbers, rows.words
    is_intended_or_quoted = words["governor"].among(NON_IMPLICATIVES) | (numbers["quoted"] == 1)
    did_not_happen = (numbers["negated"] == 1) | ((numbers["realis"] == 0) & is_intended_or_quoted)
    return ~did_not_happen & ~words["verb"].among(NO_STEP_VERBS)


def _happened(rows: EventRows, at: np.ndarray) -> np.ndarray:
    """Whether these rows are realis, or are inflected verbs that depend on no other verb."""
    is_inflected = rows.words["form"][at] != rows.words["verb"][at]
    is_governed = rows.words["governor"].is_present()[at]
    return (rows.numbers["realis"][at] != 0) | (is_inflected & ~is_governed)


def _fillers(names: Iterable[str | None], people: list[int]) -> list[Filler]:
    """A filler for each chain name. Where the shards' `person` is absent, the name decides it."""
    keys = list(zip(names, people, strict=True))
    phrases = {key: (key[0] or "").split() or ["it"] for key in set(keys)}
    common_nouns = {words[-1] for words in phrases.values() if words[-1].islower()}
    fillers = {}
    for (name, person), words in phrases.items():
        filler = _filler(words, common_nouns)
        if person != ABSENT:
            filler = filler._replace(is_person=bool(person))
        fillers[name, person] = filler
    return [fillers[key] for key in keys]


def _filler(words: list[str], common_nouns: set[str]) -> Filler:
    """The filler with this name. `common_nouns` are those that end any name in the corpus."""
    *before, last = words
    word = last.lower()
    if word in PRONOUNS or word in STAND_INS:
        is_person = word != "it" and not word.endswith("thing")
        return Filler("I" if word == "i" else word, None, (), is_person)
    # "The Prince" is no proper name if the corpus also has "the prince".
    if not last.islower() and not (word in common_nouns and is_animate(word)):
        return Filler(last, None, (), True)
    noun = next(filter(common_nouns.__contains__, possible_singulars(word)), word)
    modifiers = tuple(w for w in before if w.islower() and w not in _NO_MODIFIERS)
    is_vague = noun in VAGUE_NOUNS or not noun[0].isalpha()
    return Filler(word, None if is_vague else noun, modifiers, is_animate(noun))
