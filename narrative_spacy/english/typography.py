"""Typeset characters, and the plain ones that stand for them."""

import re
import unicodedata

INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
"""Soft hyphens, zero-width spaces and joiners, and marks of direction."""
LIGATURES = "ﬀﬁﬂﬃﬄﬅﬆſ"
HYPHENS = "\u2010\u2011"
TYPESET_MARKS = {"'": "‘’‚‛′´ʼ", '"': "“”„‟″«»", "-": f"{HYPHENS}‒–−", "--": "—―"}
"""What a keyboard gives in place of each typeset mark. Stored fingerprints depend on this table."""

_PLAIN_LETTERS = str.maketrans(
    {
        **dict.fromkeys(INVISIBLE),
        **{letter: unicodedata.normalize("NFKC", letter) for letter in LIGATURES},
        **dict.fromkeys(HYPHENS, "-"),
    }
)
_KEYBOARD_MARKS = {ord(mark): key for key, marks in TYPESET_MARKS.items() for mark in marks}
UNUSUAL = re.compile(f"[{INVISIBLE}{LIGATURES}{HYPHENS}\u0300-\u036f]")
"""The characters that `plain` changes."""


def plain(word: str) -> str:
    """`word` in ordinary letters: "ﬁl\\u00adled" is "filled"."""
    return unicodedata.normalize("NFC", word.translate(_PLAIN_LETTERS))


def with_keyboard_marks(text: str) -> str:
    """`text` with straight quotation marks and apostrophes, and hyphens for dashes."""
    return text.translate(_KEYBOARD_MARKS)
