"""Give each document of an extraction its rows of the cast file, and resolve it with them."""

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
    """Each document with the rows that name its id or no id.

    An edit of the cast file then changes only the documents that the edited rows apply to.
    """
    numbers = defaultdict(list)
    for number, row in enumerate(cast):
        numbers[row.doc_id].append(number)
    for document in documents:
        own = sorted({*numbers[""], *numbers.get(document.id, ())})
        yield replace(document, cast=[cast[number] for number in own]) if own else document


def resolve_with_cast(nlp: "Language", parsed: "Doc", document: Document) -> tuple["Doc", Cast]:
    """Run the components after the parser, with the cast of `document`, replacing any clusters.

    Returns the `Doc`, and the rows of the cast whose alias occurs in it.
    """
    names = {factory: name for name, factory in nlp.pipe_factories.items()}
    resolver_name = next(names[factory] for factory in FACTORIES if factory in names)
    resolver: Any = nlp.get_pipe(resolver_name)
    [used] = resolver.resolve([parsed], [[CastRow(*row) for row in document.cast]])
    return nlp(parsed, disable=[names["narrative_parser"], resolver_name]), sorted(used)
