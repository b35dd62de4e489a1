"""A document's quotations, grouped into the turns of its conversations."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from narrative_spacy.coref.dialogue.labelled import link_labels
from narrative_spacy.coref.dialogue.quotes import Quotation, find_quotes, quote_of_words
from narrative_spacy.coref.dialogue.speech_tags import Tag, tag_after, tag_before
from narrative_spacy.coref.dialogue.vocatives import signature, vocative
from narrative_spacy.coref.entities import Entities, Entity
from narrative_spacy.coref.mentions import YOU, Mention
from narrative_spacy.english.quotation import STOPS
from narrative_spacy.parsing.tree import Tree

FIRST_TURN, NO_NARRATION, ONLY_A_TAG, SOME_NARRATION = range(4)
GAPS = 7
"""The values of `Turn.gap`. Each full stop adds 1 to `SOME_NARRATION`, up to `GAPS - 1`."""

_CONVERSATION_BREAK = 250
"""This many words of narration end a conversation."""
_TURN_BREAK = 30
"""This many words of narration end a turn, even within one paragraph."""
_STATEMENT, _CONVERSING_SHARE = 10, 1 / 3
"""In a report, at most this share of the turns have fewer words, ask, exclaim or say "you"."""
_LONG_SPEECH = 60
"""A turn of more words than this goes on past a chapter's heading."""


@dataclass(slots=True, eq=False)
class Turn:
    """Quotations that one person certainly speaks in a row."""

    start: int
    end: int
    outer: Quotation | None
    """The quotation in which the turn is reported, if any."""
    tag: Tag | None
    previous: "Turn | None"
    """The turn before it in the same conversation."""
    gap: int
    """How much narration lies between `previous` and this turn: see `GAPS`."""
    following: "Turn | None" = None
    mentions: list[Mention] = field(default_factory=list)
    vocative: Mention | None = None
    speaker: Entity = field(default_factory=Entity)
    hearer: Entity = field(default_factory=Entity)
    quotes: list[Quotation] = field(default_factory=list)
    number: int = 0
    """Its place among the turns that have the same `outer`."""

    @property
    def is_labelled(self) -> bool:
        """Whether it starts with a speaker's label, which is then its tag."""
        return self.quotes[0].label is not None


