"""What the conversations of a text show about its people."""

from collections import Counter

from narrative_spacy.coref.dialogue.turns import Dialogue, Turn
from narrative_spacy.coref.entities import Entity

Address = tuple[str, ...]
"""A vocative's title and last word, or nothing for a turn without a vocative."""


class Acquaintance:
    """Counts over the turns read so far, and over all the turns that have a speech tag."""

    def __init__(self, dialogue: Dialogue) -> None:
        self.turns: Counter[Entity] = Counter()
        """The turns that each person has spoken so far."""
        self.latest: dict[Entity, Turn] = {}
        """Each speaker's latest turn, with the most recent speaker last."""
        self.talks: Counter[tuple[Entity, Entity]] = Counter()
        """The turns so far between two people, in either direction."""
        self.answers_to: Counter[tuple[Entity, Address]] = Counter()
        """How often a person has been addressed in this way so far."""
        self.tagged: Counter[Entity] = Counter()
        """The tagged turns of each person in the whole text."""
        self.calls: Counter[tuple[Entity | None, Address]] = Counter()
        """How often a person, or under `None` anyone, uses an address in those turns."""
        for turn in dialogue.turns:
            if turn.tag:
                speaker = dialogue.entities.of[turn.tag.speaker]
                self.tagged[speaker] += 1
                if speaker.is_person and turn.vocative:
                    self.calls.update([(speaker, address_of(turn)), (None, address_of(turn))])

    def add(self, turn: Turn) -> None:
        """Count a turn whose speaker and hearer have been chosen."""
        speaker, hearer = turn.speaker.current, turn.hearer.current
        self.turns[speaker] += 1
        self.latest.pop(speaker, None)
        self.latest[speaker] = turn
        self.talks.update([(speaker, hearer), (hearer, speaker)])
        self.answers_to[hearer, address_of(turn)] += 1


def address_of(turn: Turn) -> Address:
    return (turn.vocative.title, turn.vocative.key) if turn.vocative else ()
