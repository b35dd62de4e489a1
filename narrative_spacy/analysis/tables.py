"""`table`: the annotations of texts or the counts of a model, for pandas, R or a spreadsheet."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc

from narrative_spacy.analysis.model_tables import model_table
from narrative_spacy.analysis.story_tables import STORY_TABLES, StoryTable
from narrative_spacy.corpus.chain_files import read_tables
from narrative_spacy.corpus.given import kind_and_items
from narrative_spacy.corpus.schema import LIST_COLUMNS
from narrative_spacy.errors import NarrativeError
from narrative_spacy.model.storage import MANIFEST
from narrative_spacy.outputs.spreadsheets import write_csv
from narrative_spacy.prediction.script_model import ScriptModel

if TYPE_CHECKING:
    from spacy.tokens import Doc

_CALLER = "narrative_spacy.table"


def table(source: Any, name: str = "events") -> pa.Table:
    """The table `name` of a `Doc`, of shards or other chain files, or of a model or its folder.

    A list of `Doc`s or of paths gives one table. Texts have "events", "characters", "mentions",
    "quotes" and "sections"; a model has "events", "skipgrams", "itemsets" and "rules".
    """
    return pa.concat_tables(_pieces(source, name))


def export_table(source: Any, name: str, output: str | Path) -> int:
    """Write `table(source, name)` as CSV, a piece at a time, and return the number of rows."""
    if Path(output).suffix.lower() != ".csv":
        raise NarrativeError(f"{output}: the name of a table must end in .csv")
    pieces, count = _pieces(source, name), 0
    first = next(pieces)

    def rows() -> Iterator[tuple]:
        nonlocal count
        for piece in chain([first], pieces):
            count += len(piece)
            yield from zip(*map(_cells, piece.columns), strict=True)

    write_csv(Path(output), first.column_names, rows())
    return count


def _cells(column: pa.ChunkedArray) -> list:
    """The values of a column for CSV, with each list joined into one string."""
    return (pc.binary_join(column, "; ") if pa.types.is_list(column.type) else column).to_pylist()


def _pieces(source: Any, name: str) -> Iterator[pa.Table]:
    """The table in pieces, so that a large corpus need not fit in memory."""
    given, stream = kind_and_items(source)
    items = list(stream)
    are_paths = given == "paths" or not items
    if isinstance(source, ScriptModel):
        yield model_table(source, name)
    elif are_paths and len(items) == 1 and (Path(items[0]) / MANIFEST).is_file():
        yield model_table(ScriptModel.load(items[0]), name)
    elif name not in STORY_TABLES:
        raise NarrativeError(f"texts have the tables {', '.join(STORY_TABLES)}, not {name!r}")
    elif are_paths:
        yield from _of_files(items, name, STORY_TABLES[name])
    elif given == "Docs":
        yield _of_docs(items, name, STORY_TABLES[name])
    else:
        kind = type(source).__name__
        raise NarrativeError(f"{_CALLER} needs Docs, paths of shards or a model, not {kind}")


def _of_files(paths: list[Any], name: str, kind: StoryTable) -> Iterator[pa.Table]:
    # Every text has mentions and a section, so a document without any was stored without them.
    marker = "mentions" if name == "mentions" else "sections"
    for rows in read_tables(paths, kind.reads):
        if name in LIST_COLUMNS:
            documents = rows.filter(rows[marker].is_valid())["document"].unique()
            if len(documents) < len(rows["document"].unique()):
                raise NarrativeError(
                    f"{', '.join(map(str, paths))}: some of these chains were stored without their "
                    f"{name}; extract them from their texts again"
                )
        yield kind.make(rows)


def _of_docs(docs: list["Doc"], name: str, kind: StoryTable) -> pa.Table:
    """The same table as for shards, plus the text of each span or the measures of each event."""
    from narrative_spacy.components.views import MEASURES, event_chains
    from narrative_spacy.corpus.doc_tables import doc_tables

    found = pa.concat_tables(map(kind.make, doc_tables(docs, _CALLER)))
    if name == "events":
        events = [event for doc in docs for each in event_chains(doc) for event in each.events]
        for measure in MEASURES:
            values = pa.array([getattr(event, measure) for event in events], pa.float64())
            found = found.append_column(measure, values)
    elif name in ("mentions", "quotes"):
        texts = [doc.text for doc in docs]
        places = zip(*found.select(["document", "start", "end"]).to_pydict().values(), strict=True)
        passages = pa.array(
            [texts[number][start:end] for number, start, end in places], pa.string()
        )
        found = found.append_column("text", passages)
    return found
