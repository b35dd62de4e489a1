"""Choose each turn's speaker and hearer, and link the "I", "we" and "you" of its quotations."""

from collections.abc import Callable, Iterator

from narrative_spacy.coref.dialogue.acquaintance import Acquaintance
from narrative_spacy.coref.dialogue.hearers import each_you, likeliest_hearer
from narrative_spacy.coref.dialogue.scene import Scene
from narrative_spacy.coref.dialogue.turns import Dialogue, Turn
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import FIRST, NAME, WE, YOU, Mention
from narrative_spacy.coref.network import Options

PartChooser = Callable[[Options, list[Entity], Turn, bool], int]
"""Returns the best option's number. The last argument says that the turn's hearer is sought."""

_ANSWER_WITHIN = 30
"""A turn is an answer if it starts within this many words of the last one's end."""
_FEW_MENTIONS = 6
"""One speech is too little evidence to join two known people who both have more mentions."""


def in_reading_order(dialogue: Dialogue, choose: PartChooser) -> Iterator[Mention]:
    """Yield each mention once for a resolver to link, and assign each turn as it is reached.

    The mentions of a speech tag come before its quotation, so that the speaker is known there.
    """
    attribution = Attribution(dialogue, choose)
    turns = sorted(dialogue.turns, key=lambda turn: turn.start, reverse=True)
    yielded_early: set[Mention] = set()
    for mention in [*dialogue.entities.mentions, None]:
        while turns and (mention is None or turns[-1].start < mention.head):
            turn = turns.pop()
            for member in _tag_mentions(dialogue, turn):
                if member not in yielded_early:
                    yielded_early.add(member)
                    yield member
            attribution.assign(turn)
        if mention and mention not in yielded_early:
            yield mention


def _tag_mentions(dialogue: Dialogue, turn: Turn) -> Iterator[Mention]:
    """The mentions of a tag after the turn's start, possessors first: "said her aunt to him"."""
    if not turn.tag:
        return
    for mention in filter(None, (turn.tag.speaker, turn.tag.hearer)):
        possessor = dialogue.entities.at.get(mention.possessor)
        yield from (each for each in (possessor, mention) if each and each.head > turn.start)


class Attribution:
    """Gives turns their speakers and hearers, from their tags or else by `choose`."""

    def __init__(self, dialogue: Dialogue, choose: PartChooser) -> None:
        self._dialogue, self._entities, self._choose = dialogue, dialogue.entities, choose
        self._acquaintance = Acquaintance(dialogue)
        self._we_of: dict[Entity, Entity] = {}
        """The group that each speaker last called "we"."""

    def assign(self, turn: Turn) -> None:
        """Set the turn's speaker and hearer, and join its pronouns and its vocative to them."""
        tag, of = turn.tag, self._entities.of
        if tag:
            turn.speaker = of[tag.speaker]
        else:
            turn.speaker = self._pick(turn, for_hearer=False) or turn.speaker
        if turn.is_labelled:
            self._assign_labelled(turn)
        else:
            self._assign_quoted(turn)
        speaker, hearer = turn.speaker.current, turn.hearer.current
        if turn.vocative:
            self._join_vocative(turn.vocative, speaker, hearer)
        self._acquaintance.add(turn)
        self._join_we(turn, speaker, hearer)

    def _assign_quoted(self, turn: Turn) -> None:
        """Set the hearer of a quotation, and join its "I" and its "you"."""
        dialogue = self._dialogue
        dialogue.join(turn.mentions, FIRST, turn.speaker)
        if not dialogue.is_report:
            self._join_answerer(turn)
        if turn.tag and turn.tag.hearer:
            turn.hearer = self._entities.of[turn.tag.hearer]
        elif not dialogue.is_report or turn.vocative:
            turn.hearer = self._pick(turn, for_hearer=True) or turn.hearer
        elif not turn.hearer.character:
            dialogue.join(turn.mentions, YOU, dialogue.audience)
            return
        dialogue.join(turn.mentions, YOU, turn.hearer)

    def _assign_labelled(self, turn: Turn) -> None:
        """Set the hearer of a transcript's turn, and join each "I" and "you" by itself."""
        entities = self._entities
        if not turn.hearer.character:
            turn.hearer = likeliest_hearer(self._dialogue, turn) or turn.hearer
        firsts = ((each, turn.speaker) for each in turn.mentions if each.kind == FIRST)
        for pronoun, entity in [*firsts, *each_you(self._dialogue, turn)]:
            entities.merge(entity.current, entities.of[pronoun])

    def _pick(self, turn: Turn, *, for_hearer: bool) -> Entity | None:
        if (given := turn.hearer if for_hearer else turn.speaker).character:  # by the cast file
            return given.current
        scene = Scene(self._dialogue, turn, self._acquaintance, for_hearer=for_hearer)
        candidates = scene.candidates
        if not candidates:
            return None
        if for_hearer and len(candidates) == 1 and candidates[0].narrator:
            return candidates[0]  # nobody else is there to hear it
        choice = self._choose(scene.options(), candidates, turn, for_hearer)
        return candidates[choice - 1] if choice else None

    def _join_answerer(self, turn: Turn) -> None:
        """Join the speaker of an answer to the last turn's hearer, if either is unidentified."""
        previous = turn.previous
        if not previous or turn.start - previous.end >= _ANSWER_WITHIN:
            return
        speaker, addressed = turn.speaker.current, previous.hearer.current
        if speaker is previous.speaker.current or (speaker.narrated and addressed.narrated):
            return
        if _either_is_minor(speaker, addressed):
            self._entities.merge(speaker, addressed)

    def _join_vocative(self, vocative: Mention, speaker: Entity, hearer: Entity) -> None:
        """Join a vocative to the hearer, unless the narration knows the two as different people."""
        called = self._entities.of[vocative]
        are_both_known = vocative.kind == NAME and called.narrated and hearer.narrated
        if called is not speaker and not are_both_known and _either_is_minor(called, hearer):
            self._entities.merge(hearer, called)

    def _join_we(self, turn: Turn, speaker: Entity, hearer: Entity) -> None:
        """Join the turn's "we" to a plural speaker, or to the last "we" of either party."""
        group = self._we_of.get(speaker) or self._we_of.get(hearer)
        if we := self._dialogue.join(turn.mentions, WE, speaker if speaker.plural else group):
            self._we_of[speaker] = we


def _either_is_minor(one: Entity, other: Entity) -> bool:
    """Whether either is so little known that a wrong merge would do little harm."""
    return any(
        not (each.name or each.met) or len(each.mentions) <= _FEW_MENTIONS for each in (one, other)
    )
