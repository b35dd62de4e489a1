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

SENTENCE_WORDS = word_set("""
    the a an i he she it we they you his her its their my our him them is are was were be been has
    have had will would said says that which who but when to with by
""")
"""Common in whole sentences, and rare in tables and headlines."""

CONNECTIVES = word_set("a an the and or but nor of to in on at by for from with into upon as")
"""Articles, conjunctions and prepositions, after which a phrase goes on."""

LOWER_CASE_IN_TITLES = CONNECTIVES | word_set("""
    is was it his her its their that who which etc de la von van
""")
"""Words that a capitalised title may leave in lower case."""
