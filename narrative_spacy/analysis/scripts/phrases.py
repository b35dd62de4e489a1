"""The little grammar that a step's label needs."""

from narrative_spacy.english.inflection import looks_plural, third_person
from narrative_spacy.english.nouns import PLURALS

SOMEONE, SOMETHING = "someone", "something"


def sentence(subject: str, verb: str, *rest: str | None) -> str:
    """In the present tense, with the verb in agreement."""
    if subject not in PLURALS and not looks_plural(subject):
        verb = third_person(verb)
    return " ".join(filter(None, [subject, verb, *rest]))


def preposition(dep: str) -> str | None:
    """The role in words: "out of" for prep_out_of, and "to" for a dative."""
    if dep.startswith("prep_"):
        return dep.removeprefix("prep_").replace("_", " ")
    return "to" if dep == "dative" else None
