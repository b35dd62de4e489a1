"""The column `passage` of a table: the sentence of each row, from its source text."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa

from narrative_spacy.analysis.rows import ORIGIN
from narrative_spacy.analysis.sources import Sources, VerbToken, excerpt
from narrative_spacy.corpus.ragged import run_starts
from narrative_spacy.texts.documents import Document

READS = [*ORIGIN, *VerbToken._fields]
"""The shard columns that `with_passages` needs."""
_VERBS_CHECKED = 20
"""A text must have this many of its verbs, spread evenly over it, at their recorded offsets."""


def with_passages(table: pa.Table, rows: pa.Table, sources: Sources) -> pa.Table:
    """`table`, made from the shard `rows`, with the sentences around each `start` and `end`.

    A passage is null if its text is not found.
    """
    documents = dict(_documents(rows, sources))

    def passage(number: int, start: int, end: int) -> str | None:
        if (document := documents[number]) is None or start is None:
            return None
        return excerpt(document.text, [(start - document.offset, end - document.offset)])

    places = table.select(["document", "start", "end"]).to_pydict().values()
    return table.append_column(
        "passage", pa.array(map(passage, *places), pa.string(), size=len(table))
    )


def _documents(rows: pa.Table, sources: Sources) -> Iterator[tuple[int, Document | None]]:
    """The number and the text of each document."""
    numbers = rows["document"].to_numpy()
    firsts = run_starts(numbers)
    # `sources` keeps only the texts that were asked for, so all origins are made first.
    origins = list(map(sources.origin, *rows.select(ORIGIN).take(firsts).to_pydict().values()))
    verbs = list(map(VerbToken, *rows.select(VerbToken._fields).to_pydict().values()))
    for origin, (first, end) in zip(origins, pairwise([*firsts, len(rows)]), strict=True):
        own = sorted(verb for verb in verbs[first:end] if verb.start is not None)
        checked = own[:: -int(np.ceil(len(own) / _VERBS_CHECKED))] if own else []
        yield int(numbers[first]), origin.document(checked) if checked else None
