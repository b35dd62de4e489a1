"""Named sets of the parser's tags and dependency labels."""

FINITE = frozenset({"VBD", "VBZ", "VBP"})
NOMINAL = frozenset({"NOUN", "PROPN", "PRON"})
SUBJECTS = frozenset({"nsubj", "nsubjpass"})
ARGUMENTS = SUBJECTS | {"dobj", "pobj", "dative"}
PREMODIFIERS = frozenset({"det", "predet", "poss", "amod", "compound", "nummod", "nmod"})
AUXILIARIES = frozenset({"aux", "auxpass"})
