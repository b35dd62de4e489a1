"""Thin spaCy components and extensions."""
