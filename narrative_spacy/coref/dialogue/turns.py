"""A document's quotations, grouped into the turns of its conversations."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from narrative_spacy.coref.dialogue.quotes import Quotation, find_quotes, quote_of_words
from narrative_spacy.coref.dialogue.speech_tags import (
    Tag,
    signature,
    tag_after,
    tag_before,
    vocative,
)
from narrative_spacy.coref.entities import Entities, Entity
from narrative_spacy.coref.mentions import Mention
from narrative_spacy.english.quotation import STOPS
from narrative_spacy.parsing.tree import Tree

_SILENCE = 250
"""Words of narration that end a conversation."""
_ASIDE = 30
"""Words of narration, within one paragraph, that do not end a turn."""
_TALE = 60
"""Words that make a speech a tale, which goes on past a chapter's heading."""


@dataclass(slots=True, eq=False)
class Turn:
    """Quotations that one person certainly speaks in a row."""

    start: int
    end: int
    outer: Quotation | None
    tag: Tag | None
    previous: "Turn | None"
    """In the same conversation, as is `following`."""
    gap: int
    """Since `previous`: 0 without one, 1 for no narration, 2 for only a tag, up to 6 for more."""
    following: "Turn | None" = None
    mentions: list[Mention] = field(default_factory=list)
    vocative: Mention | None = None
    speaker: Entity = field(default_factory=Entity)
    hearer: Entity = field(default_factory=Entity)
    quotes: list[Quotation] = field(default_factory=list)
    number: int = 0
    """Among the turns of its level of quotation."""


class Dialogue:
    def __init__(self, tree: Tree, entities: Entities, headings: Sequence[range] = ()) -> None:
        self.tree, self.entities, self._headings = tree, entities, set(headings)
        quotes = find_quotes(tree)
        self.quote_of = quote_of_words(tree, quotes)
        self.spoken: dict[Quotation | None, list[Mention]] = defaultdict(list)
        """The mentions of each quotation, and under `None` those of the narration."""
        for mention in entities.mentions:
            self.spoken[self.quote_of[mention.head]].append(mention)
        for mention in self.spoken[None]:
            entities.of[mention].narrated = True
        levels: dict[Quotation | None, list[Quotation]] = defaultdict(list)
        for quote in quotes:
            levels[quote.outer].append(quote)
        self.turns = [turn for outer, level in levels.items() for turn in self._turns(outer, level)]
        self.outer_turns = [turn for turn in self.turns if turn.outer is None]

    def join(self, mentions: list[Mention], kind: int, to: Entity | None) -> Entity | None:
        """Join the pronouns of one kind to each other and `to` an entity, and give their entity."""
        pronouns = [mention for mention in mentions if mention.kind == kind]
        if not pronouns:
            return None
        for pronoun in pronouns[1:]:
            self.entities.link(pronouns[0], pronoun)
        if to:
            self.entities.merge(to.current, self.entities.of[pronouns[0]])
        return self.entities.of[pronouns[0]]

    def _turns(self, outer: Quotation | None, quotes: list[Quotation]) -> list[Turn]:
        tree, at = self.tree, self.entities.at
        limits = [quote.start for quote in quotes[1:]] + [outer.end if outer else len(tree)]
        turns: list[Turn] = []
        after = None
        for quote, limit in zip(quotes, limits, strict=True):
            last = turns[-1] if turns else None
            gap = last.end + 1 if last else outer.start + 1 if outer else 0
            # "Yes," said he, "I will."
            same = after is not None and STOPS.isdisjoint(tree.text[gap : quote.start])
            after = tag_after(tree, at, quote, limit)
            tag = after or tag_before(tree, at, quote, gap)
            if last and same and tag and tag.speaker.head > gap and _another(last, tag):
                same = False  # "Yes," said he, and she answered, "No."
            if last and (same or (not tag and self._goes_on(last, quote))):
                last.end = quote.end
            else:
                previous = last if last and quote.start - last.end < _SILENCE else None
                turns.append(
                    Turn(quote.start, quote.end, outer, tag, previous, self._gap(previous, quote))
                )
                if previous:
                    previous.following = turns[-1]
            turn = turns[-1]
            turn.mentions += self.spoken[quote]
            turn.quotes.append(quote)
            turn.number = len(turns) - 1
            if signed := signature(tree, quote, self.spoken[quote]):
                turn.tag = Tag(signed, turn.tag.hearer if turn.tag else None, speaks=False)
            called = vocative(tree, quote, [m for m in self.spoken[quote] if m is not signed])
            if called and (not turn.vocative or called.kind < turn.vocative.kind):
                turn.vocative = called
        return turns

    def _gap(self, last: Turn | None, quote: Quotation) -> int:
        if not last or quote.start == last.end + 1:
            return int(last is not None)
        stops = sum(word in STOPS for word in self.tree.text[last.end + 1 : quote.start - 1])
        if not stops and last.tag and last.tag.speaker.head > last.end:
            return 2
        return 3 + min(stops, 3)

    def _goes_on(self, last: Turn, quote: Quotation) -> bool:
        """Whether the layout gives an untagged quotation to the speaker of the one before it."""
        paragraph = self.tree.paragraph
        if last.end - last.start > _TALE and range(last.end + 1, quote.start) in self._headings:
            return True
        one_paragraph = paragraph[-1] > 0 and paragraph[last.end] == paragraph[quote.start]
        return quote.continues or (one_paragraph and 1 < quote.start - last.end < _ASIDE)


def _another(last: Turn, tag: Tag) -> bool:
    """Whether `tag` has a verb of speaking and a subject that the tag of `last` has not."""
    return bool(last.tag and tag.speaker.key != last.tag.speaker.key and tag.speaks)
