"""Thin spaCy components, `load`, and a `Doc`'s storage and views."""
