"""Small closed classes of words, in lower case."""

from narrative_spacy.english import word_set

ONLY_ENGLISH = word_set("""
    the and that with she you they his him from this were but it its their my your would could
    which who what when there been said not did into
""")
"""Common in English, and rare in other languages, unlike "a", "in", "was" and "to"."""

ARTICLES_AND_DEMONSTRATIVES = word_set("a an the this that these those")
COORDINATORS = word_set("and or , then")
"""What can stand between two verbs that share their arguments."""

NOT = word_set("not n't n’t")
RESTRICTIVE_ADVERBS = word_set("only just merely simply solely")
"""After "not", these say that more happened: "she didn't just read it"."""
TRUTH_VALUES = {"true": True, "case": True, "false": False, "untrue": False}
"""What "it is true that" and "it is the case that" say of their clause."""
