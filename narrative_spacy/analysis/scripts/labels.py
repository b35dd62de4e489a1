"""Steps in words, such as "customer pays bill"."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TypeVar

from narrative_spacy.analysis.scripts.clauses import Clause, Filler
from narrative_spacy.analysis.scripts.phrases import SOMEONE, SOMETHING, preposition, sentence
from narrative_spacy.english.routines import LIGHT_VERBS, PARTICLE_OF_PREPOSITION

# A label has an argument that this share of the clauses have, by a noun that this share use.
ARGUMENT_SHARE, NOUN_SHARE = 0.45, 0.25
COMPOUND_SHARE, KEYWORDS = 0.6, 3

T = TypeVar("T")


def commonest(items: Iterable[T]) -> T:
    return Counter(items).most_common(1)[0][0]


def wording(clause: Clause) -> str:
    """The verb with its particle and its nearest noun: "get on bus"."""
    nouns = [a for a in clause.arguments if a.filler.noun and a.dep not in ("nsubj", "dative")]
    words = [clause.verb, clause.particle]
    if first := min(nouns, key=lambda argument: argument.dep != "dobj", default=None):
        words += [preposition(first.dep), first.filler.word]
    return " ".join(filter(None, words))


def typical(clauses: Sequence[Clause]) -> list[Clause]:
    """The clauses with the commonest verb, and with its commoner kind of subject."""
    verb = commonest((clause.verb, clause.phrasal_part) for clause in clauses)
    alike = [clause for clause in clauses if (clause.verb, clause.phrasal_part) == verb]
    # "The tub drains" and "I drain the tub" must not give "tub drains tub".
    by_thing = [
        any(a.dep == "nsubj" and not a.filler.is_person for a in c.arguments) for c in alike
    ]
    usual = 2 * sum(by_thing) > len(alike)
    return [clause for clause, own in zip(alike, by_thing, strict=True) if own == usual]


def title(clauses: Sequence[Clause]) -> str:
    """The commonest of some verbs with their objects: "ride bus"."""
    usual = typical(clauses)
    objects = [a.filler for c in usual for a in c.arguments if a.dep == "dobj" and a.filler.noun]
    noun = usual_phrase(objects, commonest(filler.noun for filler in objects))
    return " ".join(filter(None, [usual[0].verb, usual[0].particle, noun]))


def keywords(clauses: Sequence[Clause]) -> str:
    """The nouns and full verbs that most documents have."""
    uses = dict.fromkeys(
        (clause.document, word)
        for clause in clauses
        for word in [clause.verb, *clause.nouns("")]
        if word not in LIGHT_VERBS
    )
    return ", ".join(word for word, _ in Counter(word for _, word in uses).most_common(KEYWORDS))


def usual_phrase(fillers: Iterable[Filler], noun: str | None) -> str:
    """A noun in its commonest form, with a word that mostly comes before it: "bus stop"."""
    own = [filler for filler in fillers if filler.noun == noun]
    before, count = Counter(filler.modifiers[-1:] for filler in own).most_common(1)[0]
    is_fixed = count >= max(COMPOUND_SHARE * len(own), 3)
    return " ".join([*before * is_fixed, commonest(filler.word for filler in own)])


def are_people(fillers: Collection[Filler]) -> bool:
    return 2 * sum(filler.is_person for filler in fillers) > len(fillers)


def label(clauses: Sequence[Clause], roles: Mapping[str, str]) -> str:
    """Of `typical` clauses. `roles` names those that fill the step's arguments."""
    fillers: dict[str, list[Filler]] = defaultdict(list)
    for clause in clauses:
        for dep, filler in {a.dep: a.filler for a in reversed(clause.arguments)}.items():
            fillers[dep].append(filler)
    needed = ARGUMENT_SHARE * len(clauses)
    verb, particle = clauses[0].verb, commonest(clause.particle for clause in clauses)
    names = {dep: _name(own, roles.get(dep)) for dep, own in fillers.items()}
    thing = names["dobj"] if len(fillers["dobj"]) >= needed else None
    place = None
    if obliques := [dep for dep in fillers if dep.startswith("prep_")]:
        dep = max(obliques, key=lambda dep: len(fillers[dep]))
        alike = sum(
            len(fillers[other]) for other in obliques if _direction(other) == _direction(dep)
        )
        is_phrasal = _direction(dep) == clauses[0].phrasal_part
        said = names.get("nsubj"), thing, SOMEONE, SOMETHING
        is_telling = alike >= needed and names[dep] not in said
        if is_telling or (is_phrasal and not particle):
            place = f"{preposition(dep)} {names[dep]}"
            particle = None if is_phrasal else particle
    subject = names["nsubj"] if len(fillers["nsubj"]) >= needed / 2 else SOMEONE
    return sentence(subject, verb, particle, None if thing == subject != SOMEONE else thing, place)


def _name(fillers: Sequence[Filler], role: str | None) -> str:
    """By this step's own usual word, which a person needs more of, or else by role."""
    is_person = are_people(fillers)
    nouns = Counter(filler.noun for filler in fillers if filler.noun).most_common(1)
    share = 2 * NOUN_SHARE if is_person else NOUN_SHARE
    if nouns and nouns[0][1] >= max(share * len(fillers), 2):
        return usual_phrase(fillers, nouns[0][0])
    return role or (SOMEONE if is_person else SOMETHING)


def _direction(dep: str) -> str:
    return PARTICLE_OF_PREPOSITION.get(dep.removeprefix("prep_"), dep)
