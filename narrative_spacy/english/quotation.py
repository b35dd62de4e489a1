"""Quotation marks, and the words that tell them from apostrophes."""

FOREIGN_MARKS = {
    **dict.fromkeys("„‟«»「」〝〞〟＂", '"'),
    **dict.fromkeys("‚‛‹›『』", "'"),
}
"""The quotation marks that English text rarely uses, each with the straight mark of its level."""
