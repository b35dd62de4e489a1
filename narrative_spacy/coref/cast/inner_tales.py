"""A tale within a first-person text, which a character tells without quotation marks.

The sign of one is that "I" answers to a name in some sections, while in others the narration
reports what the bearer of that name said.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from narrative_spacy.coref.cast.aliases import calls_and_answers
from narrative_spacy.coref.cast.cooccurrence import is_narrated
from narrative_spacy.coref.dialogue.turns import Dialogue
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import FIRST, NAME

_LEAST_ANSWERS, _LEAST_SPEECHES = 8, 2
"""How often "I" must answer to a teller's name, and how many speech tags must have that name."""
_LEAD_TO_SWITCH = 2
"""A section changes the narrator if its evidence leads by this much."""


def inner_narrators(dialogue: Dialogue, starts: Sequence[int]) -> dict[int, Entity]:
    """The teller of each section that is part of an inner tale, by the section's first word."""
    found: dict[int, Entity] = {}
    if len(starts) < 2:
        return found
    for teller, answers in _tellers(dialogue):
        evidence = Counter(bisect_right(starts, word) - 1 for word in answers)
        evidence.subtract(
            bisect_right(starts, mention.head) - 1
            for mention in teller.mentions
            if is_narrated(dialogue, mention)
        )
        is_telling = False
        for number, start in enumerate(starts):
            if abs(evidence[number]) >= _LEAD_TO_SWITCH:
                is_telling = evidence[number] > 0
            if is_telling:
                found.setdefault(start, teller)
    return found


def _tellers(dialogue: Dialogue) -> Iterator[tuple[Entity, list[int]]]:
    """Each character who may tell a tale, with the words at which "I" answers to their name."""
    of = dialogue.entities.of
    answers: Counter[Entity] = Counter()
    by_narrator: dict[Entity, list[int]] = defaultdict(list)
    for vocative, speaker in calls_and_answers(dialogue):
        answers[of[vocative]] += 1
        if speaker.kind == FIRST and dialogue.quote_of[speaker.head] is None:
            by_narrator[of[vocative]].append(speaker.head)
    tags = (turn.tag for turn in dialogue.outer_turns if turn.tag)
    speeches = Counter(of[tag.speaker] for tag in tags if tag.speaker.kind == NAME)
    for entity, words in by_narrator.items():
        is_usual = len(words) >= max(_LEAST_ANSWERS, answers[entity] / 2)
        if is_usual and speeches[entity] >= _LEAST_SPEECHES:
            yield entity, words
