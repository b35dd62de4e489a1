"""The reader: what the words of a text say about a typed gap, and about what happens next."""
