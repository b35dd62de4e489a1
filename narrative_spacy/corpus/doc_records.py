"""Convert a processed `Doc` into the records of shards and models, with character offsets."""

from collections.abc import Sequence
from typing import Any, TypeVar

from spacy.attrs import DEP, IDX, LENGTH, LOWER
from spacy.tokens import Doc

from narrative_spacy.corpus import stored
from narrative_spacy.corpus.schema import (
    CharacterRecord,
    Event,
    EventLinks,
    MentionRecord,
    QuoteRecord,
    SectionRecord,
    StoryRecord,
)
from narrative_spacy.parsing.tidy import GOES_WITH

STORED_FIELDS = Event._fields[: Event._fields.index("start")]
"""The fields of an `Event` that a model reads. The offsets are computed from the event's token."""
_NO_CHAINS = (None, None, None)
AnyEvent = TypeVar("AnyEvent", bound=Event)


def chain_events(doc: Doc, reader: str, offset: int = 0) -> list[list[Event]]:
    """Each chain's events, for a `Doc` that starts at `offset` in its file."""
    offsets = token_offsets(doc, offset)
    return [stored_events(chain, offsets, Event) for chain in stored.read(doc, "chains", reader)]


def stored_events(
    chain: dict[str, Any], offsets: list[list[int]], kind: type[AnyEvent]
) -> list[AnyEvent]:
    """The events of a stored `chain`, given its `Doc`'s `token_offsets`."""
    starts, ends = offsets
    return [
        kind._make(
            [
                *map(event.get, STORED_FIELDS),
                starts[event["token"]],
                ends[event["token"]],
                event.get("confidence"),
            ]
        )
        for event in chain["events"]
    ]


def mention_heads(chain: dict[str, Any]) -> list[int]:
    """The head token of each mention of a stored `chain`, or its last if no heads were stored."""
    return chain.get("heads") or [end - 1 for _, end in chain["mentions"]]


def mention_confidences(chain: dict[str, Any]) -> list[float | None]:
    """The confidence of each mention of a stored `chain`. Releases before 0.3.0 stored none."""
    return chain.get("confidences") or [None] * len(chain["mentions"])


def story_record(doc: Doc, reader: str, offset: int = 0) -> StoryRecord:
    """All that a shard keeps of `doc`. What an earlier release did not store on a `Doc` is None."""
    starts, ends = token_offsets(doc, offset)
    lower, strings = doc.to_array(LOWER), doc.vocab.strings
    quotes, sections = (
        stored.read(doc, part, reader) if stored.has(doc, part) and len(doc) else ()
        for part in ("quotes", "sections")
    )
    quote_at, section_at = innermost(quotes, len(doc)), innermost(sections, len(doc))

    def extent(start: int, end: int) -> tuple[int, int]:
        """The character offsets of the tokens from `start` up to `end`."""
        first = starts[min(start, len(starts) - 1)]
        return first, ends[end - 1] if end > start else first

    def links(event: dict[str, Any]) -> EventLinks:
        token = event["token"]
        mention = extent(*event["mention"]) if "mention" in event else (None, None)
        place = event.get("sentence"), section_at[token], quote_at[token]
        return EventLinks(*place, *event.get("others", _NO_CHAINS), *mention)

    record = StoryRecord(
        quotes=[QuoteRecord(*extent(a, b), section_at[a], *rest) for a, b, *rest in quotes],
        sections=[SectionRecord(*extent(a, b), *rest) for a, b, *rest in sections],
    )
    record.events = chain_events(doc, reader, offset=offset)
    for chain in stored.read(doc, "chains", reader):
        heads = mention_heads(chain)
        record.characters.append(
            CharacterRecord(chain["name"], *map(chain.get, CharacterRecord._fields[1:]))
        )
        record.links.append([links(event) for event in chain["events"]])
        mentions = zip(chain["mentions"], heads, mention_confidences(chain), strict=True)
        record.mentions.append(
            [
                MentionRecord(
                    *extent(a, b), strings[lower[head]], section_at[a], quote_at[head], confidence
                )
                for (a, b), head, confidence in mentions
            ]
        )
    return record


def token_offsets(doc: Doc, offset: int = 0) -> list[list[int]]:
    """The first character of each token, and the one after its last.

    The first token of a word with several, such as "co-founded", ends where the word does.
    """
    table: Any = doc.to_array([IDX, LENGTH, DEP]).reshape(-1, 3)
    starts, ends = (table[:, :2].cumsum(axis=1) + offset).T.tolist()
    for token in (table[:, 2] == doc.vocab.strings[GOES_WITH]).nonzero()[0][::-1].tolist():
        ends[token - 1] = ends[token]
    return [starts, ends]


def innermost(ranges: Sequence[Sequence], tokens: int) -> list[int | None]:
    """For each token, the last of the `ranges` that holds it. An outer one must come first."""
    found: list[int | None] = [None] * (tokens + 1)
    for number, (start, end, *_) in enumerate(ranges):
        found[start:end] = [number] * (end - start)
    return found
