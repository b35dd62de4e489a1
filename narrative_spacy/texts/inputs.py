"""From the files, folders and globs that a user names to a list of files."""

import glob
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from narrative_spacy.errors import NarrativeError
from narrative_spacy.texts.own_outputs import is_own_output

_CLUTTER = frozenset({"__MACOSX", "Thumbs.db", "desktop.ini"})


@dataclass(frozen=True, slots=True)
class InputFile:
    path: Path
    name: str
    """The path below the folder that was named, or else the file's own name."""


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name in _CLUTTER


def find_inputs(inputs: Iterable[str | os.PathLike[str]], output: Path) -> list[InputFile]:
    """Each file once, in the order given and by name within a folder, and none of our outputs."""
    output = output.resolve()
    found: dict[Path, InputFile] = {}
    named = list(map(str, inputs))
    for given in named:
        matches = [given] if os.path.exists(given) else sorted(glob.glob(given, recursive=True))
        if not matches:
            raise NarrativeError(f"{given}: no such file or folder")
        files = [file for match in matches for file in _expand(Path(match), output)]
        # A shell turns corpus/* into names, among them those of earlier outputs.
        if not files and not all(_holds_outputs(Path(match)) for match in matches):
            raise NarrativeError(f"{given}: holds no files to read outside the output folder")
        for file in files:
            found.setdefault(file.path.resolve(), file)
    if named and not found:
        raise NarrativeError(f"{named[0]}: is an output of narrative-spacy, not a text")
    if not found:
        raise NarrativeError("no input was given; name files, folders or globs")
    return list(found.values())


def _holds_outputs(path: Path) -> bool:
    return any(map(is_own_output, path.iterdir() if path.is_dir() else [path]))


def _expand(path: Path, output: Path) -> Iterator[InputFile]:
    if path.resolve().is_relative_to(output) or is_own_output(path):
        return
    if path.is_dir():
        for file in _walk(path, {output}):
            yield InputFile(file, file.relative_to(path).as_posix())
    elif path.is_file():
        yield InputFile(path, path.name)
    else:
        raise NarrativeError(f"{path}: is not a regular file; save its text to one first")


def _walk(folder: Path, visited: set[Path]) -> Iterator[Path]:
    if folder.resolve() in visited:
        return
    visited.add(folder.resolve())
    for path in sorted(folder.iterdir()):
        if is_hidden(path.name) or is_own_output(path):
            continue
        if path.is_dir():
            yield from _walk(path, visited)
        elif path.is_file() or not path.exists():  # a broken link is listed as a failure
            yield path
