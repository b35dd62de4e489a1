"""Making the built-in resolver's lexicon and weights."""
