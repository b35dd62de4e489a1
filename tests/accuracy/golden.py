"""What `extract` gives for a fixed corpus, stored under the `EXTRACTION_VERSION` that gave it.

After raising that version, run `python -m tests.accuracy.golden` to store the new output.
"""

import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

import numpy as np
import pyarrow.parquet as pq

import narrative_spacy
from narrative_spacy.defaults import BUNDLED
from narrative_spacy.jobs.identity import EXTRACTION_VERSION
from tests.accuracy.gold import read_passages

FOLDER = Path(__file__).parent
GOLDEN = FOLDER / f"extraction-{EXTRACTION_VERSION}.jsonl"
FILES = ["note.rtf", "page.html", "story.md", "story.pdf", "two-volumes.txt"]
WEIGHTS = [
    "confidence.npz",
    "coref.npz",
    "coref-small.npz",
    "coref-transformer.npz",
    "coref-lexicon.npz",
    "coreferee/coreferee.npz",
    "realis.npz",
]


def extraction():
    """A checksum of each file of weights, the shards' columns, and then their rows."""
    with TemporaryDirectory() as scratch:
        corpus, shards = Path(scratch, "corpus"), Path(scratch, "shards")
        corpus.mkdir()
        for passage in read_passages():
            (corpus / f"{passage.id}.txt").write_text(passage.text, "utf-8")
        for name in FILES:
            shutil.copy(FOLDER.parent / "data" / "files" / name, corpus)
        assert not narrative_spacy.extract(corpus, shards, workers=1).failed
        table = pq.read_table(shards)
    table = table.drop_columns("source")  # a path in the scratch folder
    rows = [list(row.values()) for row in table.to_pylist()]
    return [{name: checksum(BUNDLED / name) for name in WEIGHTS}, table.column_names, *rows]


def checksum(path):
    """Of the matrices and vectors in a file, whatever their names and compression."""
    with np.load(path) as arrays:
        return sum(crc32(array.tobytes()) for array in arrays.values() if array.ndim)


if __name__ == "__main__":
    if GOLDEN.exists():
        sys.exit(f"{GOLDEN.name} exists: raise EXTRACTION_VERSION in jobs/identity.py first")
    lines = [json.dumps(row, separators=(",", ":")) + "\n" for row in extraction()]
    for earlier in FOLDER.glob("extraction-*.jsonl"):
        earlier.unlink()
    GOLDEN.write_text("".join(lines), "utf-8")
