"""Pronouns, determiners and the words that stand in for a noun phrase."""

from narrative_spacy.english import word_set

PRONOUNS = {
    form: family
    for family, forms in {
        "i": "i me my mine myself",
        "we": "we us our ours ourselves ourself",
        "you": "you your yours yourself yourselves thou thee thy thine thyself ye",
        "he": "he him his himself",
        "she": "she her hers herself",
        "it": "it its itself",
        "they": "they them their theirs themselves themself 'em ’em",
    }.items()
    for form in forms.split()
}
AMBIGUOUS_PRONOUNS = word_set("i mine us")
"""These are also a numeral, a noun and a country."""
AFTER_PLURAL_YOU = word_set("guys folks")
REFLEXIVES = word_set("""
    myself ourselves ourself yourself yourselves thyself himself herself itself themselves themself
    oneself meself yerself hisself theirselves
""")
PERSON_STAND_INS = word_set("one someone somebody anyone anybody everyone everybody nobody noone")
STAND_INS = word_set("""
    this that these those one both each all some another other others none many neither either
    someone somebody anyone anybody everyone everybody nobody something everything anything
""")
"""Words that head a noun phrase without being nouns or personal pronouns."""
DETERMINERS = {
    word: kind
    for kind, words in {
        "the": "the",
        "another": "another",
        "a": "a an some any several many",
        "this": "this that these those such",
        "every": "every each all no both either neither what which",
    }.items()
    for word in words.split()
}

RELATIVE_PRONOUNS = word_set("that which who whom")
QUANTIFIERS = word_set("all both each")
NEGATIVE_PRONOUNS = word_set("neither nobody none noone")
# These name no entity, unless the resolver has linked them to one.
EMPTY_PRONOUNS = NEGATIVE_PRONOUNS | word_set("""
    all another any anything each either enough everything more much nothing other some something
    that there this what whatever which who whoever whom
""")


def _forms(*families: str) -> frozenset[str]:
    return frozenset(form for form, family in PRONOUNS.items() if family in families)


I_FORMS, WE_FORMS, THEY_FORMS = _forms("i"), _forms("we"), _forms("they")
HE_SHE_FORMS = _forms("he", "she")
FIRST_OR_SECOND_PERSON = _forms("i", "we", "you")
