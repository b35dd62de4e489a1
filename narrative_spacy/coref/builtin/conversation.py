"""Each entity's part in the conversation around a mention, as the values of three features."""

from narrative_spacy.coref.builtin.profiles import Profile
from narrative_spacy.coref.dialogue.turns import NO_NARRATION, ONLY_A_TAG, Turn
from narrative_spacy.coref.entities import Entities, Entity
from narrative_spacy.coref.network import Packed

VOICE = Packed(1, is_hearer=2, doubt=4, setting=3)
PART_IN_TURN = Packed(4, part=3, has_tag=2, in_narration=2)
PART_BEFORE_TAG = Packed(PART_IN_TURN.size, part=5, gap=3)
PART_TO_COME = Packed(1, is_hearer=2, follows_at_once=2)

_TURNS_SEARCHED = 5
_NO_PART, _SPEAKER, _HEARER, _EARLIER_SPEAKER, _VOCATIVE = range(5)
_IN_QUOTATION, _IN_TAG, _IN_NARRATION = range(3)


def voices_around(entities: Entities, profile: Profile) -> dict[Entity, int]:
    """The `VOICE` of each entity in the tags and vocatives of the last few turns.

    It says whether the entity would now be the speaker or the hearer if two people had been taking
    turns, and how much narration between the turns puts that in doubt.
    """
    setting = _IN_QUOTATION if profile.quote else _IN_TAG if profile.is_speaker else _IN_NARRATION
    voices: dict[Entity, int] = {}
    turn, changes, doubt = profile.turn, 0, 0
    for _ in range(_TURNS_SEARCHED):
        if turn is None:
            break
        speaker, hearer = (turn.tag.speaker, turn.tag.hearer) if turn.tag else (None, None)
        for part, mention in enumerate((speaker, turn.vocative or hearer)):
            if mention and mention is not profile.mention:
                voices.setdefault(entities.of[mention], VOICE[(part + changes) % 2, doubt, setting])
        if _changes_speaker(turn):
            changes, doubt = changes + 1, max(doubt, 1)
        else:
            doubt = max(doubt, 2 if turn.gap == ONLY_A_TAG else 3)
        turn = turn.previous
    return voices


def _changes_speaker(turn: Turn) -> bool:
    return turn.gap == NO_NARRATION or (turn.gap == ONLY_A_TAG and turn.tag is not None)


def parts_in_turn(entities: Entities, profile: Profile) -> tuple[int, dict[Entity, int]]:
    """The value for an entity with no part in the latest turn, and the values for those with one.

    A mention in or after a turn gets `PART_IN_TURN`. The speaker in a tag gets `PART_BEFORE_TAG`,
    which is about the turns before, since its own turn has no speaker yet.
    """
    turn = profile.turn
    if turn is None:
        return 0, {}
    if not profile.is_speaker:
        has_tag, in_narration = turn.tag is not None, not profile.quote
        return PART_IN_TURN[_NO_PART, has_tag, in_narration], {
            turn.hearer.current: PART_IN_TURN[_HEARER, has_tag, in_narration],
            turn.speaker.current: PART_IN_TURN[_SPEAKER, has_tag, in_narration],
        }
    parts: dict[Entity, int] = {}
    if last := turn.previous:
        if last.previous:
            parts[last.previous.speaker.current] = _EARLIER_SPEAKER
        parts |= {last.hearer.current: _HEARER, last.speaker.current: _SPEAKER}
    if turn.vocative:
        parts[entities.of[turn.vocative]] = _VOCATIVE
    gap = {NO_NARRATION: 0, ONLY_A_TAG: 1}.get(turn.gap, 2)
    values = {entity: PART_BEFORE_TAG[part, gap] for entity, part in parts.items()}
    return PART_BEFORE_TAG[_NO_PART, gap], values


def parts_in_next_turn(entities: Entities, profile: Profile) -> dict[Entity, int]:
    """The `PART_TO_COME` of the entities in the next turn's tag and vocative."""
    turn = profile.turn and profile.turn.following
    if not turn:
        return {}
    return {
        entities.of[mention]: PART_TO_COME[is_hearer, turn.gap <= ONLY_A_TAG]
        for is_hearer, mention in enumerate((turn.tag and turn.tag.speaker, turn.vocative))
        if mention
    }
