"""Scripts: the situations that recur in a corpus, with their roles and steps."""
