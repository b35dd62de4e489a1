"""The people around a turn of speech, as options for its speaker or its hearer."""

from bisect import bisect_left
from collections import Counter
from operator import attrgetter
from typing import NamedTuple

from narrative_spacy.coref.dialogue.turns import Dialogue, Turn
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import NAME, SHE, Mention
from narrative_spacy.coref.network import MANY, Options, feature_names

_RECALL, _FORESIGHT = 40, 6
"""Mentions of the narration, before and after a turn, that are searched for people present."""
_PRESENT = 4
_TURNS = 6
"""Turns searched in each direction."""
_HEARD = 1.5
"""In log odds: a speech nearly always has a hearer among those present."""
_HEAD = attrgetter("head")
_REPLIES = frozenset("yes no oh well why nay aye ay ah certainly indeed very all what".split())


class PartFeatures(NamedTuple):
    """One person as the speaker, or the hearer, of a turn."""

    part_in_previous_turn: int
    part_and_reply: int
    part_in_next_turn: int
    recent_speaker: int
    alternation: int
    size: int
    turns_spoken: int
    plural_or_thing: int
    spoken_of: int
    called: int
    nearness: int
    role_before: int
    role_after: int
    narrator: int


FEATURES = feature_names(speaker=PartFeatures, hearer=PartFeatures)


class Scene:
    def __init__(self, dialogue: Dialogue, turn: Turn, spoke: Counter[Entity]) -> None:
        self.tree, self.of = dialogue.tree, dialogue.entities.of
        self.turn, self.spoke = turn, spoke
        narration = dialogue.spoken[turn.outer]
        start = bisect_left(narration, turn.start, key=_HEAD)
        end = bisect_left(narration, turn.end, start, key=_HEAD)
        self.before = narration[max(0, start - _RECALL) : start][::-1]
        self.after = narration[end : end + _FORESIGHT]

    def options(self, hearer: bool) -> tuple[list[Entity], Options]:
        """Each feature has two copies, one for speakers and one for hearers; the other is 0."""
        turn, of, tree = self.turn, self.of, self.tree
        previous, following = turn.previous, turn.following
        called = of[turn.vocative] if turn.vocative else None
        last = [previous.speaker.current, previous.hearer.current] if previous else []
        coming = self._known_parts(following)
        recent = self._recent_speakers()
        ahead = self._alternation()
        before, after = self._present(self.before, _PRESENT), self._present(self.after, 2)
        barred = turn.speaker.current if hearer else last[0] if self._someone_else() else None
        found = dict.fromkeys((called, *last, *recent, *coming, *ahead, *before, *after))
        candidates = [entity for entity in found if entity and entity is not barred]

        spoken_of = {of[m]: m.kind for m in turn.mentions if m is not turn.vocative}
        gap, next_gap = turn.gap, following.gap if following else 0
        asked = bool(previous and tree.text[previous.end - 1] == "?")
        reply = asked + 2 * (tree.lower[turn.start + 1] in _REPLIES)
        if hearer:
            reply = int(bool(last) and last[0] is barred)
        unfinished = bool(previous and previous.end - previous.start < 10)
        nearest = [entity for entity in before if entity is not barred]
        rows = [bytes((1 + gap,)).ljust(len(PartFeatures._fields), b"\0")]
        for entity in candidates:
            earlier, later, kind = before.get(entity), after.get(entity), spoken_of.get(entity)
            was = last.index(entity) + 1 if entity in last else 0
            will = coming.index(entity) + 1 if entity in coming else 0
            row = PartFeatures(
                part_in_previous_turn=8 + 3 * gap + was,
                part_and_reply=1 + 3 * reply + was + 12 * (unfinished and gap == 2),
                part_in_next_turn=1 + 3 * next_gap + will,
                recent_speaker=1 + recent.index(entity) if entity in recent else 0,
                alternation=ahead.get(entity, 0),
                size=1 + min(MANY[len(entity.mentions)] // 2, 4),
                turns_spoken=1 + min(self.spoke[entity], 2) + 3 * entity.narrated,
                plural_or_thing=1 + bool(entity.plural) + 2 * (not entity.animate),
                spoken_of=0 if kind is None else 1 if kind <= SHE else 2 if kind == NAME else 3,
                called=(
                    (3 if entity is called else 1 + called.agrees(entity)) + 3 * bool(called.name)
                    if called
                    else 0
                ),
                nearness=1 + nearest.index(entity) + _PRESENT * (gap in (1, 2)) if earlier else 0,
                role_before=self._standing(earlier, turn.start - 1, gap),
                role_after=self._standing(later, min(turn.end + 1, len(tree) - 1), next_gap),
                narrator=entity.narrator,
            )
            rows.append(bytes(row))
        blank = bytes(len(rows[0]))
        features = blank + blank.join(rows) if hearer else blank.join(rows) + blank
        return candidates, Options(len(rows), features, [], -_HEARD * hearer)

    def _known_parts(self, turn: Turn | None) -> tuple[Entity | None, ...]:
        """The speaker and the hearer that a later turn's own words give."""
        if not turn:
            return ()
        hearer = turn.vocative or (turn.tag.hearer if turn.tag else None)
        return turn.speaker.current if turn.tag else None, self.of[hearer] if hearer else None

    def _recent_speakers(self) -> list[Entity]:
        speakers: list[Entity] = []
        turn = self.turn.previous
        while turn and len(speakers) < _TURNS:
            speakers.append(turn.speaker.current)
            turn = turn.previous
        return list(dict.fromkeys(speakers))[:3]

    def _alternation(self) -> dict[Entity, int]:
        """If two people take turns from here on: 1 for who speaks now, 2 for who hears, else 3."""
        parts: dict[Entity, int] = {}
        turn, regular = self.turn.following, True
        for step in range(1, _TURNS):
            if not turn:
                break
            regular = regular and (turn.gap == 1 or (turn.gap == 2 and turn.tag is not None))
            for part, entity in enumerate(self._known_parts(turn)):
                if entity:
                    parts.setdefault(entity, 1 + (step + part) % 2 if regular else 3)
            turn = turn.following
        return parts

    def _present(self, mentions: list[Mention], most: int) -> dict[Entity, Mention]:
        """The nearest people among `mentions`, each as a subject if that sentence has it as one."""
        sentence, dep = self.tree.sentence, self.tree.dep
        present: dict[Entity, Mention] = {}
        for mention in mentions:
            entity = self.of[mention]
            if nearer := present.get(entity):
                if dep[mention.head] == "nsubj" and sentence[mention.head] == sentence[nearer.head]:
                    present[entity] = mention
            elif len(present) < most and (entity.animate or entity in self.spoke):
                present[entity] = mention
        return present

    def _standing(self, mention: Mention | None, beside: int, gap: int) -> int:
        """A mention's role, and whether it is in the sentence of narration next to the turn."""
        if not mention:
            return 0
        tree, word = self.tree, mention.head
        main = tree.dep[tree.head[word]] in ("ROOT", "conj")
        role = 1 + main if tree.dep[word] == "nsubj" else 3 + (tree.dep[word] == "poss")
        return role + 4 * (gap not in (1, 2) and tree.sentence[word] == tree.sentence[beside])

    def _someone_else(self) -> bool:
        """A quotation that opens a paragraph straight after a speech has another speaker."""
        turn, paragraph = self.turn, self.tree.paragraph
        return turn.gap == 1 or (
            turn.gap == 2 and paragraph[turn.start - 1] != paragraph[turn.start]
        )
