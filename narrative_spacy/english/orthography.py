"""Words that decide how an apostrophe or a full stop next to them is read."""

CLITICS = ("'s", "'m", "'re", "'ve", "'d", "'ll")
NEGATIVE_CLITIC = "n't"
ABBREVIATED_TITLES = ("Mr", "Mrs", "Ms", "Dr", "St")
"""Their full stop does not end a sentence."""
BEFORE_INITIAL_OR_NUMERAL = ("by", "of", "to", "part", "book", "chapter")
"""After one of these, "I." is not the pronoun at the end of a sentence."""
