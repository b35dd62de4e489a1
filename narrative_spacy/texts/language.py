"""Noticing text that is plainly not English, which an English parser turns into nonsense."""

import re
from functools import cache
from typing import Any

from narrative_spacy.english.function_words import ONLY_ENGLISH

LEAST_BYTES = 60
"""A text whose distinct words take less room in UTF-8, about a dozen words, is never judged."""
ENGLISH_SHARE = 0.04
"""A text with this share of English function words is English, whatever its spelling."""
LEAST_ODDS = 1000
"""How much likelier than English the other language must be."""
_SAMPLES, _SAMPLE_SIZE = 8, 500
_ENGLISH = ("en", "pcm", "zxx")  # Nigerian Pidgin, and no language at all
_WORD = re.compile(r"[^\W\d_]+")


def foreign_language(text: str) -> str | None:
    """The ISO 639 code of the language of `text`, if it is plainly not English."""
    step = max(len(text) // _SAMPLES, _SAMPLE_SIZE)
    sample = "".join(text[at : at + _SAMPLE_SIZE] for at in range(0, len(text), step)).lower()
    words = sample.split()
    if sum(map(ONLY_ENGLISH.__contains__, words)) >= ENGLISH_SHARE * len(words):
        return None
    size = len("".join(set(_WORD.findall(sample))).encode())
    if size < LEAST_BYTES or sum(not word[0].isdigit() for word in words) < 0.8 * len(words):
        return None
    ranking = dict(_identifier().rank(sample.encode("utf-8", "ignore")))
    best = next(iter(ranking))
    english = sum(ranking.get(code, 0) for code in _ENGLISH)
    return best if ranking[best] > LEAST_ODDS * english else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
