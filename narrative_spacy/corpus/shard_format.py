"""The columns of a chain shard: one row an event, sorted by document, chain and position."""

import hashlib

import pyarrow as pa

FORMAT_VERSION = 1
VERSION_KEY = b"narrative_spacy.shard_version"

DOCUMENT_FIELDS = [
    pa.field("document", pa.int64(), nullable=False),  # unique in a shard folder; ids may repeat
    pa.field("doc_id", pa.string(), nullable=False),
    pa.field("source", pa.string()),  # the input file
    pa.field("fingerprint", pa.string()),  # shared by reprints
]
EVENT_FIELDS = [
    pa.field("chain", pa.int32(), nullable=False),  # numbered within the document
    pa.field("character", pa.string()),
    pa.field("position", pa.int32(), nullable=False),  # within the chain
    pa.field("verb", pa.string(), nullable=False),
    pa.field("dep", pa.string(), nullable=False),
    pa.field("form", pa.string()),  # the verb as written, in lower case
    pa.field("particle", pa.string()),
    pa.field("negated", pa.bool_()),
    # Head words of the verb's other arguments: null where there is none, and for the own role.
    pa.field("subject", pa.string()),
    pa.field("object", pa.string()),
    pa.field("oblique", pa.string()),
    pa.field("start", pa.int32()),  # the verb's character offsets in the document's text
    pa.field("end", pa.int32()),
]
SCHEMA = pa.schema(DOCUMENT_FIELDS + EVENT_FIELDS, metadata={VERSION_KEY: str(FORMAT_VERSION)})


def fingerprint(text: str) -> str:
    """A digest that is the same for texts that differ only in case and whitespace."""
    folded = " ".join(text.casefold().split())
    return hashlib.blake2b(folded.encode("utf-8", "surrogatepass"), digest_size=8).hexdigest()
