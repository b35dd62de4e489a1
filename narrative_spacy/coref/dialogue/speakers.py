"""I, we and you inside quotations: each turn's speaker and hearer, in reading order."""

from collections.abc import Callable, Iterator

from narrative_spacy.coref.dialogue.scene import Acquaintance, Scene
from narrative_spacy.coref.dialogue.turns import Dialogue, Turn
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import FIRST, NAME, WE, YOU, Mention
from narrative_spacy.coref.network import Options

PartChooser = Callable[[Options, list[Entity], Turn, bool], int]
"""Gives the best option's number. The last argument says that the turn's hearer is sought."""

_PROMPTLY = 30
"""In words."""
_FEW_MENTIONS = 6
"""One speech is too little reason to join two entities that both have more."""


def in_reading_order(dialogue: Dialogue, choose: PartChooser) -> Iterator[Mention]:
    """Each mention once, for a resolver to link, with each turn given its parts on the way.

    A speech tag comes before its quotation, so that the quotation is read with its speaker known.
    """
    mentions, parts = dialogue.entities.mentions, Attribution(dialogue, choose)
    turns = sorted(dialogue.turns, key=lambda turn: turn.start, reverse=True)
    early: set[Mention] = set()
    for mention in [*mentions, None]:
        while turns and (mention is None or turns[-1].start < mention.head):
            turn = turns.pop()
            for member in _tag_mentions(dialogue, turn):
                if member not in early:
                    early.add(member)
                    yield member
            parts.assign(turn)
        if mention and mention not in early:
            yield mention


def _tag_mentions(dialogue: Dialogue, turn: Turn) -> Iterator[Mention]:
    """Those that follow the turn's start, each after its owner: "said her aunt to him"."""
    for mention in filter(None, (turn.tag.speaker, turn.tag.hearer)) if turn.tag else ():
        owner = dialogue.entities.at.get(mention.possessor)
        yield from (each for each in (owner, mention) if each and each.head > turn.start)


class Attribution:
    """Gives turns their speakers and hearers."""

    def __init__(self, dialogue: Dialogue, choose: PartChooser) -> None:
        self.dialogue, self.choose = dialogue, choose
        self.acquaintance = Acquaintance(dialogue)
        self.companies: dict[Entity, Entity] = {}

    def assign(self, turn: Turn) -> None:
        dialogue, entities = self.dialogue, self.dialogue.entities
        scene, tag = Scene(dialogue, turn, self.acquaintance), turn.tag
        turn.speaker = entities.of[tag.speaker] if tag else self._pick(scene, False) or turn.speaker
        dialogue.join(turn.mentions, FIRST, turn.speaker)
        self._identify_stranger(turn)
        named = tag and tag.hearer and entities.of[tag.hearer]
        turn.hearer = named or self._pick(scene, True) or turn.hearer
        dialogue.join(turn.mentions, YOU, turn.hearer)
        speaker, hearer = turn.speaker.current, turn.hearer.current
        if turn.vocative and (called := entities.of[turn.vocative]) is not speaker:
            is_new = turn.vocative.kind != NAME or not (called.narrated and hearer.narrated)
            if is_new and _are_slight(called, hearer):
                entities.merge(hearer, called)
        self.acquaintance.add(turn)
        company = self.companies.get(speaker) or self.companies.get(hearer)
        if we := dialogue.join(turn.mentions, WE, speaker if speaker.plural else company):
            self.companies[speaker] = we

    def _pick(self, scene: Scene, hearer: bool) -> Entity | None:
        candidates, options = scene.options(hearer)
        if hearer and len(candidates) == 1 and candidates[0].narrator:
            return candidates[0]  # nobody else is there to hear it
        choice = self.choose(options, candidates, scene.turn, hearer) if candidates else 0
        return candidates[choice - 1] if choice else None

    def _identify_stranger(self, turn: Turn) -> None:
        """Whoever answers is the unknown person who was just spoken to."""
        previous = turn.previous
        if previous and turn.start - previous.end < _PROMPTLY:
            speaker, addressed = turn.speaker.current, previous.hearer.current
            unknown = not (addressed.narrated and speaker.narrated)
            if (
                speaker is not previous.speaker.current
                and unknown
                and _are_slight(speaker, addressed)
            ):
                self.dialogue.entities.merge(speaker, addressed)


def _are_slight(one: Entity, other: Entity) -> bool:
    """Whether either is too little known for a wrong merge to matter."""
    return any(
        not (each.name or each.met) or len(each.mentions) <= _FEW_MENTIONS for each in (one, other)
    )
