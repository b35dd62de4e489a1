"""Values on a `Doc` that are worked out when they are first read, or when the `Doc` is saved."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, TypeVar

import srsly

Item = TypeVar("Item")


class Deferred:
    """One list among the results of a batch. Reading it works out the whole batch."""

    __slots__ = ("_number", "_results")

    def __init__(self, results: Callable[[], Sequence[list]], number: int) -> None:
        self._results, self._number = results, number

    def get(self) -> list:
        return self._results()[self._number]

    def __reduce__(self) -> tuple:
        return list, (self.get(),)

    def __deepcopy__(self, _: Any) -> "Deferred":
        return self


def defer(
    work: Callable[[Sequence[Item]], Sequence[list]], items: Sequence[Item]
) -> list[Deferred]:
    """What `work(items)` will give for each item."""
    results = cache(partial(work, items))
    return [Deferred(results, number) for number in range(len(items))]


def ready(value: Any) -> Any:
    """`value`, or what it stands for if it is `Deferred`."""
    return value.get() if isinstance(value, Deferred) else value


def _encode(value: Any, chain: Callable[[Any], Any] | None = None) -> Any:
    """How `DocBin`, `Doc.to_bytes` and `n_process` write a `Deferred`."""
    return value.get() if isinstance(value, Deferred) else chain(value) if chain else value


srsly.msgpack_encoders.register("narrative_spacy.deferred", func=_encode)
