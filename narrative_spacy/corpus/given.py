"""Find whether an argument holds paths, `Doc`s or other items, without using up a generator."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from narrative_spacy.errors import NarrativeError

if TYPE_CHECKING:
    from spacy.tokens import Doc

Docs: TypeAlias = "Doc | Iterable[Doc]"
Kind = Literal["paths", "Docs", "other"]
_LONG_NAME = re.compile(r"(?:^|/)[^/]{256}")
"""Longer than file systems allow."""


def kind_and_items(source: Any) -> tuple[Kind, Iterator[Any]]:
    """Return the kind of the items of `source`, and the items. A path or a `Doc` is one item.

    The iterator raises at the first item of another kind.
    """
    is_one = _kind(source) != "other" or not isinstance(source, Iterable)
    items = iter([source] if is_one else source)
    first = list(islice(items, 1))
    kind = _kind(first[0]) if first else "other"
    return kind, _all_of_kind(chain(first, items), kind)


def _kind(item: object) -> Kind:
    if isinstance(item, str | PathLike):
        return "paths"
    # Not `isinstance`, because work on files does not import spaCy.
    return "Docs" if hasattr(item, "user_data") else "other"


def _all_of_kind(items: Iterable[Any], kind: Kind) -> Iterator[Any]:
    for number, item in enumerate(items):
        if _kind(item) != kind:
            raise NarrativeError(
                f"item {number} is a {type(item).__name__}, unlike those before it; "
                "give items of one kind"
            )
        if isinstance(item, str) and _LONG_NAME.search(item):
            raise NarrativeError(
                f"{item[:30]!r}... is too long for a path; give texts as Docs from `nlp.pipe`, "
                'or to `extract` as records such as {"text": ...}'
            )
        yield item
