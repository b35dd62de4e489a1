"""Each entity's part in the conversation around a mention, as values of features."""

from narrative_spacy.coref.builtin.profiles import Profile
from narrative_spacy.coref.entities import Entities, Entity

_TURNS = 5


def voices_around(entities: Entities, profile: Profile) -> dict[Entity, int]:
    """Who speaks and who is spoken to around a mention, if two people have been taking turns."""
    voices: dict[Entity, int] = {}
    turn, changes, certainty = profile.turn, 0, 0
    for _ in range(_TURNS):
        if turn is None:
            break
        tag = turn.tag
        for part, mention in enumerate(
            (tag and tag.speaker, turn.vocative or (tag and tag.hearer))
        ):
            if mention and mention is not profile.mention:
                voices.setdefault(entities.of[mention], 1 + (part + changes) % 2 + 2 * certainty)
        changed = turn.gap == 1 or (turn.gap == 2 and turn.tag is not None)
        changes += changed
        certainty = max(certainty, 1 if changed else 2 if turn.gap == 2 else 3)
        turn = turn.previous
    setting = 0 if profile.quote else 2 - profile.speaks
    return {entity: voice + 8 * setting for entity, voice in voices.items()}


def parts_in_turn(entities: Entities, profile: Profile) -> tuple[int, dict[Entity, int]]:
    """A number for the setting, and each person's part in the conversation as it has been read.

    The setting is a quotation, the narration after one, or the tag of the turn that comes next.
    """
    turn = profile.turn
    if turn is None:
        return 0, {}
    if not profile.speaks:
        setting = (4 if profile.quote else 10) + 3 * (turn.tag is not None)
        return setting, {turn.hearer.current: 2, turn.speaker.current: 1}
    parts: dict[Entity, int] = {}
    if last := turn.previous:
        if last.previous:
            parts[last.previous.speaker.current] = 3
        parts |= {last.hearer.current: 2, last.speaker.current: 1}
    if turn.vocative:
        parts[entities.of[turn.vocative]] = 4
    return 16 + 5 * (0 if turn.gap == 1 else 1 if turn.gap == 2 else 2), parts


def parts_in_next_turn(entities: Entities, profile: Profile) -> dict[Entity, int]:
    turn = profile.turn and profile.turn.following
    if not turn:
        return {}
    named = enumerate((turn.tag and turn.tag.speaker, turn.vocative), 1)
    return {entities.of[m]: part + 2 * (turn.gap <= 2) for part, m in named if m}
