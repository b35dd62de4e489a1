"""Dependency labels and every word list, once."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())
