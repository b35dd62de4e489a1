"""From the files, folders and globs that a user names to a list of files."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path

from narrative_spacy.errors import NarrativeError
from narrative_spacy.texts.own_outputs import is_own_output

_CLUTTER = re.compile(
    r"""~\$.* | ~.*\.tmp | .*\.(?:wbk|asd)         # Office's lock, temporary and recovery files
      | .*~ | \#.*\#                              # text editors' backups
      | (?:eh)?thumbs\.db | desktop\.ini | .*:Zone\.Identifier
      | \$RECYCLE\.BIN | System\ Volume\ Information | __MACOSX | Icon\r""",
    re.VERBOSE | re.IGNORECASE,
)
"""The names of what programs and operating systems leave beside a user's files."""


@dataclass(frozen=True, slots=True)
class InputFile:
    """A file to read."""

    path: Path
    name: str
    """The path below the folder that was named, or else the file's own name."""
    label: str | None = None
    """Stands for the path of a temporary file."""

    @property
    def source(self) -> str:
        """What shards and messages call the file."""
        return self.label or str(self.path)


def is_hidden(name: str) -> bool:
    """Whether a file or folder of this name is passed over within a folder or an archive."""
    return name.startswith(".") or bool(_CLUTTER.fullmatch(name))


def find_inputs(inputs: Iterable[str | os.PathLike[str]], output: Path) -> list[InputFile]:
    """Return each file once, in the order given and by name within a folder.

    Left out are the folder `output`, anything that we wrote, and lock files and the like.
    """
    output = output.resolve()
    found: dict[Path, InputFile] = {}
    named = list(map(str, inputs))
    # A shell turns corpus/* into names, among them those of lock files.
    named = [given for given in named if not _is_clutter(given)] or named
    for given in named:
        for file in _files_named_by(given, output):
            found.setdefault(file.path.resolve(), file)
    if named and not found:
        raise NarrativeError(f"{named[0]}: is an output of narrative-spacy, not a text")
    if not found:
        raise NarrativeError("no input was given; name files, folders or globs")
    return list(found.values())


def _is_clutter(path: str) -> bool:
    return bool(_CLUTTER.fullmatch(Path(path).name)) and os.path.isfile(path)


def _files_named_by(given: str, output: Path) -> list[InputFile]:
    """Return the files that one name of a file or folder, or one glob, stands for."""
    if os.path.exists(given):
        matches = [given]
    else:
        matches = sorted(filterfalse(_is_clutter, glob.glob(given, recursive=True)))
    if not matches:
        raise NarrativeError(f"{given}: no such file or folder")
    files = [file for match in matches for file in _expand(Path(match), output)]
    # Earlier outputs are no error, since a shell turns corpus/* into their names too.
    if not files and not all(_holds_outputs(Path(match)) for match in matches):
        raise NarrativeError(f"{given}: holds no files to read outside the output folder")
    return files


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
    """Yield the files below `folder`. `visited` keeps a link from leading round in a circle."""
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
