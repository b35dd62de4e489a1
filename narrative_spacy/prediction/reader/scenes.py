"""A character's last scene: the words from which the reader guesses its next event.

Training and prediction both cut their scenes with `Stories.scenes`.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

SCENE_WORDS = 56
SENTENCES_AFTER, WORDS_AFTER = 2, 32  # the most that a scene holds after the last mention
THINGS = 8  # the other entities of a scene that may be an event's object
NOBODY = -1


class SceneMark(IntEnum):
    """What a word is to a character. A denied verb has its mark plus `DENIED`."""

    PLAIN = 0
    HEAD = 1  # the character's head word, which stands before every scene
    MENTION = 2
    OTHERS_MENTION = 3
    OTHERS_VERB = 4
    AS_SUBJECT = 5
    AS_OBJECT = 6
    AS_OBLIQUE = 7


DENIED = 4
MARKS = len(SceneMark) + DENIED
ROLE_MARKS = {"nsubj": SceneMark.AS_SUBJECT, "dobj": SceneMark.AS_OBJECT}
FEATURES = {
    "mark": MARKS,
    "mark of the latest verb": MARKS,
    "verbs after": 12,
    "own verbs after": 6,
    "sentence, from that of the last mention": 8,
    "words after": SCENE_WORDS + 1,
}
"""What the network knows of each word's place, with the number of values of each."""
_SIZES = np.array([*FEATURES.values()])
_FIRST_VALUES = np.cumsum(_SIZES) - _SIZES


class Scenes(NamedTuple):
    """B scenes of up to L words, after the character's head word and any padding.

    words, is_read: (B, 1 + L) word ids, and False for padding.
    features: (FEATURES, B, 1 + L) numbered in one range. The first are the marks.
    things: (B, THINGS) the other entities that are mentioned, the latest first, or NOBODY.
    """

    words: np.ndarray
    is_read: np.ndarray
    features: np.ndarray
    things: np.ndarray


class Stories:
    """Texts laid end to end, with the mentions and events of their entities.

    words, sentences, paragraphs: (words,) each word's id, and two numbers that never fall.
    heads: (entities,) the id of each entity's head word.
    marks: (3, marks) an entity, a place, and its `SceneMark`. A mention stands at its last word.
    """

    def __init__(
        self,
        words: np.ndarray,
        sentences: np.ndarray,
        paragraphs: np.ndarray,
        heads: np.ndarray,
        marks: np.ndarray,
    ) -> None:
        self.words, self.sentences, self.paragraphs = words, sentences, paragraphs
        self.heads, self._stride = heads, len(words) + 1
        keys = marks[0] * self._stride + marks[1]
        order = keys.argsort(kind="stable")
        self._keys, (entities, places, self._marks) = keys[order], marks[:, order]
        is_mention = self._marks == SceneMark.MENTION
        self._mentions = self._keys[is_mention]
        others_verbs = SceneMark.OTHERS_VERB + DENIED * (self._marks >= len(SceneMark))
        self._others_marks = np.zeros(len(words), np.int8)
        self._others_marks[places] = np.where(is_mention, SceneMark.OTHERS_MENTION, others_verbs)
        self._entity_at = np.full(len(words), NOBODY)
        self._entity_at[places[is_mention]] = entities[is_mention]
        self._next_mention = np.zeros(len(words), np.int64)  # beyond the words, if there is none
        following = np.append(self._mentions[1:], np.iinfo(np.int64).max)
        self._next_mention[places[is_mention]] = following - entities[is_mention] * self._stride

    def last_mentions(self, entities: np.ndarray, cuts: np.ndarray) -> np.ndarray:
        """The place of each entity's last mention before its cut. It is negative without one."""
        firsts = entities * self._stride
        found = self._mentions.searchsorted(firsts + cuts)
        return np.where(found > 0, self._mentions[found - 1] - firsts, -1)

    def scenes(self, entities: np.ndarray, cuts: np.ndarray) -> Scenes:
        """Each entity's last scene in the words before its cut, which must mention it.

        A scene ends soon after the last mention, and within its paragraph. It starts no earlier
        than the first paragraph that mentions the entity within SCENE_WORDS of that end.
        """
        last, firsts = self.last_mentions(entities, cuts), entities * self._stride
        ends = np.minimum.reduce(
            [
                cuts,
                last + WORDS_AFTER,
                self.paragraphs.searchsorted(self.paragraphs[last], "right"),
                self.sentences.searchsorted(self.sentences[last] + SENTENCES_AFTER, "right"),
            ]
        )
        starts = np.maximum(ends - SCENE_WORDS, 0)
        first = self._mentions[self._mentions.searchsorted(firsts + starts)] - firsts
        starts = np.maximum(starts, self.paragraphs.searchsorted(self.paragraphs[first]))
        places = ends[:, None] + np.arange(-(ends - starts).max() - 1, 0)
        is_read = places >= starts[:, None]
        places = np.maximum(places, 0)
        keys = firsts[:, None] + places
        found = np.minimum(self._keys.searchsorted(keys), len(self._keys) - 1)
        marks = np.where(self._keys[found] == keys, self._marks[found], self._others_marks[places])
        marks *= is_read
        is_thing = (marks == SceneMark.OTHERS_MENTION) & (
            self._next_mention[places] >= ends[:, None]
        )
        words, sentences = self.words[places], self.sentences[places] - self.sentences[last, None]
        words[:, 0], marks[:, 0], is_read[:, 0] = self.heads[entities], SceneMark.HEAD, True
        things = _latest(self._entity_at[places], is_thing)
        return Scenes(words, is_read, _features(marks, sentences), things)


def _features(marks: np.ndarray, sentences: np.ndarray) -> np.ndarray:
    """The `FEATURES` of (B, length) words. Those of the head word do not vary with the padding."""
    columns = np.arange(marks.shape[1])
    is_verb = marks >= SceneMark.OTHERS_VERB
    is_own_verb = is_verb & (marks % DENIED != SceneMark.OTHERS_VERB % DENIED)
    latest_verb = np.maximum.accumulate(is_verb * columns, axis=1)
    features = np.empty((len(FEATURES), *marks.shape), np.intp)
    features[0], features[1] = marks, marks[np.arange(len(marks))[:, None], latest_verb]
    for row, is_counted in ((2, is_verb), (3, is_own_verb)):
        counts = is_counted.cumsum(axis=1)
        features[row] = counts[:, -1:] - counts
    features[4], features[5] = np.maximum(SENTENCES_AFTER - sentences, 0), columns[::-1]
    features[2:, :, 0] = 0
    return np.minimum(features, _SIZES[:, None, None] - 1) + _FIRST_VALUES[:, None, None]


def _latest(entities: np.ndarray, is_thing: np.ndarray) -> np.ndarray:
    """(B, THINGS) the last `entities` of each row for which `is_thing`, the latest first."""
    rank = is_thing[:, ::-1].cumsum(axis=1)[:, ::-1] - 1
    rows, columns = np.nonzero(is_thing & (rank < THINGS))
    things = np.full((len(entities), THINGS), NOBODY)
    things[rows, rank[rows, columns]] = entities[rows, columns]
    return things
