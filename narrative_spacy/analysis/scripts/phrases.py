"""The grammar of a step's label."""

from narrative_spacy.english.inflection import looks_plural, third_person
from narrative_spacy.english.nouns import PLURALS

SOMEONE, SOMETHING = "someone", "something"
NARRATOR_ROLE, LETTER_ROLES, UNNAMED_THING = "narrator", tuple("XYZW"), "thing"
"""The names of roles that no noun describes."""


def sentence(subject: str, verb: str, *rest: str | None) -> str:
    """The words as a sentence in the present tense, with the verb agreeing with the subject."""
    verb = verb if _is_plural(subject) else third_person(verb)
    return " ".join(filter(None, [subject, verb, *rest]))


def passive_sentence(subject: str, participle: str | None, *rest: str | None) -> str:
    """The words as a sentence in the passive: "X is arrested"."""
    auxiliary = "are" if _is_plural(subject) else "is"
    return " ".join(filter(None, [subject, auxiliary, participle, *rest]))


def _is_plural(subject: str) -> bool:
    return subject in PLURALS or looks_plural(subject)


def preposition(dep: str) -> str | None:
    """The preposition of a dependency label: "out of" for prep_out_of, and "to" for a dative."""
    if dep.startswith("prep_"):
        return dep.removeprefix("prep_").replace("_", " ")
    return "to" if dep == "dative" else None
