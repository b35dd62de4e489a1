"""Recognising what our commands wrote, so that it is not read as a document of a corpus."""

import re
from pathlib import Path

from narrative_spacy.outputs import kinds
from narrative_spacy.outputs.edits import checksum_file

_FOLDERS = {
    "_extraction.json": (
        r"chains-\d{6}\.parquet|_(?:summary|failures|dropped)\.jsonl?|_pending|_earlier"
    ),
    "_split.json": "train|dev|test",
    "model.json": "arrays",
}
"""The file that marks each kind of output folder, and what else we put there."""
_OTHERS = [
    kinds.FileKind("the JSON of predict", rb'\{"text": "(?:[^"\\]|\\.)*", "event_chains": \['),
    kinds.FileKind("a model", rb'\{"arrays": \{'),
]
# Tales are written to be read as documents.
_KINDS = [
    kind
    for kind in (*vars(kinds).values(), *_OTHERS)
    if isinstance(kind, kinds.FileKind) and kind is not kinds.TALES
]
_ANY_OUTPUT = kinds.FileKind(
    "an output",
    # A flag such as (?s) may only open a whole pattern, so it is confined to its own choice.
    b"|".join(re.sub(rb"(?s)\A\(\?s\)(.*)", rb"(?s:\1)", kind.opening) for kind in _KINDS),
)


def is_own_output(path: Path) -> bool:
    """Whether we wrote this file or folder. A user's file inside an output folder is theirs."""
    try:
        is_table = path.suffix.lower() == ".csv" and checksum_file(path).exists()
        is_file = is_table or (path.is_file() and _ANY_OUTPUT.recognises(path))
        return is_file or _is_part_of_output_folder(path)
    except OSError:  # the reader lists it as a failure
        return False


def _is_part_of_output_folder(path: Path) -> bool:
    for marker, others in _FOLDERS.items():
        if path.name == marker or re.fullmatch(others, path.name):
            found = path.with_name(marker)
            # A user's own file may be named model.json too, so its contents must be ours.
            if found.is_file() and (marker != "model.json" or _ANY_OUTPUT.recognises(found)):
                return True
    return False
