"""Vocabulary, counts, itemsets, rules and storage. Arrays only: nothing here imports spaCy."""
