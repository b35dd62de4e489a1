"""The people around a turn of speech, as options for its speaker or its hearer."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import islice
from operator import attrgetter

from narrative_spacy.coref.dialogue import features
from narrative_spacy.coref.dialogue.acquaintance import Acquaintance, address_of
from narrative_spacy.coref.dialogue.features import PartFeatures, TurnFeatures
from narrative_spacy.coref.dialogue.narration import Narration
from narrative_spacy.coref.dialogue.neighbours import Neighbours
from narrative_spacy.coref.dialogue.turns import NO_NARRATION, ONLY_A_TAG, Dialogue, Turn
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import FIRST, HE, NAME, SHE, YOU
from narrative_spacy.coref.network import FEW, MANY, Features, Options
from narrative_spacy.english.speech import CONTINUATION_OPENERS, REPLY_OPENERS

FEATURES = Features(
    speaker=PartFeatures, speech=TurnFeatures, hearer=PartFeatures, heard=TurnFeatures
)
"""One network chooses both parts. The features of the part that is not sought are all 0."""

_MENTIONS_BEFORE, _MENTIONS_AFTER = 50, 14
"""The mentions of the narration that are searched for people."""
_PEOPLE_BEFORE, _PEOPLE_AFTER, _LATEST_SPEAKERS = 5, 3, 3
"""The most candidates from the narration on each side, and from earlier conversations."""
_SHORT_SPEECH = 10
"""In words."""
_COMMON_ADDRESS = 4
"""A vocative is common if the text's tagged turns use it so many times."""
_HEARER_BONUS = 0.5
"""In log odds, against "nobody": a speech nearly always has a hearer among those present."""
_SPOKEN_OF = {HE: 1, SHE: 1, NAME: 2}
_HEAD = attrgetter("head")


