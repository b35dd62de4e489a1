"""The reader: a network that guesses a typed gap's verb, or the next verb, from a text's words."""
