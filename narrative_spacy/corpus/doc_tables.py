"""Convert processed `Doc`s to the rows that `extract` would write for their texts."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import pyarrow as pa

from narrative_spacy.corpus.doc_records import story_record
from narrative_spacy.corpus.document_keys import fingerprints
from narrative_spacy.corpus.schema import DocumentKey, StoryRecord
from narrative_spacy.corpus.shard_rows import shard_rows

if TYPE_CHECKING:
    from spacy.tokens import Doc

_BATCH_TOKENS = 100_000


def doc_tables(docs: Iterable["Doc"], reader: str) -> Iterator[pa.Table]:
    """Yield one or more tables of whole documents. No `Doc` is kept, so `docs` may be a stream.

    A document's id is its `user_data["id"]`, as in a DocBin, or else its number from 0.
    `reader` is named in the error for a `Doc` without chains.
    """
    keys: list[DocumentKey] = []
    stories: list[StoryRecord] = []
    tokens = 0
    for number, doc in enumerate(docs):
        if tokens >= _BATCH_TOKENS:
            yield shard_rows(keys, stories)
            keys, stories, tokens = [], [], 0
        doc_id = str(doc.user_data.get("id", number))
        keys.append(DocumentKey(number, doc_id, None, *fingerprints(doc.text)))
        stories.append(story_record(doc, reader))
        tokens += len(doc)
    yield shard_rows(keys, stories)
