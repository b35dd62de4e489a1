"""The built-in resolver of third-person pronouns and nouns."""
