"""The little grammar that a step's label needs."""

import re

from narrative_spacy.english.nouns import PLURALS

SOMEONE, SOMETHING = "someone", "something"


def sentence(subject: str, verb: str, *rest: str | None) -> str:
    """In the present tense, with the verb in agreement."""
    if subject not in PLURALS and not re.search(r"[^sui]s$|\b(?:wo)?men$|children$", subject):
        stem = re.sub("(?<=[^aeiou])y$", "ie", re.sub("([sxz]|[cs]h|[^o]o)$", r"\1e", verb))
        verb = "has" if verb == "have" else f"{stem}s"
    return " ".join(filter(None, [subject, verb, *rest]))


def preposition(dep: str) -> str | None:
    """The role in words: "out of" for prep_out_of, and "to" for a dative."""
    if dep.startswith("prep_"):
        return dep.removeprefix("prep_").replace("_", " ")
    return "to" if dep == "dative" else None
