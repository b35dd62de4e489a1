"""The evidence that a mention or a speaker is with the right character.

The probabilities of the resolver's choices are multiplied along each run of mentions, back to the
entity's last name or its first mention. An entity without a name starts a run at each noun.
"""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable
from math import log, log1p
from operator import attrgetter, itemgetter
from typing import Generic, NamedTuple, TypeVar

from narrative_spacy.coref.cast.census import NAMING_LEVELS
from narrative_spacy.coref.choices import Choice
from narrative_spacy.coref.dialogue.turns import Turn
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import FIRST, NAME, SHE, THEY, YOU, Mention
from narrative_spacy.coref.rules import Draft

CERTAIN, SUREST = 1.0, 0.99
"""The confidence in a user's correction, and the highest in anything else."""
_UNRECORDED = 0.85
"""The probability of a pronoun's or a hearer's link that has none, as coreferee's links have."""
_SUREST_IN_RUN = 0.98
"""No link within a run counts as surer, so the confidence falls along it with any resolver."""
_DISTANCE_UNIT, _LENGTH_UNIT = 10, 300
"""In words."""
_MOST_SIZE, _MOST_LENGTH, _LEAST_PROMINENCE = 6, 4.5, -6
"""The features stay within the range of the training texts."""
_START, _LAST_WORD = attrgetter("start"), itemgetter(0)


class NounEvidence(NamedTuple):
    """A name, a common noun or a stand-in."""

    bias: float
    is_name: bool
    is_first: bool  # of its entity's mentions
    is_alone: bool
    doubt: float  # 1 - the probability of its own link, or of its being new
    host_doubt: float  # the same for the host of its fragment
    is_persons_name: bool
    share_of_word: float  # of all uses of its word, those that are in its entity
    share_of_entity: float  # of its entity's names and nouns, those that have its word
    size: float  # see `_Standing`, also for `prominence` and `namelessness`
    namelessness: float
    length: float  # log(1 + the text's words / _LENGTH_UNIT)
    shortness: float  # 1 / (1 + the same)


class PronounEvidence(NamedTuple):
    """Any pronoun but the "I" of a turn's speaker and the "you" of its hearer."""

    bias: float
    is_he_or_she: bool
    is_first: bool
    doubt: float
    host_doubt: float
    carried: float  # the product of the probabilities along its run
    distance: float  # log(1 + words since the start of its run / _DISTANCE_UNIT)
    size: float
    prominence: float
    namelessness: float
    length: float
    shortness: float


class PartEvidence(NamedTuple):
    """A speaker or a hearer whom no tag names."""

    bias: float
    is_hearer: bool
    log_odds: float  # of the choice
    carried: float
    previous: float  # the probability of the previous turn's speaker
    tags: int  # the tags of nearby turns that fit the choice, if two people take turns
    prominence: float
    namelessness: float
    length: float
    shortness: float


Features = NounEvidence | PronounEvidence | PartEvidence
T = TypeVar("T")


class _Standing(NamedTuple):
    """What the whole text shows of an entity."""

    nouns: int
    """The number of its names and nouns."""
    size: float
    """log(mentions)"""
    prominence: float
    """For one person, the log of their share of all mentions of people. Otherwise 0."""
    namelessness: float
    """For one person without a name, how usual names are in the text, from 0 to 1."""


Run = tuple[int, float, int]
"""A run's last word so far, the product of its probabilities, and its first word."""


