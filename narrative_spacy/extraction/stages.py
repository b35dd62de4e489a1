"""Take `Doc`s that are partly annotated through the rest of a pipeline."""

from collections.abc import Collection, Iterable, Iterator
from itertools import groupby

from spacy.language import Language
from spacy.tokens import Doc

from narrative_spacy.coref.clusters import RESOLVED, read_clusters

RESOLVERS = {"builtin": "narrative_coref", "coreferee": "narrative_coreferee"}
"""The factory behind each value of `coref`."""


def finish(nlp: Language, docs: Iterable[Doc | str], skip: Collection[str] = ()) -> Iterator[Doc]:
    """Run `nlp` less the components in `skip`, keeping any parse and clusters that `docs` have."""
    for done, run in groupby(docs, _finished_factories):
        disable = [name for name, factory in nlp.pipe_factories.items() if factory in done]
        yield from nlp.pipe(run, disable=[*disable, *skip])


def _finished_factories(doc: Doc | str) -> tuple[str, ...]:
    if isinstance(doc, str) or not all(map(doc.has_annotation, ("DEP", "TAG", "POS", "LEMMA"))):
        return ()
    is_resolved = read_clusters(doc) or doc.user_data.get(RESOLVED)
    return ("narrative_parser", *(RESOLVERS.values() if is_resolved else ()))
