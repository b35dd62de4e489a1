"""An event in plain words, as said of its character: "greets" and "is greeted"."""

from narrative_spacy.english.inflection import past_participle, third_person

BLANK = "___"
"""Stands for the verb of a typed gap."""
_OBJECT_FORMS = {"he": "him", "she": "her", "it": "it"}


def event_wording(
    verb: str,
    dep: str,
    *,
    particle: str | None = None,
    negated: bool | None = None,
    object: str | None = None,
    gender: str | None = None,
) -> str:
    """The event in the present tense. `gender` is the character's, as in `chain.gender`.

    nsubj gives "pays bill", dobj "is paid", dative "is paid money", and prep_for "someone pays
    for her". Any other role, as from another tool's chains, is shown as it is: "pay/iobj".
    """
    present, participle = (
        (verb, verb) if verb == BLANK else (third_person(verb), past_participle(verb))
    )
    active = f"does not {verb}" if negated else present
    passive = f"{'is not' if negated else 'is'} {participle}"
    if verb == "be":
        active = "is not" if negated else "is"
    if dep == "nsubj":
        words = [active, particle, object]
    elif dep == "dobj":
        words = [passive, particle]
    elif dep == "dative":
        words = [passive, particle, object or "something"]
    elif dep.startswith("prep_"):
        pronoun = _OBJECT_FORMS.get(gender or "", "them")
        words = ["someone", active, particle, object, *dep.split("_")[1:], pronoun]
    else:
        words = ["not" if negated else None, f"{verb}/{dep}", particle]
    return " ".join(filter(None, words))
