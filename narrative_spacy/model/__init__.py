"""Vocabulary, counts, itemsets and storage. Arrays only: nothing here imports spaCy."""
