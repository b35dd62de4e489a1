"""The reader's file, whose values lie in groups that are opened one by one."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from narrative_spacy.outputs.files import output_file
from narrative_spacy.outputs.kinds import READER_WEIGHTS
from narrative_spacy.outputs.weights import WeightsFormat

FORMAT = WeightsFormat("reader", version=2, rounded=True, compressed=False)
"""An uncompressed file opens faster."""


def write_weights(path: Path, groups: Mapping[str, Mapping[str, Any]]) -> None:
    values = {f"{group}/{name}": own[name] for group, own in groups.items() for name in own}
    with output_file(path, READER_WEIGHTS) as partial:
        partial.write_bytes(FORMAT.to_bytes(values))


def read_weights(path: Path, group: str) -> dict[str, Any]:
    with FORMAT.open(path) as stored:
        return stored.group(f"{group}/")
