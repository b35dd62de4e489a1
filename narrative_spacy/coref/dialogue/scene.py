"""The people around a turn of speech, as options for its speaker or its hearer."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from narrative_spacy.coref.dialogue.turns import Dialogue, Turn
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import FIRST, NAME, NOUN, SHE, YOU, Mention
from narrative_spacy.coref.network import FEW, MANY, Options, feature_names
from narrative_spacy.english.dependencies import SUBJECTS
from narrative_spacy.english.verbs import SPEECH_VERBS

_RECALL, _FORESIGHT = 50, 14
"""Mentions of the narration, before and after a turn, that are searched for people present."""
_PRESENT = 5
_TURNS = 8
"""Turns searched in each direction."""
_HEARD = 0.5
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
    beat_before: int  # see `Scene._beats`
    beat_after: int
    part_two_turns_ago: int
    turns_since_speaking: int
    turns_until_tagged: int
    called_nearby: int  # by name, in the turn before or after
    next_tag_fits: int  # whether a "said she" in the next turn can be this person
    tag_after_next_fits: int
    neighbours_address_fits: int  # the same for a "sir" in the turns before and after
    narrated_before: int
    narrated_after: int
    words_since_narrated: int
    habit: int  # of using this turn's vocative, or of being called by it
    familiarity: int  # with the other party
    named_nearby: int  # spoken of in the turn before or after
    standing: int  # a person, named, and the speaker of tagged turns


class TurnFeatures(NamedTuple):
    """The turn itself, which is the same for every person."""

    length: int
    last_length: int
    layout: int
    manner: int


FEATURES = feature_names(
    speaker=PartFeatures, speech=TurnFeatures, hearer=PartFeatures, heard=TurnFeatures
)


class Acquaintance:
    """Who has spoken to whom so far, and by what names."""

    def __init__(self, dialogue: Dialogue) -> None:
        self.of = dialogue.entities.of
        self.turns: Counter[Entity] = Counter()
        self.latest: dict[Entity, Turn] = {}
        """In order of their latest turn."""
        self.talks: Counter[tuple[Entity, Entity]] = Counter()
        self.calls: Counter[tuple[Entity | None, tuple]] = Counter()
        """How often a speaker, or anyone, uses a vocative in a tagged turn."""
        self.answers_to: Counter[tuple[Entity, tuple]] = Counter()
        self.tagged = Counter(self.of[turn.tag.speaker] for turn in dialogue.turns if turn.tag)
        for turn in dialogue.turns:
            if turn.tag and (speaker := self.of[turn.tag.speaker]).is_person and turn.vocative:
                self.calls.update([(speaker, _address(turn)), (None, _address(turn))])

    def add(self, turn: Turn) -> None:
        speaker, hearer = turn.speaker.current, turn.hearer.current
        self.turns[speaker] += 1
        self.latest.pop(speaker, None)
        self.latest[speaker] = turn
        self.talks.update([(speaker, hearer), (hearer, speaker)])
        self.answers_to[hearer, _address(turn)] += 1


def _address(turn: Turn) -> tuple:
    return (turn.vocative.title, turn.vocative.key) if turn.vocative else ()


class Scene:
    def __init__(self, dialogue: Dialogue, turn: Turn, acquaintance: Acquaintance) -> None:
        self.tree, self.of = dialogue.tree, dialogue.entities.of
        self.turn, self.acquaintance = turn, acquaintance
        narration = dialogue.spoken[turn.outer]
        start = bisect_left(narration, turn.start, key=_HEAD)
        end = bisect_left(narration, turn.quotes[0].end, start, key=_HEAD)
        self.before = narration[max(0, start - _RECALL) : start][::-1]
        self.after = narration[end : end + _FORESIGHT]

    def options(self, hearer: bool) -> tuple[list[Entity], Options]:
        """Each feature has two copies, one for speakers and one for hearers; the other is 0."""
        turn, of, tree, known = self.turn, self.of, self.tree, self.acquaintance
        previous, following = turn.previous, turn.following
        called = of[turn.vocative] if turn.vocative else None
        last, second_last = _parts(previous), _parts(previous and previous.previous)
        coming = self._known_parts(following)
        recent = self._recent_speakers()
        ahead, tagged = self._alternation()
        before, after = self._present(self.before, _PRESENT), self._present(self.after, 3)
        barred = turn.speaker.current if hearer else last[0] if self._someone_else() else None
        lately = (speaker.current for speaker in islice(reversed(known.latest), 3))
        narrators = (of[mention] for mention in self.before if mention.kind == FIRST)
        found = (called, *last, *recent, *coming, *ahead, *before, *after, *lately, *narrators)
        candidates = [entity for entity in dict.fromkeys(found) if entity and entity is not barred]
        # A cast file may list a "Sir" or a "Dad", whom the narration knows by another name.
        candidates = [each for each in candidates if each.narrated or not each.character]

        spoken_of = {of[m]: m.kind for m in turn.mentions if m is not turn.vocative}
        gap, next_gap = turn.gap, following.gap if following else 0
        asked = bool(previous and tree.text[previous.end - 1] == "?")
        reply = asked + 2 * (tree.lower[turn.start + 1] in _REPLIES)
        if hearer:
            reply = int(bool(last) and last[0] is barred)
        unfinished = bool(previous and previous.end - previous.start < 10)
        nearest = [entity for entity in before if entity is not barred]
        beats = self._beats(self.before, turn.start), self._beats(self.after, turn.end)
        counts = [Counter(of[mention] for mention in side) for side in (self.before, self.after)]
        named = [self._named_in(other) for other in (previous, following)]
        addressed = [other.vocative if other else None for other in (previous, following)]
        partner = barred if hearer else called if called and called.name else last and last[0]
        address, regular = _address(turn), bool(previous and gap <= 2 and previous.gap <= 2)
        shared = bytes(self._shape())
        rows = [bytes((1 + gap,)).ljust(len(PartFeatures._fields), b"\0") + shared]
        for entity in candidates:
            earlier, later, kind = before.get(entity), after.get(entity), spoken_of.get(entity)
            was, will = _place(last, entity), _place(coming, entity)
            spoke = known.latest.get(entity)
            if hearer:
                habit = 1 + FEW[known.answers_to[entity, address]]
            else:
                habit = (
                    1 + min(known.calls[entity, address], 4) + 5 * (known.calls[None, address] > 3)
                )
            row = PartFeatures(
                part_in_previous_turn=8 + 3 * gap + was,
                part_and_reply=1 + 3 * reply + was + 12 * (unfinished and gap == 2),
                part_in_next_turn=1 + 3 * next_gap + will,
                recent_speaker=_place(recent, entity),
                alternation=ahead.get(entity, 0),
                size=1 + MANY[len(entity.mentions)] // 2,
                turns_spoken=1 + min(known.turns[entity], 2) + 3 * entity.narrated,
                plural_or_thing=1 + bool(entity.plural) + 2 * (not entity.animate),
                spoken_of=0 if kind is None else 1 if kind <= SHE else 2 if kind == NAME else 3,
                called=(3 if entity is called else 1 + called.agrees(entity))
                + 3 * bool(called.name)
                if called
                else 0,
                nearness=min(_place(nearest, entity), 4) + 4 * (gap in (1, 2)) if earlier else 0,
                role_before=self._standing(earlier, turn.start - 1, gap),
                role_after=self._standing(later, min(turn.end + 1, len(tree) - 1), next_gap),
                narrator=entity.narrator,
                beat_before=beats[0].get(entity, 0),
                beat_after=beats[1].get(entity) or beats[1].get(entity.sex, 0),
                part_two_turns_ago=1
                + _place(second_last, entity)
                + 3 * regular
                + 6 * _is_tagged(previous),
                turns_since_speaking=1 + MANY[turn.number - spoke.number] if spoke else 0,
                turns_until_tagged=tagged.get(entity, 0),
                called_nearby=sum(n for n, m in enumerate(addressed, 1) if m and of[m] is entity),
                next_tag_fits=self._tag_fits(following, entity),
                tag_after_next_fits=self._tag_fits(following and following.following, entity),
                neighbours_address_fits=3 * self._fits(addressed[0], entity)
                + self._fits(addressed[1], entity),
                narrated_before=FEW[counts[0][entity]],
                narrated_after=FEW[counts[1][entity]],
                words_since_narrated=1 + MANY[turn.start - earlier.head] if earlier else 0,
                habit=habit if address else 0,
                familiarity=1 + MANY[known.talks[entity, partner]] // 2 if partner else 0,
                named_nearby=(entity in named[0]) + 2 * (entity in named[1]),
                standing=1
                + entity.is_person
                + 2 * bool(entity.name)
                + 4 * min(MANY[known.tagged[entity]] // 3, 4),
            )
            rows.append(bytes(row) + shared)
        blank = bytes(len(rows[0]))
        features = blank + blank.join(rows) if hearer else blank.join(rows) + blank
        return candidates, Options(len(rows), features, [], -_HEARD * hearer)

    def _shape(self) -> TurnFeatures:
        turn, tree, previous = self.turn, self.tree, self.turn.previous
        paragraph, last = tree.paragraph, len(tree) - 1
        kinds = {mention.kind for mention in turn.mentions}
        return TurnFeatures(
            length=1 + MANY[turn.end - turn.start],
            last_length=1 + MANY[previous.end - previous.start] if previous else 0,
            layout=1
            + (paragraph[turn.start] != paragraph[turn.start - 1])
            + 2 * (paragraph[turn.end] != paragraph[min(turn.end + 1, last)])
            + 4 * (not paragraph[last])
            + 8 * (turn.outer is not None)
            + 16 * _is_tagged(turn) * bool(paragraph[last]),
            manner=1
            + (tree.text[turn.end - 1] == "?")
            + 2 * (YOU in kinds)
            + 4 * (FIRST in kinds)
            + 8 * (tree.lower[turn.start + 1] in ("and", "but", "besides", "for")),
        )

    def _known_parts(self, turn: Turn | None) -> tuple[Entity | None, ...]:
        """The speaker and the hearer that a later turn's own words name."""
        if not turn:
            return ()
        mentions = turn.tag and turn.tag.speaker, turn.vocative or (turn.tag and turn.tag.hearer)
        entities = (self.of[mention] if mention else None for mention in mentions)
        return tuple(e if e and (e.name or len(e.mentions) > 1) else None for e in entities)

    def _recent_speakers(self) -> list[Entity]:
        speakers: list[Entity] = []
        turn = self.turn.previous
        while turn and len(speakers) < _TURNS:
            speakers.append(turn.speaker.current)
            turn = turn.previous
        return list(dict.fromkeys(speakers))[:4]

    def _alternation(self) -> tuple[dict[Entity, int], dict[Entity, int]]:
        """If two people take turns from here on: 1 for who speaks now, 2 for who hears, else 3.

        Beside that, how many turns ahead each is first named as a speaker, or after them a hearer.
        """
        parts: dict[Entity, int] = {}
        steps: dict[Entity, int] = {}
        turn, regular = self.turn.following, True
        for step in range(1, _TURNS):
            if not turn:
                break
            regular = regular and turn.gap <= 2
            for part, entity in enumerate(self._known_parts(turn)):
                if entity:
                    parts.setdefault(entity, 1 + (step + part) % 2 if regular else 3)
                    steps.setdefault(entity, step + _TURNS * part + 2 * _TURNS * regular)
            turn = turn.following
        return parts, steps

    def _tag_fits(self, turn: Turn | None, entity: Entity) -> int:
        fits = self._fits(turn.tag.speaker, entity) if turn and turn.tag else 0
        return fits + 3 * (turn.gap <= 2) if turn else 6

    def _fits(self, mention: Mention | None, entity: Entity) -> int:
        """For a pronoun or a noun yet to be read: 1 if it cannot be `entity`, and 2 if it can."""
        if not mention or mention.kind == NAME:
            return 0
        own = self.of[mention]
        if mention.kind == NOUN and entity.mentions and own is not entity:
            if any(other.key == mention.key for other in entity.mentions[:3]):
                return 2
            return 1 if own.differs_in_sex(entity) else 2 * bool(own.sex)
        return 1 + (own is entity or (own.agrees(entity) and not own.differs_in_sex(entity)))

    def _named_in(self, turn: Turn | None) -> set[Entity]:
        mentions = turn.mentions if turn else ()
        return {
            self.of[m]
            for m in mentions
            if turn and m is not turn.vocative and not FIRST <= m.kind <= YOU
        }

    def _present(self, mentions: list[Mention], most: int) -> dict[Entity, Mention]:
        """The nearest people among `mentions`, each as a subject if that sentence has it as one."""
        sentence, dep, turns = self.tree.sentence, self.tree.dep, self.acquaintance.turns
        present: dict[Entity, Mention] = {}
        for mention in mentions:
            entity = self.of[mention]
            if nearer := present.get(entity):
                if dep[mention.head] == "nsubj" and sentence[mention.head] == sentence[nearer.head]:
                    present[entity] = mention
            elif len(present) < most and (entity.animate or entity in turns):
                known = entity.met or entity.name or len(entity.mentions) > 1
                if known or mention.kind == NOUN:
                    present[entity] = mention
        return present

    def _beats(self, mentions: list[Mention], edge: int) -> dict[Entity | int, int]:
        """Each person's part in the narration that touches the turn, on one side of it.

        It is the subject of the nearest sentence, a subject further off, or neither. That sentence
        is in the turn's paragraph or in the next one, and its verb may be one of speaking.
        """
        tree, turn = self.tree, self.turn
        neighbour = turn.previous if edge == turn.start else turn.following
        beats: dict[Entity | int, int] = {}
        nearest = None
        for mention in mentions:
            word = mention.head
            apart = abs(tree.paragraph[word] - tree.paragraph[edge])
            if apart > 1 or (neighbour and abs(word - edge) > abs(neighbour.start - edge)):
                break
            nearest = tree.sentence[word] if nearest is None else nearest
            verb, entity = tree.head[word], self.of[mention]
            leads = tree.dep[word] in SUBJECTS and tree.dep[verb] in ("ROOT", "conj")
            role = 1 if not leads else 3 if tree.sentence[word] == nearest else 2
            verbs = [verb, *tree.dependents(verb, ("conj", "xcomp"))] if leads else []
            speaks = any(tree.lemma[each] in SPEECH_VERBS for each in verbs)
            theirs = bool(
                neighbour and apart and tree.paragraph[word] == tree.paragraph[neighbour.start]
            )
            if mention.kind <= SHE and not entity.met:  # yet to be read, so it goes by its gender
                beats.setdefault(mention.gender, 24 + role + 4 * bool(apart))
            elif role > beats.get(entity, 0) % 4:
                beats[entity] = role + 4 * speaks + 8 * (apart + theirs)
        return beats

    def _standing(self, mention: Mention | None, beside: int, gap: int) -> int:
        """A mention's role, and whether it is in the sentence of narration next to the turn."""
        if not mention:
            return 0
        tree, word = self.tree, mention.head
        main = tree.dep[tree.head[word]] in ("ROOT", "conj")
        role = 1 + main if tree.dep[word] == "nsubj" else 3 + (tree.dep[word] == "poss")
        return role + 4 * (gap not in (1, 2) and tree.sentence[word] == tree.sentence[beside])

    def _someone_else(self) -> bool:
        """A quotation that opens a paragraph straight after a tagged speech has another speaker."""
        turn, paragraph = self.turn, self.tree.paragraph
        opens = turn.gap == 1 or (
            turn.gap == 2 and paragraph[turn.start - 1] != paragraph[turn.start]
        )
        return opens and _is_tagged(turn.previous)


def _parts(turn: Turn | None) -> list[Entity]:
    return [turn.speaker.current, turn.hearer.current] if turn else []


def _place(entities: Sequence[Entity | None], entity: Entity) -> int:
    """Counted from 1, with 0 for none."""
    return entities.index(entity) + 1 if entity in entities else 0


def _is_tagged(turn: Turn | None) -> bool:
    return bool(turn and turn.tag)
