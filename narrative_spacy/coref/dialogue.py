"""I, we and you: the narrator outside quotations, the speaker and the hearer inside them."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field

from narrative_spacy.coref.entities import Entities, Entity
from narrative_spacy.coref.mentions import FIRST, NAME, SHE, WE, YOU, Mention
from narrative_spacy.coref.quotes import STOPS, Quote, find_quotes, quote_of_words
from narrative_spacy.coref.speech_tags import Tag, tag_after, tag_before, vocative
from narrative_spacy.parsing.tree import Tree

_PAUSE = 120
"""Words of narration that end a conversation."""
_RECALL = 60
"""Mentions searched for someone who is present."""


@dataclass(slots=True, eq=False)
class Turn:
    """Quotations that one person speaks in a row."""

    start: int
    end: int
    outer: Quote | None
    tag: Tag | None
    previous: "Turn | None"
    """In the same conversation, as is `following`."""
    following: "Turn | None" = None
    mentions: list[Mention] = field(default_factory=list)
    vocative: Mention | None = None
    speaker: Entity = field(default_factory=Entity)
    hearer: Entity = field(default_factory=Entity)


class Dialogue:
    """A document's quotations, grouped into turns."""

    def __init__(self, tree: Tree, entities: Entities) -> None:
        self.tree, self.entities = tree, entities
        quotes = find_quotes(tree)
        self.quote_of = quote_of_words(tree, quotes)
        self.spoken: dict[Quote | None, list[Mention]] = defaultdict(list)
        for mention in entities.mentions:
            self.spoken[self.quote_of[mention.head]].append(mention)
        levels: dict[Quote | None, list[Quote]] = defaultdict(list)
        for quote in quotes:
            levels[quote.outer].append(quote)
        self.turns = [turn for outer, level in levels.items() for turn in self._turns(outer, level)]

    def link_narrator(self) -> None:
        for kind in (FIRST, WE, YOU):
            self._join([m for m in self.spoken[None] if m.kind == kind])

    def link_speakers(self) -> None:
        """Run this last: it needs to know who "he said" is."""
        of = self.entities.of
        for turn in self.turns:
            if turn.tag:
                turn.speaker = of[turn.tag.speaker]
        plurals: dict[Entity, Entity] = {}
        for turn in self.turns:
            if not turn.tag:
                turn.speaker = self._speaker(turn) or turn.speaker
            turn.hearer = self._hearer(turn) or turn.hearer
            self._join([m for m in turn.mentions if m.kind == FIRST], turn.speaker)
            self._join([m for m in turn.mentions if m.kind == YOU], turn.hearer)
            if turn.vocative and len(of[turn.vocative].mentions) == 1:
                self._join([turn.vocative], turn.hearer)
            if we := [m for m in turn.mentions if m.kind == WE]:
                speaker = turn.speaker.current
                self._join(we, speaker if speaker.plural else plurals.get(speaker))
                plurals[speaker] = of[we[0]]

    def _join(self, mentions: list[Mention], entity: Entity | None = None) -> None:
        for mention in mentions[1:]:
            self.entities.link(mentions[0], mention)
        if mentions and entity:
            self.entities.merge(entity.current, self.entities.of[mentions[0]])

    def _turns(self, outer: Quote | None, quotes: list[Quote]) -> list[Turn]:
        tree, at = self.tree, self.entities.at
        starts = [quote.start for quote in quotes[1:]] + [outer.end if outer else len(tree)]
        turns: list[Turn] = []
        after = None
        for quote, limit in zip(quotes, starts, strict=True):
            last = turns[-1] if turns else None
            gap = last.end + 1 if last else outer.start + 1 if outer else 0
            interrupted = after is not None
            after = tag_after(tree, at, quote, limit)
            one_sentence = STOPS.isdisjoint(tree.text[gap : quote.start - 1])
            if last and interrupted and one_sentence and tree.text[quote.start - 1] not in STOPS:
                tag = None  # "Yes," said he, "I will."
                same = gap < quote.start
            else:
                tag = after or tag_before(tree, at, quote, gap)
                same = bool(
                    last and not tag and self._goes_on(last, quote, interrupted, one_sentence)
                )
            if last and same:
                last.end = quote.end
            else:
                previous = last if last and quote.start - last.end < _PAUSE else None
                turns.append(Turn(quote.start, quote.end, outer, tag, previous))
                if previous:
                    previous.following = turns[-1]
            turn = turns[-1]
            turn.mentions += self.spoken[quote]
            turn.vocative = turn.vocative or vocative(tree, quote, self.spoken[quote])
        return turns

    def _goes_on(self, last: Turn, quote: Quote, interrupted: bool, one_sentence: bool) -> bool:
        """Whether an untagged quotation has the speaker of the one before it."""
        paragraph = self.tree.paragraph
        if quote.continues:
            return True
        if quote.start == last.end + 1 or paragraph[last.end] != paragraph[quote.start]:
            return False
        return (interrupted and one_sentence) or (paragraph[-1] > 0 and quote.start - last.end < 30)

    def _speaker(self, turn: Turn) -> Entity | None:
        tree, of = self.tree, self.entities.of
        called = of[turn.vocative] if turn.vocative else None
        previous = turn.previous
        # The one who acts just before it: Tom rose. "I must go."
        actor = None
        for mention in self._before(turn):
            word = mention.head
            if tree.paragraph[word] != tree.paragraph[turn.start]:
                break
            if (previous and word < previous.end) or tree.sentence[word] < tree.sentence[
                turn.start - 1
            ]:
                break
            if tree.dep[word] == "nsubj" and _can_talk(of[mention]) and of[mention] is not called:
                actor = of[mention]
        if actor:
            return actor
        if previous:
            return previous.hearer.current if previous.hearer.current is not called else None
        present = (of[m] for m in self._before(turn) if tree.dep[m.head] == "nsubj")
        return next((e for e in present if _can_talk(e) and e is not called), None)

    def _hearer(self, turn: Turn) -> Entity | None:
        of = self.entities.of
        speaker = turn.speaker.current
        called = of[turn.vocative] if turn.vocative else None
        if turn.tag and turn.tag.hearer:
            return of[turn.tag.hearer]
        if called and called.name and called is not speaker and len(called.mentions) > 1:
            return called
        choices = []
        if previous := turn.previous:
            other = previous.speaker.current is not speaker
            choices.append(previous.speaker if other else previous.hearer)
        following = turn.following
        if following and following.tag:
            choices.append(following.speaker)
        elif following and following.following and following.following.following:
            third = following.following.following
            choices += [third.speaker] if third.tag else []
        choices += [of[m] for m in self._before(turn) if _can_talk(of[m])]
        spoken_of = {of[m] for m in turn.mentions if m.kind <= SHE or m.kind == NAME} - {called}
        for choice in choices:
            entity = choice.current
            if entity is not speaker and entity not in spoken_of:
                if not called or called.agrees(entity):
                    return entity
        return called if called is not speaker else None

    def _before(self, turn: Turn) -> list[Mention]:
        """The narration's mentions before `turn`, nearest first."""
        narration = self.spoken[turn.outer]
        end = bisect_left(narration, turn.start, key=_head)
        return narration[max(0, end - _RECALL) : end][::-1]


def _head(mention: Mention) -> int:
    return mention.head


def _can_talk(entity: Entity) -> bool:
    return entity.animate and not entity.plural
