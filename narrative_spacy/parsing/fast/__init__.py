"""Faster ways to run spaCy's stock English pipelines, and every use of a library's private names.

`narrative_parser` takes them only if `paths.is_stock` accepts its pipeline, and its setting
`fast_paths` switches them all off. `tests/parsing/fast` holds each one equal to spaCy's own.
"""
