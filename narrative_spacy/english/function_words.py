"""Function words that mark a text as English."""

ONLY_ENGLISH = frozenset(
    """
    the and that with she you they his him from this were but it its their my your would could
    which who what when there been said not did into
    """.split()
)
"""Common in English, and rare in other languages, unlike "a", "in", "was" and "to"."""
