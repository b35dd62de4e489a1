"""A document's text as sections of paragraphs, and those as runs of text with the same markup."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from spacy.attrs import IDX
from spacy.tokens import Doc

from narrative_spacy.components.views import Cloze
from narrative_spacy.corpus import stored
from narrative_spacy.corpus.doc_records import innermost
from narrative_spacy.display.cast import ChainEntry, Step

_BLANK_LINE = re.compile(r"\n\s*\n")
_LINE_END = re.compile(r"\n\s*")


class Run(NamedTuple):
    """A mention of chain `owner`, a verb with its `roles`, or other text."""

    text: str
    token: int = 0
    quoted: bool = False
    owner: int | None = None
    roles: Sequence[tuple[int, Step]] = ()
    voices: tuple[int | None, int | None] | None = None
    """The speaker and the addressee of the quotation that starts here."""


class MarkedSection(NamedTuple):
    """A section that starts at `token`. `narrator` is the number of a chain."""

    token: int
    title: str | None
    narrator: int | None
    paragraphs: list[list[Run]]


def outline_rows(doc: Doc, name: str) -> Sequence[Sequence]:
    """The stored quotations or sections. A `Doc` from release 0.1.0 has none."""
    return stored.read(doc, name, "render") if stored.has(doc, name) else ()


def marked_sections(
    doc: Doc, mentioned: Sequence[ChainEntry], acting: Sequence[ChainEntry]
) -> list[MarkedSection]:
    """The text, with marks on the mentions of `mentioned` and on the verbs of `acting`."""
    rows = outline_rows(doc, "sections") or [(0, len(doc), None, None)]
    found = [MarkedSection(start, title, narrator, [[]]) for start, _, title, narrator in rows]
    starts = [section.token for section in found]
    whole = doc.text
    # Where blank lines separate the paragraphs, any other line end is a hard wrap.
    paragraph_end = _BLANK_LINE if _BLANK_LINE.search(whole.strip()) else _LINE_END
    for run in _runs(doc, whole, mentioned, acting, starts):
        _add_run(found[bisect_right(starts, run.token) - 1].paragraphs, run, paragraph_end)
    for section in found:
        section.paragraphs[:] = filter(None, section.paragraphs)
    return found


def _add_run(paragraphs: list[list[Run]], run: Run, paragraph_end: re.Pattern[str]) -> None:
    """Add the run to the last paragraph, and start a new one at each `paragraph_end` in it."""
    if "\n" not in run.text:
        paragraphs[-1].append(run)
        return
    first, *others = paragraph_end.split(run.text)
    paragraphs[-1].append(run._replace(text=first))
    paragraphs += [[run._replace(text=text, voices=None)] if text else [] for text in others]


def _verbs(
    doc: Doc, acting: Sequence[ChainEntry]
) -> tuple[dict[int, list[tuple[int, Step]]], dict[int, int]]:
    """The (chain, step) pairs of each verb or gap by its first token, and that for each token."""
    roles, first_token = defaultdict(list), {}
    for entry in acting:
        for step in entry.timeline:
            if (token := step.token) is not None:
                roles[token.i].append((entry.number, step))
                first_token[token.i] = end = token.i
                # Each underscore of a typed gap is a token.
                while isinstance(step, Cloze) and doc[end : end + 2].text == "__":
                    first_token[end := end + 1] = token.i
    return roles, first_token


def _runs(
    doc: Doc,
    text: str,
    mentioned: Sequence[ChainEntry],
    acting: Sequence[ChainEntry],
    breaks: Sequence[int],
) -> Iterator[Run]:
    """The whole text as runs. A new run also starts at each token in `breaks`."""
    quotes = outline_rows(doc, "quotes")
    voices = {start: (speaker, addressee) for start, _, speaker, addressee, *_ in quotes}
    quote_at = innermost(quotes, len(doc))
    # Mentions nest, as in "her father", and the inner one shows.
    mentions = [(s.start, s.end, entry.number) for entry in mentioned for s in entry.chain.mentions]
    mentions.sort(key=lambda mention: mention[0] - mention[1])
    mention_at = innermost(mentions, len(doc))
    roles, verb_at = _verbs(doc, acting)

    def markup(token: int) -> tuple:
        return verb_at.get(token), mention_at[token], quote_at[token], bisect_right(breaks, token)

    offsets = [*doc.to_array(IDX).tolist(), len(text)]
    for (verb, mention, quote, _), group in groupby(range(len(doc)), markup):
        tokens = list(group)
        first, words = tokens[0], text[offsets[tokens[0]] : offsets[tokens[-1] + 1]]
        marked = words if verb is None and mention is None else words.rstrip()
        owner = None if mention is None else mentions[mention][2]
        quoted = quote is not None
        yield Run(marked, first, quoted, owner, roles.get(first, ()), voices.get(first))
        if marked != words:
            yield Run(words[len(marked) :], first, quoted)
