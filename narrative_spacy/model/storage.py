"""A model on disk: a folder with model.json and plain arrays."""

import json
import zlib
from dataclasses import asdict
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from narrative_spacy.errors import NarrativeError
from narrative_spacy.model.settings import Settings
from narrative_spacy.model.statistics import Statistics
from narrative_spacy.model.vocabulary import Vocabulary
from narrative_spacy.outputs.files import check_folder, new_folder

FORMAT_VERSION = 3
MANIFEST = "model.json"

Fitted = dict[str, Any]
"""What a ranker has learned: NumPy arrays and JSON-safe values, by name."""


def check_destination(path: Path) -> None:
    """Refuse a `path` that holds anything but one of our models."""
    check_folder(path, MANIFEST)
    if (path / MANIFEST).exists() and not _is_script_model(path):
        raise NarrativeError(f"{path}: holds another program's {MANIFEST}; choose a new folder")


def write_model(
    path: Path, statistics: Statistics, settings: Settings, fitted: dict[str, Fitted]
) -> None:
    """Write a model's folder atomically: a failure leaves `path` as it was."""
    check_destination(path)
    vocabulary = statistics.vocabulary
    groups: dict[str, Fitted] = {"events": {"counts": vocabulary.counts}, **statistics.tables}
    if len(statistics.document_keys):
        groups["documents"] = {"keys": statistics.document_keys}
    groups |= {f"ranker-{name}": values for name, values in fitted.items()}
    manifest: dict[str, Any] = {
        "format_version": FORMAT_VERSION,
        "settings": asdict(settings),
        "rankers": list(fitted),
        "tables": sorted(statistics.tables),
        "events": vocabulary.events,
        "dropped": vocabulary.dropped,
        "arrays": {group: {} for group in groups},
        "values": {group: {} for group in groups},
    }
    with new_folder(path, MANIFEST, stale="arrays/*.npy") as folder:
        (folder / "arrays").mkdir()
        for group, values in groups.items():
            for name, value in values.items():
                if not isinstance(value, np.ndarray | np.generic):
                    manifest["values"][group][name] = value
                    continue
                buffer = BytesIO()
                np.save(buffer, value, allow_pickle=False)
                _array_file(folder, group, name).write_bytes(buffer.getbuffer())
                manifest["arrays"][group][name] = zlib.crc32(buffer.getbuffer())
        manifest["checksum"] = _checksum(json.loads(json.dumps(manifest)))
        (folder / MANIFEST).write_text(json.dumps(manifest, sort_keys=True) + "\n", "ascii")


def _checksum(manifest: dict[str, Any]) -> int:
    """The CRC of the parsed content, which line ends and indentation do not change."""
    content = {name: value for name, value in manifest.items() if name != "checksum"}
    return zlib.crc32(json.dumps(content, sort_keys=True).encode())


def _is_script_model(folder: Path) -> bool:
    """Whether we wrote the folder's model.json or, if that cannot be parsed, its arrays."""
    try:
        return {"format_version", "rankers"} <= set(json.loads((folder / MANIFEST).read_bytes()))
    except (ValueError, TypeError):
        return _array_file(folder, "events", "counts").exists()


def read_model(path: Path) -> tuple[Statistics, Settings, dict[str, Fitted]]:
    """The statistics, the settings and each ranker's fitted values, from a model's folder."""
    if not (path / MANIFEST).is_file():
        cause = f"not a model folder (it has no {MANIFEST})" if path.exists() else "no such model"
        raise NarrativeError(f"{path}: {cause}; make one with `narrative-spacy train`")
    try:
        manifest = json.loads((path / MANIFEST).read_bytes())
        if (version := manifest["format_version"]) in range(1, FORMAT_VERSION + 1):
            return _unpack(path, manifest)
    except (ValueError, KeyError, TypeError, AttributeError, FileNotFoundError) as error:
        raise NarrativeError(
            f"{path}: the model is damaged ({type(error).__name__}: {error}); train it again"
        ) from error
    raise NarrativeError(f"{path}: model format {version} is unknown; upgrade narrative-spacy")


def _unpack(path: Path, manifest: dict[str, Any]) -> tuple[Statistics, Settings, dict[str, Fitted]]:
    if "checksum" in manifest and manifest["checksum"] != _checksum(manifest):
        raise ValueError(f"{MANIFEST} fails its checksum")
    groups: dict[str, Fitted] = {
        group: {
            name: _read_array(_array_file(path, group, name), crc) for name, crc in arrays.items()
        }
        for group, arrays in manifest["arrays"].items()
    }
    if manifest["format_version"] == 1:
        _migrate_format_1(groups.get("ranker-learned", {}))
    for group, values in manifest.get("values", {}).items():
        groups[group] |= values
    vocabulary = _read_vocabulary(manifest, groups["events"]["counts"])
    tables = {name: groups[name] for name in manifest["tables"]}
    return (
        Statistics(vocabulary, tables, document_keys=groups.get("documents", {}).get("keys")),
        Settings(**manifest["settings"]),
        {name: groups[f"ranker-{name}"] for name in manifest["rankers"]},
    )


def _read_vocabulary(manifest: dict[str, Any], counts: np.ndarray) -> Vocabulary:
    events, dropped = ([(verb, dep) for verb, dep in manifest[n]] for n in ("events", "dropped"))
    vocabulary = Vocabulary(events, counts, dropped)
    if len(vocabulary.ids) != len(counts):
        raise ValueError("its events and their counts differ in number")
    if "checksum" not in manifest:  # format 1 has none, so check the order: by count, then by name
        ranked = [*zip((-counts).tolist(), events, strict=True)]
        if ranked != sorted(ranked):
            raise ValueError("its events are out of order")
    return vocabulary


def _migrate_format_1(learned: Fitted) -> None:
    """Give the learned ranker's values the names and types of format 2, in place."""
    if "lexicon" in learned:
        learned["lexicon"] = json.loads(learned["lexicon"].item())
    for old, new in (("rule_trust", "rule_weights"), ("echo_trust", "repetition_weights")):
        if old in learned:
            learned[new] = learned.pop(old)


def _array_file(folder: Path, group: str, name: str) -> Path:
    return folder / "arrays" / quote(f"{group}.{name}.npy", safe="")


def _read_array(file: Path, checksum: int) -> np.ndarray:
    content = file.read_bytes()
    if zlib.crc32(content) != checksum:
        raise ValueError(f"{file.name} fails its checksum")
    return np.load(BytesIO(content), allow_pickle=False)
