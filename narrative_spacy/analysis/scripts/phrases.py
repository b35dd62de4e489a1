"""The grammar of a step's label."""

from narrative_spacy.english.inflection import looks_plural, third_person
from narrative_spacy.english.nouns import PLURALS

SOMEONE, SOMETHING = "someone", "something"


def sentence(subject: str, verb: str, *rest: str | None) -> str:
    """The words as a sentence in the present tense, with the verb agreeing with the subject."""
    if subject not in PLURALS and not looks_plural(subject):
        verb = third_person(verb)
    return " ".join(filter(None, [subject, verb, *rest]))


def preposition(dep: str) -> str | None:
    """The preposition of a dependency label: "out of" for prep_out_of, and "to" for a dative."""
    if dep.startswith("prep_"):
        return dep.removeprefix("prep_").replace("_", " ")
    return "to" if dep == "dative" else None