class Dialogue:
    """The quotations and turns of a text. `headings` are ranges of words."""

    def __init__(self, tree: Tree, entities: Entities, headings: Sequence[range] = ()) -> None:
        self.tree, self.entities, self._headings = tree, entities, set(headings)
        self.audience = Entity()
        """The "you" that is the text's readers or listeners, or people in general."""
        link_labels(tree, entities)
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
        self.is_report = _is_report(tree, self.outer_turns)

    def join(self, mentions: list[Mention], kind: int, to: Entity | None) -> Entity | None:
        """Join the pronouns of one kind to each other and `to` an entity. Return their entity."""
        pronouns = [mention for mention in mentions if mention.kind == kind]
        if not pronouns:
            return None
        for pronoun in pronouns[1:]:
            self.entities.link(pronouns[0], pronoun)
        if to:
            self.entities.merge(to.current, self.entities.of[pronouns[0]])
        return self.entities.of[pronouns[0]]

    def _turns(self, outer: Quotation | None, quotes: list[Quotation]) -> list[Turn]:
        """The turns of the `quotes` that lie directly inside `outer`, or in the narration."""
        tree, at = self.tree, self.entities.at
        start, end = (outer.start + 1, outer.end) if outer else (0, len(tree))
        next_starts = [quote.start for quote in quotes[1:]] + [end]
        turns: list[Turn] = []
        last_tag_follows = False
        for quote, next_start in zip(quotes, next_starts, strict=True):
            if quote.label is None:
                following_tag = tag_after(tree, at, quote, next_start)
                tag = following_tag or tag_before(tree, at, quote, start)
            else:
                following_tag, tag = None, Tag(at[quote.label], None, speaks=True)
            if not turns or not self._continues(turns[-1], last_tag_follows, quote, tag):
                turns.append(self._new_turn(turns, quote, tag))
            elif quote.continues:
                turns[-1].tag = turns[-1].tag or tag
            self._add_quote(turns[-1], quote)
            start, last_tag_follows = quote.end + 1, following_tag is not None
        return turns

    def _continues(self, last: Turn, tag_follows: bool, quote: Quotation, tag: Tag | None) -> bool:
        """Whether `quote`, with its `tag`, belongs to the `last` turn.

        `tag_follows` says that a tag comes after that turn's last quotation.
        """
        if quote.label is not None or last.is_labelled:
            return quote.label == last.quotes[0].label
        if tag_follows and STOPS.isdisjoint(self.tree.text[last.end + 1 : quote.start]):
            return not (tag and _names_another_speaker(last, tag))  # "Yes," said he, "I will."
        if quote.continues and not last.tag:  # the tag may come after the last paragraph
            return True
        return not tag and self._layout_continues(last, quote)

    def _layout_continues(self, last: Turn, quote: Quotation) -> bool:
        """Whether the layout gives an untagged quotation to the speaker of the one before it."""
        paragraph, between = self.tree.paragraph, range(last.end + 1, quote.start)
        if quote.continues or (last.end - last.start > _LONG_SPEECH and between in self._headings):
            return True
        same_paragraph = paragraph[-1] > 0 and paragraph[last.end] == paragraph[quote.start]
        return same_paragraph and 1 < quote.start - last.end < _TURN_BREAK

    def _new_turn(self, earlier: list[Turn], quote: Quotation, tag: Tag | None) -> Turn:
        turn = Turn(quote.start, quote.end, quote.outer, tag, None, FIRST_TURN, number=len(earlier))
        if earlier and quote.start - earlier[-1].end < _CONVERSATION_BREAK:
            previous = earlier[-1]
            turn.previous, turn.gap, previous.following = previous, self._gap(previous, quote), turn
        return turn

    def _gap(self, previous: Turn, quote: Quotation) -> int:
        sentence = self.tree.sentence
        follows_label = quote.label and sentence[previous.end + 1] == sentence[quote.label]
        if follows_label or quote.start == previous.end + 1:
            return NO_NARRATION
        stops = sum(word in STOPS for word in self.tree.text[previous.end + 1 : quote.start - 1])
        if not stops and previous.tag and previous.tag.speaker.head > previous.end:
            return ONLY_A_TAG
        return min(SOME_NARRATION + stops, GAPS - 1)

    def _add_quote(self, turn: Turn, quote: Quotation) -> None:
        """Extend `turn` by `quote`, with its mentions, its signature and its vocative."""
        mentions = self.spoken[quote]
        turn.end = quote.end
        turn.mentions += mentions
        turn.quotes.append(quote)
        signed = None if turn.is_labelled else signature(self.tree, quote, mentions)
        if signed:
            turn.tag = Tag(signed, turn.tag.hearer if turn.tag else None, speaks=False)
        called = vocative(self.tree, quote, [each for each in mentions if each is not signed])
        if called and (not turn.vocative or called.kind < turn.vocative.kind):  # prefer a name
            turn.vocative = called


def _is_report(tree: Tree, turns: list[Turn]) -> bool:
    """Whether the text quotes statements, as news does, and its speakers do not converse."""
    conversing = sum(
        turn.end - turn.start < _STATEMENT
        or tree.text[turn.end - 1] in ("?", "!")
        or any(mention.kind == YOU for mention in turn.mentions)
        for turn in turns
    )
    return conversing <= _CONVERSING_SHARE * len(turns)


def _names_another_speaker(last: Turn, tag: Tag) -> bool:
    """Whether `tag` follows `last` with a new subject: "Yes," said he, and she answered, "No." """
    if not last.tag or not tag.speaks or tag.speaker.head <= last.end + 1:
        return False
    return tag.speaker.key != last.tag.speaker.key
