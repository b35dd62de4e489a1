"""The document view: the characters, the text in their colours, and each character's events."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from zlib import crc32

from spacy.attrs import ORTH
from spacy.tokens import Doc

from narrative_spacy.corpus import stored
from narrative_spacy.display.cast import (
    ChainEntry,
    Step,
    antecedent,
    main_and_minor_chains,
    score,
    verb_phrase,
)
from narrative_spacy.display.marked_text import MarkedSection, marked_sections, outline_rows
from narrative_spacy.display.pages import COLOURS, Html, fill
from narrative_spacy.errors import NarrativeError
from narrative_spacy.outputs.text import counted

SHORT = 150  # tokens: a text this short stands above its chains, not beside them
_NEARBY = 10  # events that stay unfolded on each side of a gap
_LONG_TIMELINE = 40  # events: a timeline this long is folded by section
_STRIP = 200  # the width of the strip in document.html that shows where a chain is mentioned
_GOLDEN_ANGLE = 137.5  # degrees


def render(doc: Doc, *, page: bool = False, title: str = "Event chains") -> Html:
    """`doc` as self-contained HTML with no scripts: a string, which Jupyter shows inline.

    With `page` it is a whole page called `title`, to be saved as UTF-8.
    """
    if not isinstance(doc, Doc):
        raise NarrativeError(f"render needs a Doc, such as nlp(text), not {type(doc).__name__}")
    main, others = main_and_minor_chains(doc)
    shown = [*main, *_characters_and_speakers(doc, others)]
    ranks = {entry.number: rank for rank, entry in enumerate(shown)}
    rest = [entry for entry in others if entry.number not in ranks]
    recurring = [entry for entry in rest if len(entry.chain.events) > 1]
    sections = marked_sections(doc, [*shown, *recurring], shown)
    return fill(
        "document-page.html" if page else "document.html",
        title=title,
        key=f"ns{crc32(doc.to_array(ORTH).tobytes()):x}",
        sections=sections,
        short=len(doc) <= SHORT,
        measured=stored.has(doc, "predictions"),
        shown=shown,
        main=len(main),
        rest=rest,
        ranks=ranks,
        names={entry.number: entry.chain.name for entry in (*main, *others)},
        colours=list(map(_colour, range(len(shown)))),
        places=partial(_places, len(doc)),
        folds=partial(_folds, sections),
        verb_phrase=verb_phrase,
        antecedent=antecedent,
        score=score,
    )


def _characters_and_speakers(doc: Doc, entries: Sequence[ChainEntry]) -> list[ChainEntry]:
    speakers = {speaker for _, _, speaker, *_ in outline_rows(doc, "quotes")}
    return [entry for entry in entries if _is_character(entry) or entry.number in speakers]


def _is_character(entry: ChainEntry) -> bool:
    """Whether the chain is a person who has a name or is mentioned more than once."""
    chain = entry.chain
    return bool(chain.person) and (len(chain.mentions) > 1 or chain.name[:1].isupper())


def _colour(rank: int) -> str:
    """A colour of the palette or, beyond it, a hue that is far from the few before it."""
    return (
        COLOURS[rank] if rank < len(COLOURS) else f"hsl({rank * _GOLDEN_ANGLE % 360:.0f} 65% 42%)"
    )


def _places(tokens: int, entry: ChainEntry) -> list[int]:
    """The places on the strip, from 0 to `_STRIP`, at which the chain is mentioned."""
    return sorted({_STRIP * span.start // tokens for span in entry.chain.mentions})


def _folds(
    sections: Sequence[MarkedSection], entry: ChainEntry
) -> list[tuple[str | None, Sequence[Step]]]:
    """The timeline as (label, steps) runs. A run with a label is folded.

    A long timeline without a gap has a run for each section.
    """
    if len(sections) == 1 or entry.gaps or len(entry.chain.events) < _LONG_TIMELINE:
        runs = entry.foldable_runs(_NEARBY)
        return [(counted(len(steps), "event") if far else None, steps) for far, steps in runs]
    starts = [section.token for section in sections]
    groups = groupby(entry.chain.events, lambda event: bisect_right(starts, event.token.i) - 1)
    found = [(sections[number].title or "Opening", list(events)) for number, events in groups]
    return [(f"{title} ({len(events)})", events) for title, events in found]
