"""Quotation marks, and the words that tell them from apostrophes."""

from narrative_spacy.english import word_set

FOREIGN_MARKS = {
    **dict.fromkeys("„‟«»「」〝〞〟＂", '"'),
    **dict.fromkeys("‚‛‹›『』", "'"),
}
"""The quotation marks that English text rarely uses, each with the straight mark of its level."""

QUOTATION_MARKS = "\"'“”‘’" + "".join(FOREIGN_MARKS)
"""The English and the foreign marks. In some convention, each of them closes a quotation."""
MARK_FAMILIES = {
    "double": (("“", "„", "‟", "〝", "``"), ("”", "〞", "〟", "''"), ('"', "＂")),
    "single": (("‘", "‚", "‛", "`"), ("’",), ("'",)),
    "guillemets": (("«",), ("»",), ()),
    "single guillemets": (("‹",), ("›",), ()),
    "corners": (("「",), ("」",), ()),
    "white corners": (("『",), ("』",), ()),
}
"""Marks that can pair with each other: those that usually open, usually close, and do either."""
REVERSIBLE_MARKS = frozenset("“”‘«»‹›")
"""These face the other way in some conventions: „so“, ‚so‘, »so«, ›so‹ and ”so”."""

STOPS = frozenset({".", "!", "?", "...", "…"})
PAUSES = frozenset({",", ";", ":", "--", "—", "–", "-"})
BREAKS = STOPS | PAUSES
DASHES = frozenset({"—", "--", "―", "–"})
BEFORE_TAG = frozenset({",", "?", "!", "...", "…"})
"""The punctuation that can end a speech before a tag such as "said Ann"."""

CLIPPED_AT_START = word_set("""
    tis tisn twas twasn twere twill twould twouldn tain em im er ere ee un uns ull ud ad ave ow
    ome at e m n s t d bout cause cept fore gainst neath nough round scuse spect stead til till
    tween twixt
""")
"""Words that are often written after an apostrophe: ’tis, ’em, ’bout."""
CLIPPED_AT_END = word_set("a an d e gi ha i ol t th tha wi")
"""Words that are often written before an apostrophe: an’, th’, wi’."""
CLIPPED_ENDINGS = ("s", "n", "o")
"""Endings that often stand before an apostrophe: boys’, goin’, didn’, o’, mo’."""
