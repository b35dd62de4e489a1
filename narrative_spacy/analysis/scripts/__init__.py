"""Scripts: the routines and scenes that recur in a corpus, with their roles and steps."""
