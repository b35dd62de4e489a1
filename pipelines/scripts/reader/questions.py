"""What training asks about a batch of windows."""

from typing import NamedTuple

import numpy as np

from narrative_spacy.english.inflection import VERB_TAGS
from narrative_spacy.prediction.reader.words import CLASSES, EDGE_ID, GAP_ID

from .corpus import NONE, TrainingText

OTHER_GAPS = 0.03  # the share of verbs that the network reads as another ___
UNDERSAMPLED_VERBS, UNDERSAMPLED_SHARE = ("have", "do"), 0.3
# Guessing nouns and adjectives too teaches what goes with what, and slows overfitting.
NOUNS, NOUN_SHARE = 4000, 0.3
SHORTEST = 4  # words that the network reads before it is asked what happens next
_NOUN_TAGS = (b"NN", b"NNS", b"JJ")
_SUBJECT_TAGS = (b"PRP", b"NNP", b"NN", b"NNS", b"NNPS")
_FINITE_TAGS = (b"VBD", b"VBP", b"VBZ")
_AFTER_AUXILIARY_TAGS = (b"RB", b"VBN", b"VBD", b"VB", b"PRP", b"TO")
_MOST_BETWEEN = 3  # adverbs and auxiliaries between a subject and its verb
_BE = ("am", "is", "are", "was", "were", "be", "been", "'m", "'re", "'s")
_CLOSERS = ('"', "'", ")")


class GapQuestions(NamedTuple):
    """(windows, length) masks of the words to guess, and their answers in reading order."""

    is_verb: np.ndarray
    is_noun: np.ndarray
    verbs: np.ndarray
    tags: np.ndarray
    nouns: np.ndarray


class NextQuestions(NamedTuple):
    """After word `places[i]` of window `rows[i]`, the word `subjects[i]` does `verbs[i]`.

    Prediction is of a sentence's first finite verb. The `later` ones are practice.
    """

    rows: np.ndarray
    places: np.ndarray
    subjects: np.ndarray
    later: np.ndarray
    verbs: np.ndarray


class Questions(NamedTuple):
    words: np.ndarray
    gaps: GapQuestions
    next: NextQuestions


def ask(tokens: np.ndarray, text: TrainingText, random: np.random.Generator) -> Questions:
    """The questions on (windows, length) `tokens` of `text`."""
    words, verbs, tags = tokens["word"], tokens["verb"], tokens["tag"]
    chance = random.random(tokens.shape)
    is_light = np.isin(verbs, _indices(text.verbs, UNDERSAMPLED_VERBS))
    is_auxiliary = is_light & np.isin(np.roll(tags, -1, axis=1), _AFTER_AUXILIARY_TAGS)
    is_verb = (verbs != NONE) & (
        chance < np.where(is_light, UNDERSAMPLED_SHARE, 1) ** (1 + is_auxiliary)
    )
    listed = (words >= len(CLASSES)) & (words < NOUNS)
    is_noun = np.isin(tags, _NOUN_TAGS) & listed & (chance < NOUN_SHARE)
    verb_tags = np.searchsorted(np.array(VERB_TAGS, tags.dtype), tags[is_verb])
    return Questions(
        np.where(is_verb & (random.random(tokens.shape) < OTHER_GAPS), GAP_ID, words),
        GapQuestions(is_verb, is_noun, verbs[is_verb], verb_tags, words[is_noun]),
        _next_questions(tokens, is_verb & ~is_auxiliary, is_auxiliary, text),
    )


def _next_questions(
    tokens: np.ndarray, is_verb: np.ndarray, is_auxiliary: np.ndarray, text: TrainingText
) -> NextQuestions:
    """Each verb, asked for at the end of the sentence before its own.

    A verb's subject is the noun or pronoun before it, past adverbs and auxiliaries. A passive, or
    a verb with no such word, has a ___ for its subject.
    """
    words, tags = tokens["word"], tokens["tag"]
    is_be = np.isin(words, _indices(text.words, _BE)) & np.char.startswith(tags, b"VB")
    is_between = np.isin(tags, (b"RB", b"MD")) | is_be | is_auxiliary
    ends = tags == b"."
    closes = np.isin(words, _indices(text.words, _CLOSERS)) & (tags != b"``")
    ends |= np.roll(ends, 1, axis=1) & closes
    columns = np.arange(words.shape[1])
    latest_end = np.maximum.accumulate(np.where(ends, columns, 0), axis=1)
    latest_edge = np.maximum.accumulate(np.where(words == EDGE_ID, columns, 0), axis=1)
    rows, places = np.nonzero(is_verb & (latest_end >= latest_edge + SHORTEST))
    before, passive = places - 1, np.zeros(len(places), bool)
    for _ in range(_MOST_BETWEEN):
        passive |= is_be[rows, before] & (tags[rows, places] == b"VBN")
        before -= is_between[rows, before]
    has_subject = np.isin(tags[rows, before], _SUBJECT_TAGS) & ~passive
    finite = np.flatnonzero(has_subject & np.isin(tags[rows, places], _FINITE_TAGS))
    sentences = rows * len(columns) + latest_end[rows, places]
    later = np.ones(len(rows), bool)
    later[finite[np.unique(sentences[finite], return_index=True)[1]]] = False
    subjects = np.where(has_subject, words[rows, before], GAP_ID)
    verbs = tokens["verb"][rows, places]
    return NextQuestions(rows, latest_end[rows, places], subjects, later, verbs)


def _indices(listed: list[str], wanted: tuple[str, ...]) -> list[int]:
    return [listed.index(word) for word in wanted if word in listed]
