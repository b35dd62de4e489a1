"""The document view: the cast, the text in its colours, and each character's events."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from zlib import crc32

from spacy.attrs import ORTH
from spacy.tokens import Doc

from narrative_spacy.components import stored
from narrative_spacy.display.cast import Part, Step, antecedent, cast, score, verb_phrase
from narrative_spacy.display.marked_text import MarkedSection, marked_sections, outline_rows
from narrative_spacy.display.pages import COLOURS, Html, fill
from narrative_spacy.errors import NarrativeError
from narrative_spacy.outputs.text import counted

SHORT = 150  # tokens: a text this short stands above its chains, not beside them
_NEARBY = 10  # events that stay unfolded on each side of a gap
_LONG_TIMELINE = 40
_STRIP = 200  # as wide as the drawing in document.html
_GOLDEN_ANGLE = 137.5


def render(doc: Doc, *, page: bool = False, title: str = "Event chains") -> Html:
    """`doc` as self-contained HTML with no scripts: a string, which Jupyter shows inline.

    With `page` it is a whole page called `title`, to be saved as UTF-8.
    """
    if not isinstance(doc, Doc):
        raise NarrativeError(f"render needs a Doc, such as nlp(text), not {type(doc).__name__}")
    leads, others = cast(doc)
    speakers = {speaker for _, _, speaker, _ in outline_rows(doc, "quotes")}
    supporting = [part for part in others if _is_character(part) or part.number in speakers]
    shown = [*leads, *supporting]
    ranks = {part.number: rank for rank, part in enumerate(shown)}
    rest = [part for part in others if part.number not in ranks]
    recurring = [part for part in rest if len(part.chain.events) > 1]
    sections = marked_sections(doc, [*shown, *recurring], shown)
    return fill(
        "document-page.html" if page else "document.html",
        title=title,
        key=f"ns{crc32(doc.to_array(ORTH).tobytes()):x}",
        sections=sections,
        short=len(doc) <= SHORT,
        measured=stored.has(doc, "predictions"),
        shown=shown,
        leads=len(leads),
        rest=rest,
        ranks=ranks,
        names={part.number: part.chain.name for part in (*leads, *others)},
        colours=list(map(_colour, range(len(shown)))),
        places=partial(_places, len(doc)),
        folds=partial(_folds, sections),
        verb_phrase=verb_phrase,
        antecedent=antecedent,
        score=score,
    )


def _is_character(part: Part) -> bool:
    """Not every "a man" is one: a character has a name, or is mentioned again."""
    chain = part.chain
    return bool(chain.person) and (len(chain.mentions) > 1 or chain.name[:1].isupper())


def _colour(rank: int) -> str:
    """After the palette come hues that each lie far from the last few."""
    return (
        COLOURS[rank] if rank < len(COLOURS) else f"hsl({rank * _GOLDEN_ANGLE % 360:.0f} 65% 42%)"
    )


def _places(tokens: int, part: Part) -> list[int]:
    """Which of the strip's equal parts of the text hold a mention."""
    return sorted({_STRIP * span.start // tokens for span in part.chain.mentions})


def _folds(
    sections: Sequence[MarkedSection], part: Part
) -> list[tuple[str | None, Sequence[Step]]]:
    """A timeline in runs, with a label for each that is folded: by section, or far from a gap."""
    if len(sections) == 1 or part.gaps or len(part.chain.events) < _LONG_TIMELINE:
        stretches = part.stretches(_NEARBY)
        return [(counted(len(steps), "event") if far else None, steps) for far, steps in stretches]
    starts = [section.token for section in sections]
    groups = groupby(part.chain.events, lambda event: bisect_right(starts, event.token.i) - 1)
    found = [(sections[number].title or "Opening", list(events)) for number, events in groups]
    return [(f"{title} ({len(events)})", events) for title, events in found]
