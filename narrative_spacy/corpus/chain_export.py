"""Writing chains as Nachos text or JSON Lines."""

import gzip
from contextlib import nullcontext
from pathlib import Path

from narrative_spacy.corpus.chain_files import Paths, chain_files, read_tables
from narrative_spacy.corpus.chain_jsonl import write_jsonl
from narrative_spacy.corpus.nachos import write_nachos
from narrative_spacy.errors import NarrativeError
from narrative_spacy.outputs.files import output_file
from narrative_spacy.outputs.kinds import CHAIN_LINES, NACHOS

_WRITERS = {".txt": (write_nachos, NACHOS), ".jsonl": (write_jsonl, CHAIN_LINES)}


def export_chains(paths: Paths, output: str | Path) -> int:
    """Write every chain to a .txt or .jsonl file, perhaps .gz, and return the number of events."""
    output, files = Path(output), chain_files(paths)
    name = output.name.lower()
    suffix = Path(name.removesuffix(".gz")).suffix
    if suffix not in _WRITERS:
        raise NarrativeError(f"{output}: the name must end in .txt, .txt.gz, .jsonl or .jsonl.gz")
    if output.resolve() in [file.resolve() for file in files]:
        raise NarrativeError(f"{output}: is also an input; choose another name")
    (write, kind), events = _WRITERS[suffix], 0
    with (
        output_file(output, kind) as path,
        path.open("wb") as raw,
        gzip.GzipFile("", "wb", 4, raw, 0) if name.endswith(".gz") else nullcontext(raw) as stream,
    ):
        for table in read_tables(files):
            stream.write(write(table).encode())
            events += len(table)
    return events
