"""`table`: the annotations of texts or the counts of a model, for pandas, R or a spreadsheet."""

import logging
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc

from narrative_spacy.analysis.model_tables import model_table
from narrative_spacy.analysis.rows import holding_texts, paths_or_hold
from narrative_spacy.analysis.sources import HeldTexts, Sources
from narrative_spacy.analysis.story_tables import STORY_TABLES
from narrative_spacy.analysis.table_passages import READS, with_passages
from narrative_spacy.corpus.chain_files import chain_files, input_of, read_tables
from narrative_spacy.corpus.given import kind_and_items
from narrative_spacy.corpus.schema import LIST_COLUMNS
from narrative_spacy.errors import NarrativeError
from narrative_spacy.model.storage import MANIFEST
from narrative_spacy.outputs.spreadsheets import write_csv
from narrative_spacy.outputs.text import counted
from narrative_spacy.prediction.script_model import ScriptModel

if TYPE_CHECKING:
    from spacy.tokens import Doc

logger = logging.getLogger(__name__)

_CALLER = "narrative_spacy.table"
_WITH_PASSAGES = ("events", "mentions", "quotes")


def table(
    source: Any, name: str = "events", *, passages: bool = False, texts: Any = None
) -> pa.Table:
    """The table `name` of a `Doc`, of shards or other chain files, or of a model or its folder.

    A list of `Doc`s or of paths gives one table. The tables of texts start with the columns
    `document`, `doc_id` and `source`, and a text without an event has no rows:

    - "events" has a row for each role in a verb. It has a shard's columns about the event, and
      `chain`, `character`, `gender`, `person`, `section_title` and its quotation's `speaker`.
    - "characters" has `chain`, `character`, `head`, `gender`, `person`, `aliases`, and the numbers
      of `mentions` and `events`.
    - "mentions" has `chain`, `character`, `start`, `end`, the head `word` in lower case, `section`,
      `quote` and `confidence`.
    - "quotes" has `quote`, `start`, `end`, `section`, `speaker_chain`, `addressee_chain`,
      `confidence`, `speaker` and `addressee`.
    - "sections" has `section`, `start`, `end`, `title`, `narrator_chain` and `narrator`.

    Those of a `Doc` also have the `text` of each mention and quotation, and each event's `surprise`
    and `expectedness`.

    A model's tables have the most frequent rows first. An event is written "verb/dep", and a set
    has " + " between its events:

    - "events" has `event`, `verb`, `dep`, `count` and `probability`.
    - "skipgrams" has `first`, `second` and their `count` under the model's settings.
    - "itemsets" has `events`, `size` and `support`.
    - "rules" has `antecedent`, `consequent`, the antecedent's `size`, `support`, `interest` and
      `lift`.

    Args:
        passages: Add the sentence of each event, mention or quotation as the column `passage`. A
            row whose text is missing or has changed gets none, and a warning counts those rows.
        texts: Where the documents of shards are now, as in `read_events`. It implies `passages`.
    """
    return pa.concat_tables(_pieces(source, name, passages or texts is not None, texts))


def export_table(
    source: Any, name: str, output: str | Path, *, passages: bool = False, texts: Any = None
) -> int:
    """Write `table(source, name)` as CSV, a piece at a time, and return the number of rows."""
    if Path(output).suffix.lower() != ".csv":
        raise NarrativeError(f"{output}: the name of a table must end in .csv")
    pieces, count = _pieces(source, name, passages or texts is not None, texts), 0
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


def _pieces(source: Any, name: str, passages: bool, texts: Any) -> Iterator[pa.Table]:
    """The table in pieces, so that a large corpus need not fit in memory."""
    given, stream = kind_and_items(source)
    items = list(stream)
    are_paths = given == "paths" or not items
    is_folder = are_paths and len(items) == 1 and (Path(items[0]) / MANIFEST).is_file()
    is_model = is_folder or isinstance(source, ScriptModel)
    if passages and (is_model or name not in _WITH_PASSAGES):
        raise NarrativeError(
            f"only these tables of texts have passages: {', '.join(_WITH_PASSAGES)}"
        )
    if is_model:
        yield model_table(ScriptModel.load(items[0]) if is_folder else source, name)
    elif name not in STORY_TABLES:
        raise NarrativeError(f"texts have the tables {', '.join(STORY_TABLES)}, not {name!r}")
    elif are_paths and passages:
        yield from _of_files_with_passages(items, name, texts)
    elif are_paths:
        yield from map(STORY_TABLES[name].make, _rows_of_files(items, name))
    elif given == "Docs":
        yield _of_docs(items, name, passages)
    else:
        kind = type(source).__name__
        raise NarrativeError(f"{_CALLER} needs Docs, paths of shards or a model, not {kind}")


def _of_files_with_passages(paths: list[Any], name: str, texts: Any) -> Iterator[pa.Table]:
    folders, missing = list(dict.fromkeys(map(input_of, chain_files(paths)))), 0
    held: HeldTexts = {}
    files = None if texts is None else paths_or_hold(texts, folders, held)
    for rows in _rows_of_files(paths, name, *READS):
        piece = with_passages(STORY_TABLES[name].make(rows), rows, Sources(folders, files, held))
        missing += piece["passage"].null_count
        yield piece
    if missing:
        logger.warning(
            "no passage for %s: the files have moved or changed; name them with --texts or texts=",
            counted(missing, "row"),
        )


def _rows_of_files(paths: list[Any], name: str, *columns: str) -> Iterator[pa.Table]:
    """Shard rows with the columns that the table `name` needs, and these further `columns`."""
    # Every text has mentions and a section, so a document without any was stored without them.
    marker = "mentions" if name == "mentions" else "sections"
    for rows in read_tables(paths, [*STORY_TABLES[name].reads, *columns]):
        if name in LIST_COLUMNS:
            documents = rows.filter(rows[marker].is_valid())["document"].unique()
            if len(documents) < len(rows["document"].unique()):
                raise NarrativeError(
                    f"{', '.join(map(str, paths))}: some of these chains were stored without their "
                    f"{name}; extract them from their texts again"
                )
        yield rows


def _of_docs(docs: list["Doc"], name: str, passages: bool) -> pa.Table:
    """The same table as for shards, plus the text of each span or the measures of each event."""
    from narrative_spacy.components.views import MEASURES, event_chains
    from narrative_spacy.corpus.doc_tables import doc_tables

    held: HeldTexts = {}
    rows = pa.concat_tables(doc_tables(holding_texts(docs, held) if passages else docs, _CALLER))
    found = STORY_TABLES[name].make(rows)
    if name == "events":
        events = [event for doc in docs for each in event_chains(doc) for event in each.events]
        for measure in MEASURES:
            values = pa.array([getattr(event, measure) for event in events], pa.float64())
            found = found.append_column(measure, values)
    elif name in ("mentions", "quotes"):
        texts = [doc.text for doc in docs]
        places = zip(*found.select(["document", "start", "end"]).to_pydict().values(), strict=True)
        spans = [texts[number][start:end] for number, start, end in places]
        found = found.append_column("text", pa.array(spans, pa.string()))
    return with_passages(found, rows, Sources([], None, held)) if passages else found
