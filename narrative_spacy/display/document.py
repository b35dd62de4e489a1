"""The document view: the text in colour, each chain as a timeline, and the predictions."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple
from zlib import crc32

from spacy.tokens import Doc

from narrative_spacy.display.cast import Part, Step, antecedent, cast, score, verb_phrase
from narrative_spacy.display.pages import COLOURS, Html, fill
from narrative_spacy.errors import NarrativeError

SHORT = 150  # tokens: a text this short stands above its chains, not beside them

_BLANK_LINE = re.compile(r"\n\s*\n")


class Run(NamedTuple):
    """Text with one look: a mention of chain `owner`, a verb with its `roles`, or neither."""

    text: str
    token: int = 0
    owner: int | None = None
    roles: tuple[tuple[int, Step], ...] = ()


def render(doc: Doc, *, page: bool = False, title: str = "Event chains") -> Html:
    """`doc` as self-contained HTML with no scripts: a string, which Jupyter shows inline.

    With `page` it is a whole page called `title`, to be saved as UTF-8.
    """
    if not isinstance(doc, Doc):
        raise NarrativeError(f"render needs a Doc, such as nlp(text), not {type(doc).__name__}")
    leads, rest = cast(doc)
    return fill(
        "document-page.html" if page else "document.html",
        title=title,
        key=f"ns{crc32(doc.text.encode()):x}",
        runs=_runs(doc, leads, rest),
        short=len(doc) <= SHORT,
        size=len(doc),
        leads=leads,
        rest=rest,
        colours=COLOURS,
        verb_phrase=verb_phrase,
        antecedent=antecedent,
        score=score,
    )


def _runs(doc: Doc, leads: list[Part], rest: list[Part]) -> Iterator[Run]:
    roles, owners = defaultdict(list), {}
    mentions = [
        (span, number)
        for number, part in enumerate([*leads, *rest])
        if number < len(leads) or len(part.chain.events) > 1
        for span in part.chain.mentions
    ]
    # Mentions nest, as in "her father", and the inner one shows.
    for span, number in sorted(mentions, key=lambda mention: -len(mention[0])):
        owners.update(dict.fromkeys(range(span.start, span.end), (number, span.start)))
    for number, part in enumerate(leads):
        for step in part.timeline:
            if step.token is not None:
                roles[step.token.i].append((number, step))
    # Where blank lines part the paragraphs, any other line end is a hard wrap.
    wrapped = bool(_BLANK_LINE.search(doc.text.strip()))
    for look, tokens in groupby(doc, lambda t: t.i if t.i in roles else owners.get(t.i)):
        run = list(tokens)
        first, text = run[0].i, "".join(token.text_with_ws for token in run)
        if wrapped:
            text = "\n".join(part.replace("\n", " ") for part in _BLANK_LINE.split(text))
        if look is None:
            yield Run(text)
            continue
        words = text.rstrip()
        if first in roles:
            yield Run(words, first, roles=tuple(roles[first]))
        else:
            yield Run(words, first, owner=owners[first][0])
        yield Run(text[len(words) :])
