"""The spelling rules of English inflection, from a lemma to its forms and back."""

import re

from narrative_spacy.english.participles import PAST_PARTICIPLES, VERB_PREFIXES

VERB_TAGS = ("VB", "VBD", "VBG", "VBN", "VBP", "VBZ")
"""The Penn Treebank's tags of pay, paid, paying, (has) paid, (they) pay and pays."""
PRESENT_PARTICIPLE, PAST_PARTICIPLE = VERB_TAGS.index("VBG"), VERB_TAGS.index("VBN")

_Y_AFTER_CONSONANT = re.compile("(?<=[^aeiou])y$")
_SHORT_SYLLABLE = re.compile("(qu|[^aeiou])*[aeiou][^aeiouwxy]")
_SILENT_E = re.compile("(?<=[^eoy])e$")
_TAKES_ES = re.compile("(?:[sxz]|[cs]h|[^o]o)$")
_PARTICIPLE = re.compile(r"(?!\w*(?:thing|eed)$)([a-z]*[aeiouy][a-z]*)(?:ing|ed)")
_LOST_SILENT_E = re.compile(
    r"(?:[^aeo]at|[^aeiourlw]l|[cuv]|i[sz]|[adr]g|^[^aeiou]*[aeiou][^aeiouwxy])$"
)
_PLURAL = re.compile(r"[^sui]s$|\b(?:wo)?men$|children$")
_PLURAL_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"))
"""Each plural ending, with what the singular has in its place."""


def regular_forms(verb: str) -> list[str]:
    """The forms of a regular verb, in the order of `VERB_TAGS`."""
    stem = verb + verb[-1] if _SHORT_SYLLABLE.fullmatch(verb) else verb
    past = _Y_AFTER_CONSONANT.sub("i", stem).removesuffix("e") + "ed"
    progressive = _SILENT_E.sub("", re.sub("ie$", "y", stem)) + "ing"
    return [verb, past, progressive, past, verb, third_person(verb)]


def third_person(verb: str) -> str:
    """The present tense that follows "she": "pays", "tries", "goes", "has"."""
    if verb == "have":
        return "has"
    return f"{verb}es" if _TAKES_ES.search(verb) else _Y_AFTER_CONSONANT.sub("ie", verb) + "s"


def past_participle(verb: str) -> str:
    """The form that follows "is" in the passive: "paid", "eaten", "overtaken", "admitted"."""
    for prefix in ("", verb[: verb.rfind("-") + 1], *VERB_PREFIXES):
        if verb.startswith(prefix) and (form := PAST_PARTICIPLES.get(verb[len(prefix) :])):
            return prefix + form
    return regular_forms(verb)[PAST_PARTICIPLE]


def lemma_by_spelling(form: str) -> str | None:
    """The verb of a form in -ed or -ing, after step 1b of Porter's stemmer (1980)."""
    if not (match := _PARTICIPLE.fullmatch(form)):
        return None
    if form.endswith("ied"):
        return form.removesuffix("ied") + "y"
    stem = match[1]
    if stem[-1:] == stem[-2:-1] and stem[-1] in "bgmnprt":
        return stem[:-1]
    return stem + "e" if _LOST_SILENT_E.search(stem) else stem


def looks_plural(noun: str) -> bool:
    """Whether a noun, or a phrase that ends in one, is spelt like a plural."""
    return _PLURAL.search(noun) is not None


def possible_singulars(noun: str) -> list[str]:
    """Each spelling of which `noun` would be the regular plural. Some of them are not words."""
    if noun.endswith("ss"):
        return []
    return [noun.removesuffix(end) + base for end, base in _PLURAL_ENDINGS if noun.endswith(end)]
