"""What training asks about a batch of windows."""

from typing import NamedTuple

import numpy as np

from narrative_spacy.english.inflection import VERB_TAGS
from narrative_spacy.prediction.reader.words import CLASSES, GAP_ID

from .corpus import NONE, TrainingText

OTHER_GAPS = 0.03  # the share of verbs that the network reads as another ___
UNDERSAMPLED_VERBS, UNDERSAMPLED_SHARE = ("have", "do"), 0.3
# Guessing nouns and adjectives too teaches what goes with what, and slows overfitting.
NOUNS, NOUN_SHARE = 4000, 0.3
_NOUN_TAGS = (b"NN", b"NNS", b"JJ")
_AFTER_AUXILIARY_TAGS = (b"RB", b"VBN", b"VBD", b"VB", b"PRP", b"TO")


class Questions(NamedTuple):
    """(windows, length) words and masks of those to guess, with the answers in reading order."""

    words: np.ndarray
    is_verb: np.ndarray
    is_noun: np.ndarray
    verbs: np.ndarray
    tags: np.ndarray
    nouns: np.ndarray


def ask(
    tokens: np.ndarray, text: TrainingText, random: np.random.Generator, noun_share: float
) -> Questions:
    """The questions on (windows, length) `tokens` of `text`."""
    words, verbs, tags = tokens["word"], tokens["verb"], tokens["tag"]
    chance = random.random(tokens.shape)
    is_light = np.isin(verbs, _indices(text.verbs, UNDERSAMPLED_VERBS))
    is_auxiliary = is_light & np.isin(np.roll(tags, -1, axis=1), _AFTER_AUXILIARY_TAGS)
    is_verb = (verbs != NONE) & (
        chance < np.where(is_light, UNDERSAMPLED_SHARE, 1) ** (1 + is_auxiliary)
    )
    listed = (words >= len(CLASSES)) & (words < NOUNS)
    is_noun = np.isin(tags, _NOUN_TAGS) & listed & (chance < noun_share)
    verb_tags = np.searchsorted(np.array(VERB_TAGS, tags.dtype), tags[is_verb])
    shown = np.where(is_verb & (random.random(tokens.shape) < OTHER_GAPS), GAP_ID, words)
    return Questions(shown, is_verb, is_noun, verbs[is_verb], verb_tags, words[is_noun])


def _indices(listed: list[str], wanted: tuple[str, ...]) -> list[int]:
    return [listed.index(word) for word in wanted if word in listed]