class Scene:
    """The candidates for a turn's speaker, or for its hearer once the speaker is chosen."""

    def __init__(
        self, dialogue: Dialogue, turn: Turn, acquaintance: Acquaintance, *, for_hearer: bool
    ) -> None:
        self._tree, self._turn = dialogue.tree, turn
        self._acquaintance, self._for_hearer = acquaintance, for_hearer
        of, mentions = dialogue.entities.of, dialogue.spoken[turn.outer]
        start = bisect_left(mentions, turn.start, key=_HEAD)
        end = bisect_left(mentions, turn.quotes[0].end, start, key=_HEAD)
        earlier = mentions[max(0, start - _MENTIONS_BEFORE) : start][::-1]
        later = mentions[end : end + _MENTIONS_AFTER]
        self._before = Narration(dialogue, earlier, turn.start, turn.previous)
        self._after = Narration(dialogue, later, turn.end, turn.following)
        self._people_before = self._before.people(_PEOPLE_BEFORE, acquaintance.turns)
        self._people_after = self._after.people(_PEOPLE_AFTER, acquaintance.turns)
        self._beats_before, self._beats_after = self._before.beats(), self._after.beats()
        self._neighbours = Neighbours(turn, of)
        self._called = of[turn.vocative] if turn.vocative else None
        self._spoken_of = {
            of[m]: _SPOKEN_OF.get(m.kind, 3) for m in turn.mentions if m is not turn.vocative
        }
        self._excluded = self._excluded_person()
        self._nearest = [each for each in self._people_before if each is not self._excluded]
        self._partner, self._reply = self._other_party(), self._reply_parts()
        self.candidates = self._candidates([of[m] for m in earlier if m.kind == FIRST])

    def options(self) -> Options:
        """The features of "nobody", and then of each candidate."""
        shared = bytes(self._turn_features())
        nobody = bytes([1 + self._turn.gap]).ljust(len(PartFeatures._fields), b"\0")
        rows = [nobody + shared, *(bytes(self._features(e)) + shared for e in self.candidates)]
        zeros = bytes(len(rows[0]))
        if self._for_hearer:
            return Options(len(rows), zeros + zeros.join(rows), [], -_HEARER_BONUS)
        return Options(len(rows), zeros.join(rows) + zeros, [])

    def _candidates(self, narrators: list[Entity]) -> list[Entity]:
        near = self._neighbours
        latest = islice(reversed(self._acquaintance.latest), _LATEST_SPEAKERS)
        found = (
            self._called,
            *near.last_parts,
            *near.recent_speakers,
            *near.next_parts,
            *near.alternation,
            *self._people_before,
            *self._people_after,
            *(speaker.current for speaker in latest),
            *narrators,
        )
        people = (each for each in dict.fromkeys(found) if each and each is not self._excluded)
        # A cast file may list a "Sir" or a "Dad", whom the narration knows by another name.
        return [each for each in people if each.narrated or not each.character]

    def _excluded_person(self) -> Entity | None:
        """The speaker, for a hearer. For a speaker, the last one, if the layout shows a change."""
        turn, paragraph = self._turn, self._tree.paragraph
        if self._for_hearer:
            return turn.speaker.current
        opens_paragraph = paragraph[turn.start - 1] != paragraph[turn.start]
        is_change = turn.gap == NO_NARRATION or (turn.gap == ONLY_A_TAG and opens_paragraph)
        return self._neighbours.last_parts[0] if is_change and _is_tagged(turn.previous) else None

    def _other_party(self) -> Entity | None:
        """The speaker, for a hearer. For a speaker, whom the turn names or else answers."""
        if self._for_hearer:
            return self._excluded
        if self._called and self._called.name:
            return self._called
        return next(iter(self._neighbours.last_parts), None)

    def _reply_parts(self) -> tuple[bool, bool, bool]:
        """The last three parts of `PART_AND_REPLY`.

        For a hearer, the first tells instead whether the last speaker is speaking again.
        """
        tree, turn, previous = self._tree, self._turn, self._turn.previous
        is_reply = not self._for_hearer and tree.lower[turn.start + 1] in REPLY_OPENERS
        if not previous:
            return False, is_reply, False
        is_short = previous.end - previous.start < _SHORT_SPEECH and turn.gap == ONLY_A_TAG
        if self._for_hearer:
            return previous.speaker.current is self._excluded, False, is_short
        return tree.text[previous.end - 1] == "?", is_reply, is_short

    def _features(self, entity: Entity) -> PartFeatures:
        turn, near, known = self._turn, self._neighbours, self._acquaintance
        following, last_part = turn.following, _rank(near.last_parts, entity)
        next_gap = following.gap if following else 0
        earlier, later = self._people_before.get(entity), self._people_after.get(entity)
        word_after = min(turn.end + 1, len(self._tree) - 1)
        latest = known.latest.get(entity)
        tagged_turns = min(MANY[known.tagged[entity]] // 3, 4)
        return PartFeatures(
            part_in_previous_turn=features.PART_IN_PREVIOUS[last_part, turn.gap],
            part_and_reply=features.PART_AND_REPLY[(last_part, *self._reply)],
            part_in_next_turn=features.PART_IN_NEXT[_rank(near.next_parts, entity), next_gap],
            recent_speaker=_rank(near.recent_speakers, entity),
            alternation=near.alternation.get(entity, 0),
            size=1 + MANY[len(entity.mentions)] // 2,
            turns_spoken=features.TURNS_SPOKEN[min(known.turns[entity], 2), entity.narrated],
            plural_or_thing=features.PLURAL_OR_THING[bool(entity.plural), not entity.animate],
            spoken_of=self._spoken_of.get(entity, 0),
            called=self._called_feature(entity),
            nearness=self._nearness(entity),
            role_before=self._before.role(earlier, turn.start - 1, turn.gap),
            role_after=self._after.role(later, word_after, next_gap),
            narrator=entity.narrator,
            beat_before=self._beats_before.get(entity, 0),
            beat_after=self._beats_after.get(entity) or self._beats_after.get(entity.sex, 0),
            part_two_turns_ago=self._part_two_turns_ago(entity),
            turns_since_speaking=1 + MANY[turn.number - latest.number] if latest else 0,
            turns_until_tagged=near.turns_until_tagged.get(entity, 0),
            called_nearby=near.called(entity),
            next_tag_fits=near.tag_fits(following, entity),
            tag_after_next_fits=near.tag_fits(following and following.following, entity),
            neighbours_address_fits=near.address_fits(entity),
            narrated_before=FEW[self._before.counts[entity]],
            narrated_after=FEW[self._after.counts[entity]],
            words_since_narrated=1 + MANY[turn.start - earlier.head] if earlier else 0,
            habit=self._habit(entity),
            familiarity=1 + MANY[known.talks[entity, self._partner]] // 2 if self._partner else 0,
            named_nearby=near.spoken_of(entity),
            standing=features.STANDING[entity.is_person, bool(entity.name), tagged_turns],
        )

    def _called_feature(self, entity: Entity) -> int:
        if not (called := self._called):
            return 0
        return features.CALLED[2 if entity is called else called.agrees(entity), bool(called.name)]

    def _nearness(self, entity: Entity) -> int:
        if not (rank := _rank(self._nearest, entity)):
            return 0
        return features.NEARNESS[min(rank - 1, 3), self._turn.gap in (NO_NARRATION, ONLY_A_TAG)]

    def _part_two_turns_ago(self, entity: Entity) -> int:
        turn, previous = self._turn, self._turn.previous
        is_unbroken = previous is not None and max(turn.gap, previous.gap) <= ONLY_A_TAG
        part = _rank(self._neighbours.second_last_parts, entity)
        return features.PART_TWO_TURNS_AGO[part, is_unbroken, _is_tagged(previous)]

    def _habit(self, entity: Entity) -> int:
        known = self._acquaintance
        if not (address := address_of(self._turn)):
            return 0
        if self._for_hearer:
            return 1 + FEW[known.answers_to[entity, address]]
        is_common = known.calls[None, address] >= _COMMON_ADDRESS
        return features.SPEAKER_HABIT[min(known.calls[entity, address], 4), is_common]

    def _turn_features(self) -> TurnFeatures:
        turn, tree, previous = self._turn, self._tree, self._turn.previous
        paragraph, last_word = tree.paragraph, len(tree) - 1
        has_paragraphs = paragraph[last_word] > 0
        kinds = {mention.kind for mention in turn.mentions}
        return TurnFeatures(
            length=1 + MANY[turn.end - turn.start],
            last_length=1 + MANY[previous.end - previous.start] if previous else 0,
            layout=features.LAYOUT[
                paragraph[turn.start] != paragraph[turn.start - 1],
                paragraph[turn.end] != paragraph[min(turn.end + 1, last_word)],
                not has_paragraphs,
                turn.outer is not None,
                has_paragraphs and _is_tagged(turn),
            ],
            manner=features.MANNER[
                tree.text[turn.end - 1] == "?",
                YOU in kinds,
                FIRST in kinds,
                tree.lower[turn.start + 1] in CONTINUATION_OPENERS,
            ],
        )


def _rank(entities: Sequence[Entity | None], entity: Entity) -> int:
    """The place of `entity` in `entities`, counted from 1, or 0 if it is not there."""
    return entities.index(entity) + 1 if entity in entities else 0


def _is_tagged(turn: Turn | None) -> bool:
    return bool(turn and turn.tag)
