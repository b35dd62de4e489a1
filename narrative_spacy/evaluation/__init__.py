"""The narrative cloze test: protocols, metrics and the papers' tables."""
