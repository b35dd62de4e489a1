"""A cast file in an extraction: which rows each document gets, and resolving it with them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from narrative_spacy.coref.cast.cast_table import Cast, CastRow
from narrative_spacy.coref.registry import FACTORIES
from narrative_spacy.texts.documents import Document

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc


def with_cast(documents: Iterable[Document], cast: Cast) -> Iterator[Document]:
    """Each document with the rows that name its id or none, so that an edit redoes only those."""
    numbers = defaultdict(list)
    for number, row in enumerate(cast):
        numbers[row.doc_id].append(number)
    for document in documents:
        own = sorted({*numbers[""], *numbers.get(document.id, ())})
        yield replace(document, cast=[cast[number] for number in own]) if own else document


def resolve_with_cast(nlp: "Language", parsed: "Doc", document: Document) -> tuple["Doc", Cast]:
    """Run all that follows the parser, over any old clusters, and give the rows that were met."""
    names = {factory: name for name, factory in nlp.pipe_factories.items()}
    resolver: Any = nlp.get_pipe(next(names[name] for name in FACTORIES if name in names))
    parsed.user_data["id"] = document.id
    resolver.cast, resolver.aliases_found = [CastRow(*row) for row in document.cast], set()
    try:
        return nlp(parsed, disable=[names["narrative_parser"]]), sorted(resolver.aliases_found)
    finally:
        resolver.cast, resolver.aliases_found = [], None
