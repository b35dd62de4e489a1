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
    wording,
)
from narrative_spacy.display.cast_data import cast_data, rows_in_force
from narrative_spacy.display.marked_text import MarkedSection, marked_sections, outline_rows
from narrative_spacy.display.pages import COLOURS, Html, fill, inline_script
from narrative_spacy.english.pronouns import PRONOUNS
from narrative_spacy.errors import NarrativeError
from narrative_spacy.outputs.text import counted

SCRIPTS = ("navigation.js", "cast-file.js", "corrections.js")
DOUBTFUL = 0.6  # a mention, an event or a speaker with less confidence looks doubtful
SHORT = 150  # tokens: a text this short stands above its chains, not beside them
_NEARBY = 10  # events that stay unfolded on each side of a gap
_LONG_TIMELINE = 40  # events: a timeline this long is folded by section
_STRIP = 200  # the width of the strip in document.html that shows where a chain is mentioned
_GOLDEN_ANGLE = 137.5  # degrees


def render(doc: Doc, *, page: bool = False, title: str = "Event chains") -> Html:
    """`doc` as self-contained HTML: a string, which Jupyter shows inline. It has no script.

    With `page` it is a whole page called `title`, to be saved as UTF-8. Its script lets a reader
    correct the characters and download a cast file.

    The view leads with the chains that have a typed gap, and then the most active ones, people
    before things, up to seven in all. An event as the subject counts twice. These chains have
    predictions. The cast goes on with everyone else who speaks, has a name or is mentioned twice.
    Those after the twentieth, the minor chains and the events far from a gap are folded.
    """
    if not isinstance(doc, Doc):
        raise NarrativeError(f"render needs a Doc, such as nlp(text), not {type(doc).__name__}")
    main, others = main_and_minor_chains(doc)
    shown = [*main, *_characters_and_speakers(doc, others)]
    numbered = {entry.number for entry in shown}
    rest = [entry for entry in others if entry.number not in numbered]
    marked = [*shown, *filter(_is_marked, rest)]
    sections = marked_sections(doc, marked, shown, rows_in_force(doc))
    unmarked = [entry for entry in rest if not _is_marked(entry)]
    return fill(
        "document-page.html" if page else "document.html",
        page=page,
        title=title,
        key=f"ns{crc32(doc.to_array(ORTH).tobytes()):x}",
        sections=sections,
        short=len(doc) <= SHORT,
        measured=stored.has(doc, "predictions"),
        shown=shown,
        main=len(main),
        rest=rest,
        ranks={entry.number: rank for rank, entry in enumerate(marked)},
        chains={entry.number: entry.chain for entry in (*main, *others)},
        colours=list(map(_colour, range(len(shown)))),
        places=partial(_places, len(doc)),
        folds=partial(_folds, sections),
        doubtful=DOUBTFUL,
        is_doubtful=_is_doubtful,
        confidence_note=_confidence_note,
        wording=wording,
        antecedent=antecedent,
        score=score,
        cast=cast_data(doc, marked, unmarked, len(shown)) if page else None,
        **inline_script(SCRIPTS),
    )


def _is_marked(entry: ChainEntry) -> bool:
    """Whether a minor chain's mentions are marked: it recurs, or may belong to a character."""
    chain = entry.chain
    return len(chain.events) > 1 or bool(chain.person) or chain.name in PRONOUNS


def _is_doubtful(confidence: float | None) -> bool:
    return confidence is not None and confidence < DOUBTFUL


def _confidence_note(confidence: float | None) -> str:
    return "" if confidence is None else f", {confidence:.0%} sure"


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
