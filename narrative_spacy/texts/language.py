"""Noticing text that is plainly not English, which an English parser turns into nonsense.

A document is judged only if it has about a dozen distinct words and under 4% of its words are
English function words. It is refused if py3langid then finds another language a thousand times
likelier than English. If a quarter of its words are capitalised, its lower-case words alone must
look foreign too, so that names do not decide.
"""

import math
import re
from functools import cache
from typing import Any

from narrative_spacy.english.function_words import ONLY_ENGLISH

_ENGLISH_SHARE = 0.04
"""A text with this share of English function words is English, whatever its spelling."""
_LEAST_BYTES = 60
"""A text whose distinct words take less room in UTF-8, about a dozen words, is never judged."""
_MOST_FIGURES = 0.2
"""Nor is a text in which a larger share of the words are numbers."""
_LEAST_ODDS = 1000
"""How much likelier than English the other language must be."""
_LEAST_NAMES = 0.25
"""A text is judged again without its names if this share of its words are not in lower case."""
_LEAST_COMMON_WORDS = 0.1
"""And if this share of its words are left to judge."""
_MOST_ODDS_WITHOUT_NAMES = 10
"""It then passes unless another language is this much likelier than English."""
_SAMPLES, _SAMPLE_SIZE = 8, 500
_ENGLISH = ("en", "pcm", "zxx")  # Nigerian Pidgin, and no language at all
_WORD = re.compile(r"[^\W\d_]+")


def foreign_language(text: str) -> str | None:
    """Return the ISO 639 code of the language of `text` if it is plainly not English, else None."""
    step = max(len(text) // _SAMPLES, _SAMPLE_SIZE)
    sample = "".join(text[at : at + _SAMPLE_SIZE] for at in range(0, len(text), step))
    if not _may_be_foreign(sample.lower()):
        return None
    language, odds = _likeliest_language(sample.lower())
    return language if odds > _LEAST_ODDS and not _is_english_without_names(sample) else None


def _may_be_foreign(sample: str) -> bool:
    """Whether a sample lacks English function words, and has enough words to be judged."""
    words = sample.split()
    if sum(map(ONLY_ENGLISH.__contains__, words)) >= _ENGLISH_SHARE * len(words):
        return False
    size = len("".join(set(_WORD.findall(sample))).encode())
    figures = sum(word[0].isdigit() for word in words)
    return size >= _LEAST_BYTES and figures <= _MOST_FIGURES * len(words)


def _is_english_without_names(sample: str) -> bool:
    """Whether a sample is full of names, and its words in lower-case ASCII may be English."""
    words = _WORD.findall(sample)
    common = [word for word in words if word.isascii() and word.islower()]
    names = sum(not word.islower() for word in words)
    if names < _LEAST_NAMES * len(words) or len(common) < _LEAST_COMMON_WORDS * len(words):
        return False
    return _likeliest_language(" ".join(common))[1] <= _MOST_ODDS_WITHOUT_NAMES


def _likeliest_language(text: str) -> tuple[str, float]:
    """Return the code of the likeliest language, and how many times likelier than English it is."""
    ranking = dict(_identifier().rank(text.encode("utf-8", "ignore")))
    best = next(iter(ranking))
    english = sum(ranking.get(code, 0) for code in _ENGLISH)
    return best, ranking[best] / english if english else math.inf


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
