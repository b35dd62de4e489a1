"""What a resolver has found besides clusters: quotations, sections and the user's characters."""

from collections.abc import Sequence
from typing import TypedDict

from narrative_spacy.coref.cast.cast_table import CastRow
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import GROUP
from narrative_spacy.coref.rules import Draft


class Outline(TypedDict):
    """All numbers are tokens. Someone is the head of one of their mentions, or None."""

    quotes: list[tuple[int, int, int | None, int | None]]
    """Start, end, speaker and addressee, in order of start, so an outer one comes first."""
    sections: list[tuple[int, int, str | None, int | None]]
    """Start, end, title and narrator."""
    characters: list[tuple[int, str, str]]
    """Those of the cast file, each with its name and its gender there."""


def outline(draft: Draft, tokens: int, cast: Sequence[CastRow] = ()) -> Outline:
    """Before a resolver has read `draft`, only speech tags give speakers."""
    tree, of = draft.tree, draft.entities.of

    def token(entity: Entity | None) -> int | None:
        mentions = entity.current.mentions if entity else ()
        return next((tree.index[m.head] for m in mentions if m.kind != GROUP), None)

    quotes = []
    for turn in draft.dialogue.turns:
        speaker = token(of[turn.tag.speaker] if turn.tag else turn.speaker)
        hearer = token(turn.hearer)
        for quote in turn.quotes:
            start, end = tree.index[quote.start + (not quote.marked)], tree.end[quote.end]
            quotes.append((start, max(start, end), speaker, None if hearer == speaker else hearer))
    quotes.sort(key=lambda quote: (quote[0], -quote[1]))
    starts = [0, *(tree.index[section.start] for section in draft.sections[1:])]
    sections = [
        (start, end, section.title, token(section.narrator))
        for section, start, end in zip(draft.sections, starts, [*starts[1:], tokens], strict=True)
    ]
    genders = {row.character: row.gender for row in cast}
    named = {entity.character: token(entity) for entity in of.values()} if cast else {}
    characters = [
        (at, name, genders[name]) for name, at in named.items() if name and at is not None
    ]
    return {"quotes": quotes, "sections": sections, "characters": characters}
