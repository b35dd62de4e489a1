"""Tidy a text, parse it with a spaCy pipeline, and give the repaired parse as plain lists."""
