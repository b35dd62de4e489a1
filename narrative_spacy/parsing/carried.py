"""The one place for what a `Doc` carries between components besides its annotations.

Results belong in the `Doc`'s tokens, spans and `user_data`. What is kept here only saves time: it
can be computed again from the `Doc`, is used only while the `Doc` is unchanged, and is never saved.
A `Doc` takes no new attributes, so the entries are in a table that holds their `Doc`s weakly.
"""

from collections import deque
from dataclasses import dataclass
from threading import Lock
from weakref import WeakKeyDictionary, ref

from spacy.attrs import ORTH
from spacy.tokens import Doc

from narrative_spacy.parsing.tidy import Tidy, tidy
from narrative_spacy.parsing.tree import Tree

MOST_TOKENS = 25_000
"""The tokens of the `Doc`s that have an entry, besides the newest. A little more than a batch."""


@dataclass(slots=True)
class Carried:
    """The values of one `Doc`, each with the bytes of the annotations that it was made from."""

    words: tuple[bytes, Tidy] | None = None
    """From the parser to `tree_of`."""
    tree: tuple[bytes, Tree] | None = None
    """From the first component that calls `tree_of` to the later ones."""


class _Table:
    """Drops an entry when its `Doc` is freed, or when later `Doc`s have `MOST_TOKENS` tokens."""

    def __init__(self) -> None:
        self._entries: WeakKeyDictionary[Doc, Carried] = WeakKeyDictionary()
        self._oldest_first: deque[tuple[ref[Doc], int]] = deque()
        self._tokens, self._lock = 0, Lock()

    def entry(self, doc: Doc) -> Carried:
        """What `doc` carries. A `Doc` without an entry gets an empty one."""
        if (found := self._entries.get(doc)) is None:
            with self._lock:
                self._drop_oldest()
                found = self._entries[doc] = Carried()
                size = max(len(doc), 1)
                self._oldest_first.append((ref(doc), size))
                self._tokens += size
        return found

    def _drop_oldest(self) -> None:
        while self._tokens > MOST_TOKENS:
            reference, size = self._oldest_first.popleft()
            self._tokens -= size
            if (doc := reference()) is not None:
                self._entries.pop(doc, None)


carried_by = _Table().entry


def keep_words(doc: Doc, words: Tidy) -> None:
    """Keep the `words` that the parser found in `doc`, for one call of `take_words`."""
    carried_by(doc).words = doc.to_array(ORTH).tobytes(), words


def take_words(doc: Doc) -> Tidy:
    """`tidy(doc)` for a parsed `doc`: the parser's own result if the tokens are still the same."""
    carried = carried_by(doc)
    kept, carried.words = carried.words, None
    return kept[1] if kept and kept[0] == doc.to_array(ORTH).tobytes() else tidy(doc)
