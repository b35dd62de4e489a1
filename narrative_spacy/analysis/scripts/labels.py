"""The words that label a step, such as "customer pays bill", and that name a script."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TypeVar

from narrative_spacy.analysis.scripts.clauses import Clause, Filler, particle_of
from narrative_spacy.analysis.scripts.phrases import (
    LETTER_ROLES,
    NARRATOR_ROLE,
    SOMEONE,
    SOMETHING,
    passive_sentence,
    preposition,
    sentence,
)
from narrative_spacy.analysis.scripts.script import LEAST_DOCUMENTS
from narrative_spacy.english.routines import LIGHT_VERBS

# A noun is usual for an argument, and an argument for a step, if it has this share of the uses.
USUAL_SHARE = 0.25
# The number of words that stand for a script.
KEYWORDS = 3

T = TypeVar("T")


def commonest(items: Iterable[T]) -> T:
    return Counter(items).most_common(1)[0][0]


def are_people(fillers: Collection[Filler]) -> bool:
    """Whether most of the fillers are people."""
    return 2 * sum(filler.is_person for filler in fillers) > len(fillers)


def wording(clause: Clause) -> str:
    """The verb with its particle and its object, or else its first oblique: "get on bus"."""
    nouns = [a for a in clause.arguments if a.filler.noun and a.dep not in ("nsubj", "dative")]
    words = [clause.verb, clause.particle]
    if first := min(nouns, key=lambda argument: argument.dep != "dobj", default=None):
        words += [preposition(first.dep), first.filler.word]
    return " ".join(filter(None, words))


def typical_clauses(clauses: Sequence[Clause]) -> list[Clause]:
    """The clauses with the commonest verb, and with its commoner kind of subject.

    Otherwise "the tub drains" and "I drain the tub" would give the label "tub drains tub".
    """
    verb = commonest((clause.verb, clause.phrasal_part) for clause in clauses)
    with_verb = [clause for clause in clauses if (clause.verb, clause.phrasal_part) == verb]
    usual = 2 * sum(map(_has_thing_as_subject, with_verb)) > len(with_verb)
    return [clause for clause in with_verb if _has_thing_as_subject(clause) == usual]


def _has_thing_as_subject(clause: Clause) -> bool:
    return any(a.dep == "nsubj" and not a.filler.is_person for a in clause.arguments)


def name_from_titles(clauses: Sequence[Clause]) -> str:
    """The commonest verb of these clauses with its commonest object: "ride bus"."""
    usual = typical_clauses(clauses)
    objects = [a.filler for c in usual for a in c.arguments if a.dep == "dobj" and a.filler.noun]
    noun = usual_phrase(objects, commonest(filler.noun for filler in objects))
    return " ".join(filter(None, [usual[0].verb, usual[0].particle, noun]))


def name_from_keywords(clauses: Sequence[Clause]) -> str:
    """The nouns and full verbs of these clauses that the most documents have: "pump, car, pay"."""
    uses = dict.fromkeys(
        (clause.document, word)
        for clause in clauses
        for word in [clause.verb, *clause.nouns()]
        if word not in LIGHT_VERBS
    )
    return ", ".join(word for word, _ in Counter(word for _, word in uses).most_common(KEYWORDS))


def usual_phrase(fillers: Iterable[Filler], noun: str | None) -> str:
    """`noun` in its commonest form, after the modifier that most of its uses have: "bus stop"."""
    uses = [filler for filler in fillers if filler.noun == noun]
    word = commonest(filler.word for filler in uses)
    modifier, count = Counter(filler.modifiers[-1:] for filler in uses).most_common(1)[0]
    is_compound = 2 * count > len(uses) and count >= LEAST_DOCUMENTS
    return " ".join([*modifier, word]) if is_compound else word


def step_label(clauses: Sequence[Clause], roles: Mapping[str, str]) -> str:
    """A sentence for a step's `typical_clauses`, with the arguments that half of them have.

    `roles` gives the name of the role that fills each argument, by its dependency label.
    """
    fillers = _fillers_by_dep(clauses)
    names = {dep: _argument_name(dep, uses, roles.get(dep)) for dep, uses in fillers.items()}
    usual = {dep: name for dep, name in names.items() if 2 * len(fillers[dep]) >= len(clauses)}
    subject, obj = usual.get("nsubj", SOMEONE), usual.get("dobj")
    particle, oblique = commonest(clause.particle for clause in clauses), None
    obliques = (dep for dep in fillers if dep.startswith("prep_"))
    if dep := max(obliques, key=lambda dep: len(fillers[dep]), default=None):
        is_informative = dep in usual and names[dep] not in (subject, obj, SOMEONE, SOMETHING)
        # "Look at" needs its preposition, even before "something".
        is_phrasal = particle_of(dep) == clauses[0].phrasal_part is not None
        if is_informative or (is_phrasal and not particle):
            oblique = f"{preposition(dep)} {names[dep]}"
            particle = None if is_phrasal else particle
    participles = [clause.form for clause in clauses if clause.is_passive]
    if obj and 2 * len(participles) > len(clauses):
        return passive_sentence(obj, commonest(participles), particle, oblique)
    if obj == subject != SOMEONE:  # neither "cake bakes cake" nor "X replaces X"
        obj = SOMEONE if obj in LETTER_ROLES and are_people(fillers["dobj"]) else None
    return sentence(subject, clauses[0].verb, particle, obj, oblique)


def _fillers_by_dep(clauses: Iterable[Clause]) -> dict[str, list[Filler]]:
    """For each dependency label, its first filler in each clause that has one."""
    fillers = defaultdict(list)
    for clause in clauses:
        for dep, filler in {a.dep: a.filler for a in reversed(clause.arguments)}.items():
            fillers[dep].append(filler)
    return fillers


def _argument_name(dep: str, fillers: Sequence[Filler], role: str | None) -> str:
    """The argument's usual noun, or else the name of its role, or else a pronoun.

    A person's noun must be twice as common as a thing's, since anyone can be "the king". A role
    that is named by a noun does not lend it to an argument that mostly has other nouns.
    """
    is_person = are_people(fillers)
    nouns = [filler for filler in fillers if filler.noun]
    for noun, count in Counter(filler.noun for filler in nouns).most_common(1):
        share = 2 * USUAL_SHARE if is_person or count < LEAST_DOCUMENTS else USUAL_SHARE
        if count > 1 and count >= share * len(fillers):
            return usual_phrase(fillers, noun)
    if role:
        uses = sum(role.split()[-1] in (filler.word, filler.noun) for filler in nouns)
        if role in (NARRATOR_ROLE, *LETTER_ROLES) or uses > 1 or 2 * len(nouns) <= len(fillers):
            return role
    is_named_agent = dep == "nsubj" and 2 * sum(f.is_name for f in fillers) > len(fillers)
    return SOMEONE if is_person or is_named_agent else SOMETHING
