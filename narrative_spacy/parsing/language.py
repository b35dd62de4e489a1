"""English, with the changes that long and hard-wrapped texts need."""

import re
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.attrs import IDX, NORM, ORTH, SPACY
from spacy.lang.en import English, EnglishDefaults
from spacy.language import Language
from spacy.tokens import Doc

from narrative_spacy.errors import NarrativeError
from narrative_spacy.parsing.typography import seams


class _Defaults(EnglishDefaults):
    # A line that breaks after "well-" must give the tokens that "well-known" gives.
    suffixes = (*(EnglishDefaults.suffixes or ()), r"(?<=[^\W\d_])--?")
    prefixes = (*(EnglishDefaults.prefixes or ()), r"--(?=[^\W\d_])")
    # Marks are split off one at a time, which is quadratic in a run that has no space.
    token_match = re.compile(".{256}").match


class NarrativeEnglish(English):
    Defaults = _Defaults

    def make_doc(self, text: str) -> Doc:
        if len(text) > self.max_length:
            raise NarrativeError(
                f"the text has {len(text):,} characters; nlp.max_length is {self.max_length:,}: "
                "raise it, or run `narrative-spacy extract`, which takes whole books"
            )
        offsets = seams(text)
        if not offsets:
            return super().make_doc(text)
        # The tokenizer takes marks off a word only at a space, so each seam is lent one.
        loose = self.tokenizer(" ".join(text[a:b] for a, b in pairwise([0, *offsets, len(text)])))
        table: Any = loose.to_array([ORTH, SPACY, IDX, NORM])
        lent = np.add(offsets, np.arange(len(offsets)))
        table[np.searchsorted(table[:, 2].astype(np.intp), lent) - 1, 1] = False
        doc = Doc(self.vocab, table[:, 0].tolist(), table[:, 1].astype(bool).tolist())
        return doc.from_array([NORM], table[:, 3:])


def narrative_english(nlp: Language) -> Language:
    """The `after_creation` callback that gives a saved pipeline this class again."""
    if isinstance(nlp, NarrativeEnglish):
        return nlp
    return NarrativeEnglish(nlp.vocab, meta=nlp.meta)
