"""Finding the documents of an earlier run that are no longer among the inputs."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable
from operator import attrgetter
from typing import NamedTuple

import numpy as np

_RENAMED_SHARE = 0.5
"""A folder counts as renamed if this share of its texts have moved to one other folder."""


class Entry(NamedTuple):
    """The ledger keys that identify a document, whatever its cast and the settings."""

    text: int
    folder: int
    name: int


def entries_of(ledger: np.ndarray) -> list[Entry]:
    return list(map(Entry._make, ledger[list(Entry._fields)].tolist()))


def missing_documents(
    before: np.ndarray, now: np.ndarray, *, from_files: bool = True
) -> list[Entry]:
    """Return the documents of the ledger `before` that have no successor in the ledger `now`.

    A successor has the same text, wherever it has moved. Failing that, it is an edited text with
    the same file name and id, in the same folder or in what that folder was renamed to.

    Records that are not `from_files` have no file name to tell two corpora apart, and their ids are
    often only row numbers. They count as edited only if most of the earlier texts are still there.
    """
    if not len(before):
        return []
    old, new = Counter(entries_of(before)), Counter(entries_of(now))
    matching = _Matching(list((old - new).elements()), list((new - old).elements()))
    moved = matching.pair_by(attrgetter("text", "name")) + matching.pair_by(attrgetter("text"))
    if not from_files and len(matching.removed) > len(before) / 2:
        return matching.removed
    matching.pair_by(attrgetter("folder", "name"))
    renamed = _renamed_folders(moved, Counter(before["folder"].tolist()))
    matching.pair_by(lambda entry: (renamed.get(entry.folder, entry.folder), entry.name))
    return matching.removed


def _renamed_folders(moved: list[tuple[Entry, Entry]], sizes: Counter[int]) -> dict[int, int]:
    """Return the new key of each renamed folder, given the documents that each folder had."""
    moves = Counter((old.folder, new.folder) for old, new in moved)
    return {old: new for (old, new), count in moves.items() if count >= _RENAMED_SHARE * sizes[old]}


class _Matching:
    """The removed and the added documents that have not been paired yet."""

    def __init__(self, removed: list[Entry], added: list[Entry]) -> None:
        self.removed, self.added = removed, added

    def pair_by(self, key: Callable[[Entry], Hashable]) -> list[tuple[Entry, Entry]]:
        """Take out and return (removed, added) pairs with an equal `key`, using each entry once."""
        candidates: dict[Hashable, deque[Entry]] = defaultdict(deque)
        for entry in self.added:
            candidates[key(entry)].append(entry)
        pairs, unpaired = [], []
        for entry in self.removed:
            if successors := candidates.get(key(entry)):
                pairs.append((entry, successors.popleft()))
            else:
                unpaired.append(entry)
        self.removed = unpaired
        self.added = [entry for entries in candidates.values() for entry in entries]
        return pairs
