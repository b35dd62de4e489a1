"""Events, characters, mentions, quotations and sections as flat tables, from a shard's rows."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from narrative_spacy.corpus.ragged import places, run_starts
from narrative_spacy.corpus.schema import EVENT_COLUMNS, CharacterRecord

_DOCUMENT = ["document", "doc_id", "source"]
_CHAIN = [*_DOCUMENT, "chain", "character"]
_EVENT = [*_CHAIN, "gender", "person", "position", *EVENT_COLUMNS]
_CHARACTER = [*_DOCUMENT, "chain", *CharacterRecord._fields]


def _events(rows: pa.Table) -> pa.Table:
    speakers = _look_up(rows, "quote", _quotes(rows), "quote", "speaker")
    titles = _look_up(rows, "section", _outline(rows, "section"), "section", "title")
    events = rows.select(_EVENT)
    return events.append_column("section_title", titles).append_column("speaker", speakers)


def _characters(rows: pa.Table) -> pa.Table:
    starts = _chain_starts(rows)
    characters = rows.select([*_CHARACTER, "mentions"]).take(starts)
    mentions = pc.list_value_length(characters["mentions"])
    characters = characters.set_column(len(_CHARACTER), "mentions", mentions)
    return characters.append_column("events", [np.diff(starts, append=len(rows))])


def _mentions(rows: pa.Table) -> pa.Table:
    return _unnested(rows, "mentions", _CHAIN)


def _quotes(rows: pa.Table) -> pa.Table:
    return _with_names(_outline(rows, "quote"), rows, "speaker", "addressee")


def _sections(rows: pa.Table) -> pa.Table:
    return _with_names(_outline(rows, "section"), rows, "narrator")


class StoryTable(NamedTuple):
    """How to make one table from shard rows."""

    make: Callable[[pa.Table], pa.Table]
    """Takes the rows of whole documents, in order."""
    reads: list[str]
    """The shard columns that `make` needs."""


STORY_TABLES = {
    "events": StoryTable(_events, [*_EVENT, "quotes", "sections"]),
    "characters": StoryTable(_characters, [*_CHARACTER, "mentions"]),
    "mentions": StoryTable(_mentions, [*_CHAIN, "mentions"]),
    "quotes": StoryTable(_quotes, [*_CHAIN, "quotes", "sections"]),
    "sections": StoryTable(_sections, [*_CHAIN, "sections"]),
}


def _chain_starts(rows: pa.Table) -> np.ndarray:
    return run_starts(rows["document"].to_numpy(), rows["chain"].to_numpy())


def _unnested(rows: pa.Table, column: str, shared: list[str]) -> pa.Table:
    """A row for each record in the lists of `column`, after the `shared` columns of its row."""
    lists = rows[column].combine_chunks()
    owners = rows.select(shared).take(pc.list_parent_indices(lists))
    records = pa.Table.from_struct_array(lists.flatten())
    return pa.table([*owners.columns, *records.columns], [*shared, *records.column_names])


def _outline(rows: pa.Table, kind: str) -> pa.Table:
    """The quotations or the sections, each with its number in the column `kind`."""
    found = _unnested(rows, f"{kind}s", _DOCUMENT)
    numbers = places(found["document"].to_numpy()).astype(np.int32)
    return found.add_column(len(_DOCUMENT), kind, [numbers])


def _with_names(table: pa.Table, rows: pa.Table, *roles: str) -> pa.Table:
    """`table` with a column of names for each role, from its column of chain numbers."""
    characters = rows.select(_CHAIN).take(_chain_starts(rows))
    for role in roles:
        names = _look_up(table, f"{role}_chain", characters, "chain", "character")
        table = table.append_column(role, names)
    return table


def _look_up(
    table: pa.Table, number: str, other: pa.Table, key: str, value: str
) -> pa.ChunkedArray:
    """A left join on the document and `table[number] == other[key]`, giving `other[value]`."""
    wanted, keys = (
        pc.add(pc.shift_left(each["document"], 32), each[column].cast(pa.int64()))
        for each, column in ((table, number), (other, key))
    )
    return other[value].take(pc.index_in(wanted, keys.combine_chunks()))
