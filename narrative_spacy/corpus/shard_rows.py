"""Converting the records of documents to the rows of a shard."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from narrative_spacy.corpus.chain_tables import SCHEMA
from narrative_spacy.corpus.ragged import offsets_of, owners, places
from narrative_spacy.corpus.schema import (
    CharacterRecord,
    DocumentKey,
    Event,
    EventLinks,
    StoryRecord,
)


def shard_rows(keys: Sequence[DocumentKey], stories: Sequence[StoryRecord]) -> pa.Table:
    """Return a table with one row per event, given each document's key and record."""
    events = [own for story in stories for own in story.events]
    document_of = owners(offsets_of([len(story.events) for story in stories]))
    chain_of = owners(offsets_of([len(own) for own in events]))
    documents, positions = document_of[chain_of], places(chain_of)
    columns = {"chain": places(document_of)[chain_of], "position": positions}
    characters = [own for story in stories for own in story.characters]
    links = [link for story in stories for own in story.links for link in own]
    mentions = [(own,) for story in stories for own in story.mentions]
    outlines = [(story.quotes or None, story.sections or None) for story in stories]
    columns |= _columns(Event._fields, list(chain.from_iterable(events)))
    columns |= _columns(EventLinks._fields, links)
    columns |= _columns(DocumentKey._fields, keys, documents)
    columns |= _columns(CharacterRecord._fields, characters, chain_of)
    columns |= _columns(["mentions"], mentions, _first_of_runs(chain_of))
    columns |= _columns(["quotes", "sections"], outlines, _first_of_runs(documents))
    return pa.table([columns[name] for name in SCHEMA.names], schema=SCHEMA)


def _first_of_runs(numbers: np.ndarray) -> pa.Array:
    """Return the `numbers`, with null for each that repeats the one before it."""
    return pa.array(numbers, mask=np.diff(numbers, prepend=-1) == 0)


def _columns(names: Sequence[str], rows: Sequence[tuple], picks: Any = None) -> dict[str, pa.Array]:
    """Return a column for each field of `rows`.

    With `picks`, row `i` of the result is `rows[picks[i]]`, so a repeated value is converted once.
    """
    values = zip(*rows, strict=True) if rows else [()] * len(names)
    arrays = map(pa.array, values, (SCHEMA.field(name).type for name in names))
    picked = (array if picks is None else array.take(picks) for array in arrays)
    return dict(zip(names, picked, strict=True))
