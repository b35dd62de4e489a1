"""The language class of `load()`, with a tokenizer for long, typeset and hard-wrapped texts.

It splits what spaCy's leaves together: words at a dash, a quotation mark or a footnote mark, a stop
with no space after it, and the full stop of "said I." A run of 256 characters or more without a
space is one token.
"""

import re
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.attrs import IDX, NORM, ORTH, SPACY
from spacy.lang.en import English, EnglishDefaults
from spacy.language import Language
from spacy.tokens import Doc

from narrative_spacy.errors import NarrativeError
from narrative_spacy.parsing.typography import token_boundaries


class _Defaults(EnglishDefaults):
    # A line that breaks after "well-" must give the tokens that "well-known" gives.
    suffixes = (*(EnglishDefaults.suffixes or ()), r"(?<=[^\W\d_])--?")
    prefixes = (*(EnglishDefaults.prefixes or ()), r"--(?=[^\W\d_])")
    # A long run without a space is one token: splitting off its marks would take quadratic time.
    token_match = re.compile(".{256}").match


class NarrativeEnglish(English):
    """English whose `make_doc` also splits tokens at dashes, notes and quotation marks."""

    Defaults = _Defaults

    def make_doc(self, text: str) -> Doc:
        if len(text) > self.max_length:
            raise NarrativeError(
                f"the text has {len(text):,} characters; nlp.max_length is {self.max_length:,}: "
                "raise it, or run `narrative-spacy extract`, which takes whole books"
            )
        offsets = token_boundaries(text)
        if not offsets:
            return super().make_doc(text)
        # The tokenizer splits off marks only next to a space, so insert a temporary one at each.
        parts = (text[start:end] for start, end in pairwise([0, *offsets, len(text)]))
        spaced_out = self.tokenizer(" ".join(parts))
        table: Any = spaced_out.to_array([ORTH, SPACY, IDX, NORM])
        temporary = np.add(offsets, np.arange(len(offsets)))
        orths, spaces, starts, norms = table.T
        spaces[np.searchsorted(starts.astype(np.intp), temporary) - 1] = False
        doc = Doc(self.vocab, orths.tolist(), spaces.astype(bool).tolist())
        return doc.from_array([NORM], norms[:, None])


def narrative_english(nlp: Language) -> Language:
    """The `after_creation` callback that gives a saved pipeline this class again."""
    if isinstance(nlp, NarrativeEnglish):
        return nlp
    return NarrativeEnglish(nlp.vocab, meta=nlp.meta)
