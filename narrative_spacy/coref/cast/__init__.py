"""The characters of a text, by their names and descriptions."""
