"""Labelled texts as stretches of one or two windows, with the right antecedents in each."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from narrative_spacy.coref.dialogue.turns import Turn
from narrative_spacy.coref.encoder.markables import SPEAKER, Integers, Markable, Markables
from narrative_spacy.coref.encoder.transformer.backbone import WINDOW, Backbone, WordPieces
from narrative_spacy.coref.encoder.transformer.ranker import Reach
from narrative_spacy.coref.mentions import FIRST, YOU, Mention
from narrative_spacy.coref.training.examples import Oracle
from narrative_spacy.coref.training.gold import Coverage, Gold

UNLABELLED = -1
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class TrainingDocument:
    pieces: WordPieces
    markables: Markables
    sentence_starts: Integers
    entities: Integers
    """(markables,) a number for each one's entity, or `UNLABELLED`."""
    is_repeat: Flags
    """(markables,) whether an earlier mention has its entity."""
    coverage: Coverage
    weight: float
    """Of each of its anaphors in the loss."""

    @classmethod
    def of(cls, text: Gold, backbone: Backbone, weight: float) -> "TrainingDocument":
        oracle = Oracle(text)
        markables = Markables.of(oracle.draft.dialogue)
        numbers: dict[str | None, int] = {None: UNLABELLED}
        entities, is_repeat, mentioned = [], [], set()
        for item in markables.items:
            label = _label(item, oracle)
            entities.append(numbers.setdefault(label, len(numbers)))
            is_repeat.append(label in mentioned)
            if label and isinstance(item, Mention):
                mentioned.add(label)
        starts = np.flatnonzero(np.diff(text.tree.sentence, prepend=-1))
        pieces = backbone.word_pieces(text.tree)
        labels = np.array(entities, np.intp), np.array(is_repeat, bool)
        return cls(pieces, markables, starts, *labels, text.coverage, weight)


def _label(item: Markable, oracle: Oracle) -> str | None:
    if isinstance(item, Mention):
        return oracle.gold.get(item)
    return _label_of_part(*item, oracle)


def _label_of_part(turn: Turn, part: int, oracle: Oracle) -> str | None:
    """A turn's speaker or hearer, from the labels of its quotation, or else of its pronouns."""
    clues = [each for each in turn.mentions if each.kind == (FIRST if part == SPEAKER else YOU)]
    if part == SPEAKER and turn.tag:
        clues.append(turn.tag.speaker)
    elif part != SPEAKER and turn.vocative:
        clues.append(turn.vocative)
    labels = Counter(oracle.gold[clue] for clue in clues if clue in oracle.gold)
    if parts := oracle.parts(turn):
        named = [parts[0]] if part == SPEAKER else parts[1]
        if len(named) == 1 and not named[0].startswith("_"):
            return named[0]
    return max(labels, key=labels.__getitem__, default=None)


@dataclass(frozen=True)
class Stretch:
    """One or two windows in a row, as ranges of words."""

    document: TrainingDocument
    windows: list[range]

    def __len__(self) -> int:
        """In word pieces."""
        return sum(len(self.document.pieces.of_words(window)) for window in self.windows)

    def reaches(self) -> list[Reach]:
        """For each window, its markables as anaphors, with all before them in the stretch."""
        spans = [self.document.markables.between(words.start, words.stop) for words in self.windows]
        return [Reach(own, range(spans[0].start, own.stop), own) for own in spans]


def stretches(document: TrainingDocument, random: np.random.Generator) -> Iterator[Stretch]:
    """The document in stretches. A long one is cut in other places each time."""
    pieces, words = document.pieces, len(document.pieces.starts) - 1
    is_long = len(pieces.ids) > 2 * WINDOW
    edges, size = [0], random.integers(WINDOW // 3, WINDOW) if is_long else WINDOW
    while edges[-1] < words:
        end = pieces.word_at(pieces.starts[edges[-1]] + size)
        sentence = document.sentence_starts[document.sentence_starts.searchsorted(end, "right") - 1]
        edges.append(int(sentence) if end < words and sentence > edges[-1] else end)
        size = WINDOW
    windows = [range(*pair) for pair in pairwise(edges)]
    for first in range(0, len(windows), 2):
        stretch = Stretch(document, windows[first : first + 2])
        if (document.entities[stretch.reaches()[-1].antecedents] != UNLABELLED).any():
            yield stretch


def answers(document: TrainingDocument, reach: Reach) -> tuple[Flags, Flags]:
    """Which options may be right, and which are left out of the loss because nothing says.

    Both are laid out as the ranker's scores. If an anaphor's answer is unknown, all are right.
    """
    markables, coverage = document.markables, document.coverage
    rows, columns = np.ix_(reach.anaphors, reach.antecedents)
    may_link = markables.may_link(reach.anaphors, reach.antecedents)
    is_labelled, is_repeat = document.entities[rows] != UNLABELLED, document.is_repeat[rows]
    unlabelled = may_link & (document.entities[columns] == UNLABELLED)
    same = may_link & is_labelled & (document.entities[rows] == document.entities[columns])
    has_antecedent = same.any(axis=1, keepdims=True)
    # Where labels are partial, an unlabelled markable may or may not be of the anaphor's entity.
    unknown = unlabelled & ((coverage == "some") | (markables.kind[columns] >= SPEAKER))
    # LitBank marks every person, so all that is known of an unmarked mention is that it is none.
    is_thing = ~is_labelled & (coverage == "people")
    new = ~has_antecedent & ~is_repeat
    earlier = ~has_antecedent & (is_repeat | is_thing | (coverage == "some"))
    pairs = same | (unknown & ~has_antecedent) | (unlabelled & is_thing)
    teaches_nothing = ~is_labelled & ((coverage == "some") | (markables.kind[rows] >= SPEAKER))
    right = np.hstack([new, earlier, pairs]) | teaches_nothing
    return right, np.pad(unknown & has_antecedent, ((0, 0), (2, 0)))
