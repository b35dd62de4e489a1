"""What the other turns of a conversation show about the people of one turn."""

from narrative_spacy.coref.dialogue.features import (
    ADDRESS_FITS,
    IN_NEIGHBOURS,
    NO_SUCH_TURN,
    TAG_FIT,
    TURNS_UNTIL_TAGGED,
)
from narrative_spacy.coref.dialogue.turns import ONLY_A_TAG, Turn
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import FIRST, NAME, NOUN, YOU, Mention

_TURNS = 8
"""The turns that are searched in each direction."""
_RECENT_SPEAKERS = 4
_FIRST_MENTIONS = 3
"""A noun fits a person if it is among their first so many mentions."""
_UNKNOWN, _CANNOT_BE, _CAN_BE = range(3)
_INTERRUPTED = 3


class Neighbours:
    """The turns before `turn`, whose parts are chosen, and those after it, which are not.

    Each of the lists of parts has a speaker and then a hearer, or is empty for no such turn.
    """

    def __init__(self, turn: Turn, of: dict[Mention, Entity]) -> None:
        self._of = of
        self._previous, self._following = previous, following = turn.previous, turn.following
        self.last_parts = _chosen_parts(previous)
        self.second_last_parts = _chosen_parts(previous and previous.previous)
        self.next_parts = self._stated_parts(following)
        self.recent_speakers = self._recent_speakers()
        self.alternation: dict[Entity, int] = {}
        """If two people take turns from here on, 1 for who speaks now and 2 for who hears.

        It is 3 if narration comes before the turn that names the person.
        """
        self.turns_until_tagged: dict[Entity, int] = {}
        self._read_ahead()
        self._vocatives = [other.vocative if other else None for other in (previous, following)]
        self._called = [of[vocative] if vocative else None for vocative in self._vocatives]
        self._spoken_of = self._third_persons(previous), self._third_persons(following)

    def called(self, entity: Entity) -> int:
        return IN_NEIGHBOURS[entity is self._called[0], entity is self._called[1]]

    def spoken_of(self, entity: Entity) -> int:
        return IN_NEIGHBOURS[entity in self._spoken_of[0], entity in self._spoken_of[1]]

    def address_fits(self, entity: Entity) -> int:
        previous, following = self._vocatives
        return ADDRESS_FITS[self._fit(following, entity), self._fit(previous, entity)]

    def tag_fits(self, turn: Turn | None, entity: Entity) -> int:
        """Whether the subject of a later turn's tag can be `entity`."""
        if not turn:
            return NO_SUCH_TURN
        fit = self._fit(turn.tag.speaker, entity) if turn.tag else _UNKNOWN
        return TAG_FIT[fit, turn.gap <= ONLY_A_TAG]

    def _stated_parts(self, turn: Turn | None) -> list[Entity | None]:
        """The speaker and the hearer that a later turn's tag and vocative identify."""
        if not turn:
            return []
        speaker, hearer = (turn.tag.speaker, turn.tag.hearer) if turn.tag else (None, None)
        return [self._identified(speaker), self._identified(turn.vocative or hearer)]

    def _identified(self, mention: Mention | None) -> Entity | None:
        entity = self._of[mention] if mention else None
        return entity if entity and (entity.name or len(entity.mentions) > 1) else None

    def _recent_speakers(self) -> list[Entity]:
        """The latest speakers of the conversation, each once, the most recent first."""
        speakers: list[Entity] = []
        turn = self._previous
        while turn and len(speakers) < _TURNS:
            speakers.append(turn.speaker.current)
            turn = turn.previous
        return list(dict.fromkeys(speakers))[:_RECENT_SPEAKERS]

    def _read_ahead(self) -> None:
        """Fill `alternation` and `turns_until_tagged`, by the first turn that names each person."""
        turn, is_unbroken = self._following, True
        for step in range(1, _TURNS):
            if not turn:
                break
            is_unbroken = is_unbroken and turn.gap <= ONLY_A_TAG
            for part, entity in enumerate(self._stated_parts(turn)):
                if entity and entity not in self.alternation:
                    part_now = 1 + (step + part) % 2
                    self.alternation[entity] = part_now if is_unbroken else _INTERRUPTED
                    self.turns_until_tagged[entity] = TURNS_UNTIL_TAGGED[step, part, is_unbroken]
            turn = turn.following

    def _third_persons(self, turn: Turn | None) -> set[Entity]:
        """The entities that a turn speaks of, apart from "I", "we", "you" and its vocative."""
        if not turn:
            return set()
        others = (mention for mention in turn.mentions if mention is not turn.vocative)
        return {self._of[mention] for mention in others if not FIRST <= mention.kind <= YOU}

    def _fit(self, mention: Mention | None, entity: Entity) -> int:
        """Whether a pronoun or a noun that may not be resolved yet can mean `entity`."""
        if not mention or mention.kind == NAME:
            return _UNKNOWN
        own = self._of[mention]
        if own is entity:
            return _CAN_BE
        if mention.kind == NOUN and entity.mentions:
            return _noun_fit(mention, own, entity)
        return _CAN_BE if own.agrees(entity) and not own.differs_in_sex(entity) else _CANNOT_BE


def _noun_fit(noun: Mention, own: Entity, entity: Entity) -> int:
    if any(other.key == noun.key for other in entity.mentions[:_FIRST_MENTIONS]):
        return _CAN_BE
    if own.differs_in_sex(entity):
        return _CANNOT_BE
    return _CAN_BE if own.sex else _UNKNOWN


def _chosen_parts(turn: Turn | None) -> list[Entity]:
    return [turn.speaker.current, turn.hearer.current] if turn else []