class ConfidenceEvidence(Generic[T]):
    """`found` has the `judge` of the features of each mention and of each turn's speaker.

    A speaker with a tag shares the tag's value, and "I" and "you" share those of their turn. What
    the user corrected has `CERTAIN`, and a transcript's labelled speaker has `SUREST`.
    """

    def __init__(self, draft: Draft, judge: Callable[[Features], T]) -> None:
        self._draft, self._judge, self._of = draft, judge, draft.entities.of
        self._length = min(log1p(len(draft.tree) / _LENGTH_UNIT), _MOST_LENGTH)
        self._shortness = 1 / (1 + len(draft.tree) / _LENGTH_UNIT)
        mentions, of = draft.entities.at.values(), self._of
        self._words = Counter((of[m], m.key) for m in mentions if m.kind >= NAME)
        self._standings = _Standings(draft, self._words)
        self._host_doubts = {
            mention: 1 - choice.probability
            for fragment, choice in draft.choices.hosts
            for mention in fragment
        }
        self._runs: dict[Entity, list[Run]] = defaultdict(list)
        """Each entity's run at each of its mentions, in text order."""
        self._part_runs: dict[Entity, Run] = {}
        """Each entity's run at the last turn that it spoke or heard."""
        self.found: dict[Mention | Turn, T | float] = {}
        parts = self._pronouns_of_parts()
        for mention in mentions:
            if mention not in parts:
                self._add_mention(mention)
        hearers = {turn: self._add_turn(turn) for turn in sorted(draft.dialogue.turns, key=_START)}
        for pronoun, turn in parts.items():
            self.found[pronoun] = self.found[turn] if pronoun.kind == FIRST else hearers[turn]

    def _pronouns_of_parts(self) -> dict[Mention, Turn]:
        """The turn of each "I" that is its speaker and of each "you" that is its hearer."""
        of, corrected = self._of, self._draft.corrected
        return {
            mention: turn
            for turn in self._draft.dialogue.turns
            for mention in turn.mentions
            if mention.kind in (FIRST, YOU)
            and of[mention] is (turn.speaker if mention.kind == FIRST else turn.hearer).current
            and mention not in corrected
        }

    def _add_mention(self, mention: Mention) -> None:
        draft, entity, kind, word = self._draft, self._of[mention], mention.kind, mention.head
        choice, runs = draft.choices.antecedents.get(mention), self._runs[entity]
        probability = choice.probability if choice else _UNRECORDED if kind <= THEY else 1.0
        is_first, is_corrected = not runs, mention in draft.corrected
        if kind == NAME or (kind == FIRST and entity.narrator) or is_corrected:
            run = word, 1.0, word
        elif is_first or (kind > NAME and not entity.name):
            run = word, probability, word
        else:
            _, carried, start = runs[-1]
            run = word, carried * min(probability, _SUREST_IN_RUN), start
        runs.append(run)
        nouns, size, prominence, namelessness = self._standings[entity]
        host_doubt = self._host_doubts.get(mention, 0.0)
        features: Features
        if kind >= NAME:
            uses = self._words[entity, mention.key]
            features = NounEvidence(
                1.0,
                kind == NAME,
                is_first,
                not size,
                1 - probability,
                host_doubt,
                kind == NAME and entity.animate,
                uses / max(len(draft.census.uses.get(mention.key, ())), uses),
                uses / nouns,
                size,
                namelessness,
                self._length,
                self._shortness,
            )
        else:
            features = PronounEvidence(
                1.0,
                kind <= SHE,
                is_first,
                1 - probability,
                host_doubt,
                run[1],
                log1p((word - run[2]) / _DISTANCE_UNIT),
                size,
                prominence,
                namelessness,
                self._length,
                self._shortness,
            )
        self.found[mention] = CERTAIN if is_corrected else self._judge(features)

    def _add_turn(self, turn: Turn) -> T | float:
        """Add the value of a turn's speaker, and return that of its hearer."""
        choices, tag, found = self._draft.choices, turn.tag, self.found
        named, addressed = (tag.speaker, tag.hearer) if tag else (None, None)
        speaker = self._part(turn, named, choices.speakers.get(turn), is_hearer=False)
        if turn in self._draft.corrected:
            speaker = CERTAIN
        elif tag and turn.is_labelled:
            speaker = found[tag.speaker] = SUREST
        found[turn] = speaker
        return self._part(turn, addressed, choices.hearers.get(turn), is_hearer=True)

    def _part(
        self, turn: Turn, named: Mention | None, choice: Choice | None, *, is_hearer: bool
    ) -> T | float:
        """The value of a speaker or a hearer. `named` is their mention in the turn's tag."""
        entity = (turn.hearer if is_hearer else turn.speaker).current
        runs, word = self._runs[entity], named.head if named else turn.start
        place = bisect(runs, word, key=_LAST_WORD)
        run = runs[place - 1] if place else (-1, 1.0, word)
        if named is not None and named in self.found:
            self._part_runs[entity] = (turn.start, *run[1:])
            return self.found[named]
        probability = min(choice.probability if choice else _UNRECORDED, SUREST)
        _, carried, start = max(run, self._part_runs.get(entity, run))
        self._part_runs[entity] = turn.start, carried * probability, start
        before, after = turn.previous, turn.following
        previous = self._draft.choices.speakers.get(before) if before else None
        near = (
            (before, after)
            if is_hearer
            else (before and before.previous, after and after.following)
        )
        standing = self._standings[entity]
        return self._judge(
            PartEvidence(
                bias=1.0,
                is_hearer=is_hearer,
                log_odds=log(probability / (1 - probability)),
                carried=carried * probability,
                previous=previous.probability if previous else 1.0,
                tags=sum(
                    self._of[each.tag.speaker] is entity for each in near if each and each.tag
                ),
                prominence=standing.prominence,
                namelessness=standing.namelessness,
                length=self._length,
                shortness=self._shortness,
            )
        )


class _Standings(dict[Entity, _Standing]):
    """Computes an entity's standing when it is first asked for."""

    def __init__(self, draft: Draft, words: Counter[tuple[Entity, str]]) -> None:
        self._nouns: Counter[Entity] = Counter()
        for (entity, _), uses in words.items():
            self._nouns[entity] += uses
        self._people = 1 + sum(entity.animate for entity in draft.entities.of.values())
        self._naming = draft.census.naming / (NAMING_LEVELS - 1)

    def __missing__(self, entity: Entity) -> _Standing:
        mentions, prominence, namelessness = len(entity.mentions) or 1, 0.0, 0.0
        if entity.animate and not entity.plural:
            prominence = max(log(mentions / self._people), _LEAST_PROMINENCE)
            namelessness = 0.0 if entity.name or entity.narrator else self._naming
        size = min(log(mentions), _MOST_SIZE)
        nouns = self._nouns.get(entity, 0)
        standing = self[entity] = _Standing(nouns, size, prominence, namelessness)
        return standing
