"""I, we and you: the narrator outside quotations, the speaker and the hearer inside them."""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from narrative_spacy.coref.dialogue.scene import Scene
from narrative_spacy.coref.dialogue.turns import Dialogue, Turn
from narrative_spacy.coref.entities import Entities, Entity
from narrative_spacy.coref.mentions import FIRST, NAME, WE, YOU, Mention
from narrative_spacy.coref.network import Options

PartChooser = Callable[[Options, list[Entity], Turn, bool], int]
"""Gives the best option's number. The last argument says that the turn's hearer is sought."""

_PASSAGE, _PROMPTLY = 300, 30
"""In words."""


def link_narrator(dialogue: Dialogue) -> None:
    """Join the narration's I, its we, and each passage that addresses the reader."""
    entities, narration = dialogue.entities, dialogue.spoken[None]
    _join(entities, narration, FIRST, None)
    _join(entities, narration, WE, None)
    for one, other in pairwise(mention for mention in narration if mention.kind == YOU):
        if other.head - one.head < _PASSAGE:
            entities.link(one, other)
    for turn in dialogue.turns:
        if turn.tag and turn.tag.speaker.kind in (NAME, FIRST):
            _join(entities, turn.mentions, FIRST, entities.of[turn.tag.speaker])


def link_speakers(dialogue: Dialogue, choose: PartChooser) -> None:
    """Run this once the third persons are linked: it needs to know who "he said" is."""
    entities = dialogue.entities
    for turn in dialogue.turns:
        if turn.tag:
            turn.speaker = entities.of[turn.tag.speaker]
    companies: dict[Entity, Entity] = {}
    spoke: Counter[Entity] = Counter()
    for turn in dialogue.turns:
        scene = Scene(dialogue, turn, spoke)
        if not turn.tag:
            turn.speaker = _pick(scene, choose, hearer=False) or turn.speaker
        _join(entities, turn.mentions, FIRST, turn.speaker)
        _identify_strangers(dialogue, turn)
        if turn.tag and turn.tag.hearer:
            turn.hearer = entities.of[turn.tag.hearer]
        else:
            turn.hearer = _pick(scene, choose, hearer=True) or turn.hearer
        _join(entities, turn.mentions, YOU, turn.hearer)
        speaker = turn.speaker.current
        if turn.vocative:
            called, hearer = entities.of[turn.vocative], turn.hearer.current
            if called is not speaker and (not called.narrated or not hearer.narrated):
                entities.merge(hearer, called)
        spoke[speaker] += 1
        company = (
            speaker
            if speaker.plural
            else companies.get(speaker) or companies.get(turn.hearer.current)
        )
        if we := _join(entities, turn.mentions, WE, company):
            companies[speaker] = we


def _pick(scene: Scene, choose: PartChooser, *, hearer: bool) -> Entity | None:
    candidates, options = scene.options(hearer)
    if hearer and len(candidates) == 1 and candidates[0].narrator:
        return candidates[0]  # nobody else is there to hear it
    choice = choose(options, candidates, scene.turn, hearer) if candidates else 0
    return candidates[choice - 1] if choice else None


def _identify_strangers(dialogue: Dialogue, turn: Turn) -> None:
    """Whoever answers is the unknown person who was just spoken to."""
    previous = turn.previous
    if previous and turn.start - previous.end < _PROMPTLY:
        speaker, addressed = turn.speaker.current, previous.hearer.current
        if speaker is not previous.speaker.current and not (
            addressed.narrated and speaker.narrated
        ):
            dialogue.entities.merge(speaker, addressed)


def _join(
    entities: Entities, mentions: list[Mention], kind: int, to: Entity | None
) -> Entity | None:
    """Join the pronouns of one kind to each other and `to` an entity, and return their entity."""
    pronouns = [mention for mention in mentions if mention.kind == kind]
    if not pronouns:
        return None
    for pronoun in pronouns[1:]:
        entities.link(pronouns[0], pronoun)
    if to:
        entities.merge(to.current, entities.of[pronouns[0]])
    return entities.of[pronouns[0]]
