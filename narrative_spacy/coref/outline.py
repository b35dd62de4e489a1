"""What a resolver has found besides clusters: quotations, sections, characters and confidence."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

from narrative_spacy.coref.cast.cast_table import CastRow, genders_of
from narrative_spacy.coref.dialogue.turns import Turn
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import GROUP, Mention
from narrative_spacy.coref.rules import Draft


class Outline(TypedDict):
    """All numbers are tokens. A person is given by the head of one of their mentions, or None."""

    quotes: list[tuple[int, int, int | None, int | None, float | None]]
    """Start, end, speaker, addressee and confidence, in order of start: an outer one is first."""
    sections: list[tuple[int, int, str | None, int | None]]
    """Start, end, title and narrator."""
    characters: list[tuple[int, str, str]]
    """The characters of the cast file: the person, and their name and gender in the file."""
    cast: list[tuple[list[str], int | None]]
    """The rows of the cast file, each with the token that it corrects if it is for one passage."""
    confidences: list[tuple[int, float]] | None
    """The head of each mention, and its confidence. None unless one of our resolvers has run."""


def outline(
    draft: Draft,
    tokens: int,
    cast: Sequence[CastRow] = (),
    confidences: Mapping[Mention | Turn, float] | None = None,
) -> Outline:
    """The outline of a text of so many `tokens`.

    Before a resolver has read `draft`, only the quotations with a speech tag have a speaker.
    """
    tree, of, sure = draft.tree, draft.entities.of, confidences or {}

    def token(entity: Entity | None) -> int | None:
        """The head token of one of the entity's mentions."""
        mentions = entity.current.mentions if entity else ()
        return next((tree.index[m.head] for m in mentions if m.kind != GROUP), None)

    quotes = []
    for turn in draft.dialogue.turns:
        speaker = token(of[turn.tag.speaker] if turn.tag else turn.speaker)
        hearer = token(turn.hearer)
        people = speaker, None if hearer == speaker else hearer
        for quote in turn.quotes:
            start, end = tree.index[quote.first], tree.end[quote.end]
            quotes.append((start, max(start, end), *people, sure.get(turn)))
    quotes.sort(key=lambda quote: (quote[0], -quote[1]))
    starts = [0, *(tree.index[section.start] for section in draft.sections[1:])]
    sections = [
        (start, end, section.title, token(section.narrator))
        for section, start, end in zip(draft.sections, starts, [*starts[1:], tokens], strict=True)
    ]
    genders = genders_of(cast)
    named = {entity.character: token(entity) for entity in of.values()} if cast else {}
    characters = [
        (at, name, genders[name]) for name, at in named.items() if name and at is not None
    ]
    of_mentions = [
        (tree.index[head], sure[m]) for head, m in draft.entities.at.items() if m in sure
    ]
    targets = {row: tree.index[word] for row, word in draft.corrections.targets.items()}
    rows = [(list(row), targets.get(row)) for row in cast]
    return Outline(
        quotes=quotes,
        sections=sections,
        characters=characters,
        cast=rows,
        confidences=None if confidences is None else of_mentions,
    )
