"""Contractions and abbreviations, which decide how an apostrophe or a full stop is read."""

CLITICS = ("'s", "'m", "'re", "'ve", "'d", "'ll")
NEGATIVE_CLITIC = "n't"
ABBREVIATED_TITLES = ("Mr", "Mrs", "Ms", "Dr", "St")
"""Their full stop does not end a sentence."""
BEFORE_INITIAL_OR_NUMERAL = ("by", "of", "to", "part", "book", "chapter")
"""After one of these, "I." is not the pronoun at the end of a sentence."""
WORDS_OF_TWO_TOKEN_RULES = ("ai", "gon", "ta", "let", "c'm", "y", "y'")
"""One token of each contraction that spaCy's attribute rules know: "ain't", "gonna", "y'all"."""
