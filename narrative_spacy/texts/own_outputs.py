"""What our commands wrote, which is no document even where it lies in a corpus folder."""

import re
from pathlib import Path

from narrative_spacy.outputs import kinds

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
_ANY = kinds.FileKind(
    "an output",
    b"|".join(
        b"(?s:%s)" % kind.opening[4:] if kind.opening.startswith(b"(?s)") else kind.opening
        for kind in _KINDS
    ),
)


def is_own_output(path: Path) -> bool:
    """Whether we wrote this file or folder. A user's file inside an output folder is theirs."""
    try:
        for marker, others in _FOLDERS.items():
            if path.name == marker or re.fullmatch(others, path.name):
                found = path.with_name(marker)
                # The name of a model's manifest is a common one.
                if found.is_file() and (marker[0] == "_" or _ANY.recognises(found)):
                    return True
        return path.is_file() and _ANY.recognises(path)
    except OSError:  # the reader lists it as a failure
        return False
