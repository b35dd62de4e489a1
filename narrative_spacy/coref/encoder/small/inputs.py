"""What the small encoder reads of each markable, as one row of integers.

The stored weights depend on every number here, so a change needs a new format.
"""

from collections.abc import Iterator, Mapping
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from narrative_spacy.coref.dialogue.turns import Dialogue
from narrative_spacy.coref.encoder.markables import BUCKETS, KINDS, Integers, Markables, bucket
from narrative_spacy.coref.mentions import Mention
from narrative_spacy.parsing.tree import Tree

OUTSIDE, UNKNOWN = range(2)
"""The ids of a place outside the text, and of a word, tag or label that the vocabulary lacks."""
Vocabulary = Mapping[str, Mapping[str, int]]
"""The ids of the values of each of `ATTRIBUTES`."""
ATTRIBUTES = ("lower", "tag", "dep")
"""The lists of a `Tree` that describe a word."""

_NEIGHBOURS = np.array([-3, -2, -1, 0, 1, 2, 3])
SLOTS = len(_NEIGHBOURS) + 7
"""The number of words that are read for one markable: see `_slots`."""

NARRATED, SPOKEN, NESTED, IN_TAG = range(VOICES := 4)
"""Where a markable stands: in narration, in a quotation, in an inner one, or as a tag's speaker."""
_DETERMINERS = {
    each: n for n, each in enumerate(["the", "a", "another", "this", "every", "own"], 1)
}
TRAITS = {
    "gender": 8,
    "likely gender": 8,
    "plural": 3,
    "category": 32,
    "determiner": len(_DETERMINERS) + 1,
    "animate, person, narrator, named": 16,
    "titled, vocative, tag's hearer": 8,
    "kind and voice": KINDS * VOICES,
    "mentions of its entity": BUCKETS,
    "uses of its key": BUCKETS,
    "markables since its key": BUCKETS,
    "markables before": BUCKETS,
    "markables before in its sentence": BUCKETS,
}
"""The number of values of each. An entity's are those known before any pronoun is resolved."""
_TRAIT_OFFSETS = np.cumsum([0, *TRAITS.values()])[:-1]
_MENTION_TRAITS = 7

ROW = np.dtype(
    [
        *((name, np.int32, (SLOTS,)) for name in ATTRIBUTES),
        ("traits", np.int16, (len(TRAITS),)),
        *(
            (name, np.int32)
            for name in ("number", "kind", "voice", "turn", "sentence", "paragraph")
        ),
        *((name, np.int32) for name in ("word", "governor", "above", "key", "first", "entity")),
    ]
)
"""After the traits come the values that pairs compare. `number` is the row's place in its text."""
Rows = NDArray[np.void]


def read_rows(dialogue: Dialogue, markables: Markables, vocabulary: Vocabulary) -> Rows:
    """A row for each markable."""
    tree, rows = dialogue.tree, np.zeros(len(markables.items), ROW)
    if not len(rows):
        return rows
    head = np.array(tree.head)
    # A governor is sought past any preposition, and is -1 above a root.
    governors = np.where(np.array([dep == "pobj" for dep in tree.dep]), head[head], head)
    governors = np.append(np.where(head == np.arange(len(head)), -1, governors), -1)
    rows["word"], rows["governor"] = markables.last, governors[markables.last]
    rows["above"] = governors[rows["governor"]]
    slots = _slots(tree, markables, rows, governors)
    for name in ATTRIBUTES:
        ids = map(vocabulary[name].get, getattr(tree, name), repeat(UNKNOWN))
        rows[name] = np.array([*ids, OUTSIDE])[slots]

    described = np.array(list(_describe(dialogue, markables)))
    rows["voice"], rows["turn"], rows["entity"], sizes = described[:, _MENTION_TRAITS:].T
    rows["number"], rows["kind"] = np.arange(len(rows)), markables.kind
    rows["sentence"], rows["paragraph"] = markables.sentence, markables.paragraph
    rows["key"], rows["first"] = markables.spellings.T
    kind_and_voice = markables.kind * VOICES + rows["voice"]
    counts = bucket(np.column_stack([sizes, *_counts(rows)]))
    traits = np.column_stack([described[:, :_MENTION_TRAITS], kind_and_voice, counts])
    rows["traits"] = traits + _TRAIT_OFFSETS
    return rows


def _slots(tree: Tree, markables: Markables, rows: Rows, governors: Integers) -> Integers:
    """(markables, SLOTS) the words around each and around its governor, or -1 for none."""
    governor, above = rows["governor"], rows["above"]
    beside = np.where(governor[:, None] < 0, -1, governor[:, None] + [-1, 1])
    complements = np.full(len(governors), -1)
    for word, dep in enumerate(tree.dep):
        if dep in ("dobj", "acomp", "attr", "xcomp", "ccomp"):
            complements[tree.head[word]] = word
    around = markables.last[:, None] + _NEIGHBOURS
    others = markables.first, governor, above, governors[above], complements[governor]
    return np.column_stack([around, beside, *others]).clip(-1, len(tree))


def _describe(dialogue: Dialogue, markables: Markables) -> Iterator[tuple[int, ...]]:
    """Each markable's first traits, then its voice, turn, entity and that entity's size.

    A mention in narration has the number of the turn before it.
    """
    tags = {turn.tag.speaker: turn for turn in dialogue.turns if turn.tag}
    hearers = {turn.tag.hearer for turn in dialogue.turns if turn.tag}
    vocatives = {turn.vocative for turn in dialogue.turns}
    of, quote_of, latest = dialogue.entities.of, dialogue.quote_of, -1
    numbers: dict[object, int] = {}
    for item, turn in zip(markables.items, markables.turn.tolist(), strict=True):
        if not isinstance(item, Mention):
            latest = latest if item[0].outer else turn
            voice = NESTED if item[0].outer else SPOKEN
            yield (*[0] * _MENTION_TRAITS, voice, turn, numbers.setdefault(item, len(numbers)), 0)
            continue
        entity, quote = of[item], quote_of[item.head]
        if item in tags:
            voice, turn = IN_TAG, tags[item].number
        else:
            voice, turn = (NESTED if quote.outer else SPOKEN, turn) if quote else (NARRATED, latest)
        yield (
            entity.gender,
            entity.likely_gender,
            2 if entity.plural is None else entity.plural,
            item.category,
            _DETERMINERS.get(item.determiner, 0),
            entity.animate + 2 * entity.is_person + 4 * entity.narrator + 8 * bool(entity.name),
            bool(item.title) + 2 * (item in vocatives) + 4 * (item in hearers),
            voice,
            turn,
            numbers.setdefault(entity, len(numbers)),
            len(entity.mentions),
        )


def _counts(rows: Rows) -> list[np.ndarray]:
    """The counts behind the last four traits. Each is 0 if there is nothing to count."""
    key, number, sentence = rows["key"], rows["number"], rows["sentence"]
    order, since = np.argsort(key, kind="stable"), np.zeros(len(rows), np.intp)
    since[order[1:]] = np.diff(order) * (np.diff(key[order]) == 0)
    return [np.bincount(key)[key], since, number, number - sentence.searchsorted(sentence)]
