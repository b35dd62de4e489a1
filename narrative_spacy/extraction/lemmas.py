"""A verb's lemma, where spaCy's rules get it wrong."""

from narrative_spacy.parsing.tree import Tree


def _by_form(table: str) -> dict[str, str]:
    """From entries of a lemma and its forms, with semicolons between."""
    return {form: lemma for lemma, *forms in map(str.split, table.split(";")) for form in forms}


# Forms that are no common verb's lemma: irregular ones that the tagger takes for a base form, old
# ones, and those that the suffix rules cut wrongly.
_ALWAYS = _by_form("""
    abide abode; babysit babysat babysitting; begin began begun; behold beheld; beseech besought;
    betake betook; bethink bethought; bid bade; bite bit bitten; choose chose; dive dove;
    do did dost doth; drink drank drunk; dwell dwelt; feel felt; fling fling; forbid forbad forbade;
    foretell foretold; forget forgot; forgive forgave; get got; have hast hath; lean leant;
    leap leapt; meet met; misunderstand misunderstood; overhear overheard; partake partook;
    party partied; prep prepped prepping; reconnect reconnected reconnecting; retake retook;
    reenter reentered reentering; rewrite rewrote; ride ridden; ring rang rung; say quoth saith;
    sing singing; sink sank sunk; sit sat sate; slay slew; sled sled; smell smelt; smite smote;
    sneak snuck; speak spake; spill spilt; spring springing; sting sting; stink stank stunk;
    strike stricken; strive strove; swim swam swum; swing swinging; text texted texting;
    thrive throve; tread trod; unwind unwound; weave wove
""")
# Verbs of their own, unless the tag says that they are in the past.
_IN_THE_PAST = _by_form(
    "bear bore; bind bound; fall fell; find found; grind ground; lie lay; see saw; wind wound"
)


def verb_lemma(tree: Tree, verb: int) -> str:
    form = tree.lower[verb]
    if form in _IN_THE_PAST and tree.tag[verb] in ("VBD", "VBN"):
        return _IN_THE_PAST[form]
    return _ALWAYS.get(form) or tree.lemma[verb]
