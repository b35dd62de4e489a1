"""The trees of the last batch of `Doc`s, which three components in a row read."""

from collections import deque
from threading import Lock
from weakref import WeakKeyDictionary, ref

from spacy.tokens import Doc

from narrative_spacy.parsing.tree import Tree

MOST_TOKENS = 25_000
"""A little more than a batch. The last tree is kept whatever its size, on top of this."""


class RecentTrees:
    """A tree goes when its `Doc` does, or when `MOST_TOKENS` of later ones have come."""

    def __init__(self) -> None:
        self._trees: WeakKeyDictionary[Doc, tuple[bytes, Tree]] = WeakKeyDictionary()
        self._order: deque[tuple[ref[Doc], int]] = deque()
        self._tokens, self._lock = 0, Lock()

    def get(self, doc: Doc, parse: bytes) -> Tree | None:
        """None too if the `Doc`'s `parse` is no longer the one that was added."""
        earlier, tree = self._trees.get(doc, (None, None))
        return tree if earlier == parse else None

    def add(self, doc: Doc, parse: bytes, tree: Tree) -> None:
        with self._lock:
            while self._tokens > MOST_TOKENS:
                reference, tokens = self._order.popleft()
                self._tokens -= tokens
                if (oldest := reference()) is not None:
                    self._trees.pop(oldest, None)
            self._trees[doc] = parse, tree
            self._order.append((ref(doc), len(doc) + 1))
            self._tokens += len(doc) + 1
