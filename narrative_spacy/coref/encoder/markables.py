"""What an encoder links, and the features of each pair that the words alone do not show."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from narrative_spacy.coref.dialogue.turns import Dialogue, Turn
from narrative_spacy.coref.mentions import GROUP, Mention

SPEAKER, HEARER = GROUP + 1, GROUP + 2
"""Two more kinds, after those of mentions. They stand at the start and the end of a speech."""
KINDS = HEARER + 1

Markable = Mention | tuple[Turn, int]
"""A mention, or a turn with `SPEAKER` or `HEARER`."""
Integers = NDArray[np.intp]

_DISTANCES = np.array([1, 2, 3, 4, 5, 6, 8, 11, 15, 20, 28, 40, 60, 90, 140])
"""The lower edges of the buckets into which distances fall."""
_FARTHEST = 5
"""Paragraphs and turns are counted up to this distance."""
PAIR_FEATURES = {
    "kinds": KINDS * KINDS,
    "markables apart": len(_DISTANCES) + 1,
    "sentences apart": len(_DISTANCES) + 1,
    "paragraphs apart": _FARTHEST + 1,
    "turns apart": _FARTHEST + 4,
    "equal words": 4,
    "one window": 2,
}
"""The number of values of each feature."""
_OFFSETS = np.cumsum([0, *PAIR_FEATURES.values()])[:-1]
BUCKETS = len(_DISTANCES) + 1


@dataclass(frozen=True)
class Markables:
    """A text's markables in reading order. Each array has one entry for each."""

    items: list[Markable]
    kind: Integers
    first: Integers
    """With `last`, the two words whose vectors stand for it, such as a name's first and last."""
    last: Integers
    sentence: Integers
    paragraph: Integers
    turn: Integers
    """The number of the turn that holds it, or -1 in narration."""
    spellings: Integers
    """(markables, 2) numbers that are equal for an equal key, and for an equal first word."""

    @classmethod
    def of(cls, dialogue: Dialogue) -> "Markables":
        tree, rows = dialogue.tree, sorted(_rows(dialogue), key=lambda row: row[0])
        items = [item for *_, item in rows]
        kind, first, last = np.array([row[1:4] for row in rows], np.intp).reshape(-1, 3).T
        turn_of = {quote: turn.number for turn in dialogue.turns for quote in turn.quotes}
        numbers: dict[object, int] = {}
        spellings = [
            numbers.setdefault(each, len(numbers))
            for item, word in zip(items, first.tolist(), strict=True)
            for each in ((item.key, tree.lower[word]) if isinstance(item, Mention) else (item,) * 2)
        ]
        turns = [
            turn_of.get(dialogue.quote_of[item.head], -1)  # type: ignore[arg-type]
            if isinstance(item, Mention)
            else item[0].number
            for item in items
        ]
        return cls(
            items=items,
            kind=kind,
            first=first,
            last=last,
            sentence=np.array(tree.sentence, np.intp)[last],
            paragraph=np.array(tree.paragraph, np.intp)[last],
            turn=np.array(turns, np.intp),
            spellings=np.array(spellings, np.intp).reshape(-1, 2),
        )

    def between(self, start: int, end: int) -> range:
        """The markables whose last word is from `start` up to `end`."""
        return range(*np.searchsorted(self.last, [start, end]))

    def may_link(self, anaphors: range, antecedents: range) -> NDArray[np.bool_]:
        """(anaphors, antecedents) which pairs are scored. A mention links only to a mention."""
        rows, columns = np.ix_(anaphors, antecedents)
        return (columns < rows) & ((self.kind[columns] < SPEAKER) | (self.kind[rows] >= SPEAKER))

    def pair_features(self, anaphors: range, antecedents: range, window: range) -> Integers:
        """(anaphors, antecedents, features) rows of one table of embeddings for all features.

        `window` holds the markables that were encoded together with the anaphors.
        """
        rows, columns = np.ix_(anaphors, antecedents)
        equal = self.spellings[rows] == self.spellings[columns]
        values = (
            self.kind[rows] * KINDS + self.kind[columns],
            bucket(rows - columns),
            bucket(self.sentence[rows] - self.sentence[columns]),
            (self.paragraph[rows] - self.paragraph[columns]).clip(0, _FARTHEST),
            _turns_apart(self.turn[rows], self.turn[columns]),
            equal[..., 0] + 2 * equal[..., 1],
            columns >= window.start,
        )
        return np.stack(np.broadcast_arrays(*values), axis=-1) + _OFFSETS


def bucket(distances: Integers) -> Integers:
    """Each distance on a roughly logarithmic scale of `BUCKETS` values."""
    return np.searchsorted(_DISTANCES, distances, "right")


def _turns_apart(anaphor: Integers, antecedent: Integers) -> Integers:
    """The distance in turns if both are spoken. Three more values say which are narrated."""
    narrated = (anaphor < 0) + 2 * (antecedent < 0)
    return np.where(narrated, _FARTHEST + narrated, abs(anaphor - antecedent).clip(0, _FARTHEST))


def _rows(dialogue: Dialogue) -> list[tuple[float, int, int, int, Markable]]:
    """Each markable's place in the reading order, kind, first word, last word, and itself."""
    rows: list[tuple[float, int, int, int, Markable]] = []
    last = 0
    for mention in dialogue.entities.mentions:
        # A group comes straight after its last member, and ends where that does.
        last = last if mention.kind == GROUP else mention.head
        first = min(mention.proper.start, last) if mention.proper else mention.head
        rows.append((last, mention.kind, first, last, mention))
    for turn in dialogue.turns:
        start, end = max(turn.quotes[0].start, 0), turn.quotes[0].end
        rows.append((start + 0.1, SPEAKER, start, start, (turn, SPEAKER)))
        rows.append((end + 0.2, HEARER, end, end, (turn, HEARER)))
    return rows
