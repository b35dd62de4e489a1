"""The words that mark a news item as a table of figures or a digest of headlines."""

import re

from narrative_spacy.english import word_set

SPELT_FIGURES = word_set("nil one two three four five six seven eight nine")
DIGEST_TITLE = re.compile(
    r"\b(press|news|newspaper) (digest|summary|headlines|highlights)\b", re.IGNORECASE
)
DIGEST_OPENING = re.compile(
    r"\b(these|following|here)\s+(are|were|is)\s[^.]{0,40}"
    r"\b(headlines|(top|leading|main|major)\s+(news\s+)?stories)\b",
    re.IGNORECASE,
)
"""As in "These are the leading stories in today's papers"."""
