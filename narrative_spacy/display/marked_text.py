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
from narrative_spacy.coref.cast.cast_passages import passage_kind
from narrative_spacy.coref.cast.cast_table import CastRow
from narrative_spacy.corpus import stored
from narrative_spacy.corpus.doc_records import innermost, mention_heads
from narrative_spacy.display.cast import ChainEntry, Step
from narrative_spacy.parsing.tidy import GOES_WITH

_BLANK_LINE = re.compile(r"\n\s*\n")
_LINE_END = re.compile(r"\n\s*")


class Guess(NamedTuple):
    """The number of the chain that a mention or a speech is given to."""

    chain: int | None
    confidence: float | None
    rows: Sequence[int]
    """The numbers of the cast file's rows that say so."""


class Speech(NamedTuple):
    speaker: Guess
    addressee: int | None


class Run(NamedTuple):
    """A `mention`, a verb with its `roles`, or other text."""

    text: str
    token: int = 0
    quoted: bool = False
    mention: Guess | None = None
    roles: Sequence[tuple[int, Step]] = ()
    speech: Speech | None = None
    """The quotation that starts here."""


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
    doc: Doc,
    mentioned: Sequence[ChainEntry],
    acting: Sequence[ChainEntry],
    cast: Sequence[tuple[CastRow, int | None]],
) -> list[MarkedSection]:
    """The text, with marks on the mentions of `mentioned` and on the verbs of `acting`.

    `cast` has the cast file's rows, each with the token that it corrects.
    """
    rows = outline_rows(doc, "sections") or [(0, len(doc), None, None)]
    found = [MarkedSection(start, title, narrator, [[]]) for start, _, title, narrator in rows]
    starts = [section.token for section in found]
    whole = doc.text
    # Where blank lines separate the paragraphs, any other line end is a hard wrap.
    paragraph_end = _BLANK_LINE if _BLANK_LINE.search(whole.strip()) else _LINE_END
    for run in _runs(doc, whole, mentioned, acting, starts, _RowIndex(cast)):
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
    paragraphs += [
        [run._replace(text=text, mention=None, speech=None)] if text else [] for text in others
    ]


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
                while end + 1 < len(doc) and doc[end + 1].dep_ == GOES_WITH:  # "co-founded"
                    first_token[end := end + 1] = token.i
    return roles, first_token


class _Mention(NamedTuple):
    start: int
    end: int
    head: int
    chain: int
    confidence: float | None


def _mentions(doc: Doc, entries: Sequence[ChainEntry]) -> list[_Mention]:
    """The longest first: mentions nest, as in "her father", and the inner one shows."""
    chains, found = stored.read(doc, "chains", "render"), []
    for entry in entries:
        extents = chains[entry.number]["mentions"]
        heads = mention_heads(chains[entry.number])
        for (start, end), head, sure in zip(extents, heads, entry.chain.confidences, strict=True):
            found.append(_Mention(start, end, head, entry.number, sure))
    return sorted(found, key=lambda mention: mention.start - mention.end)


class _RowIndex:
    """The numbers of the cast file's rows for the mention, or the speech, at each token."""

    def __init__(self, cast: Sequence[tuple[CastRow, int | None]]) -> None:
        self.mentions: dict[int | None, list[int]] = defaultdict(list)
        self.speakers: dict[int | None, list[int]] = defaultdict(list)
        for number, (row, token) in enumerate(cast):
            if (kind := passage_kind(row)) != "narrator":
                (self.speakers if kind == "speaker" else self.mentions)[token].append(number)


def _runs(
    doc: Doc,
    text: str,
    mentioned: Sequence[ChainEntry],
    acting: Sequence[ChainEntry],
    breaks: Sequence[int],
    rows: _RowIndex,
) -> Iterator[Run]:
    """The whole text as runs. A new run also starts at each token in `breaks`."""
    quotes = outline_rows(doc, "quotes")
    speeches = {
        start: Speech(Guess(speaker, sure[0] if sure else None, rows.speakers[start]), addressee)
        for start, _, speaker, addressee, *sure in quotes
    }
    quote_at = innermost(quotes, len(doc))
    mentions = _mentions(doc, mentioned)
    mention_at = innermost(mentions, len(doc))
    roles, verb_at = _verbs(doc, acting)

    def markup(token: int) -> tuple:
        return verb_at.get(token), mention_at[token], quote_at[token], bisect_right(breaks, token)

    offsets = [*doc.to_array(IDX).tolist(), len(text)]
    for (verb, mention, quote, _), group in groupby(range(len(doc)), markup):
        tokens = list(group)
        first, words = tokens[0], text[offsets[tokens[0]] : offsets[tokens[-1] + 1]]
        guess = None
        # Of "the king's daughter" only the piece with the head is the daughter's mark.
        if mention is not None and mentions[mention].head in tokens:
            own = [row for token in tokens for row in rows.mentions.get(token, ())]
            guess = Guess(mentions[mention].chain, mentions[mention].confidence, own)
        marked = words if verb is None and guess is None else words.rstrip()
        quoted = quote is not None
        yield Run(marked, first, quoted, guess, roles.get(first, ()), speeches.get(first))
        if marked != words:
            yield Run(words[len(marked) :], first, quoted)
