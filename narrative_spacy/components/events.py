"""The `event_tagger` and `chain_extractor` components."""

import warnings
from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Doc

from narrative_spacy.components.base import SMALL_BATCH_TOKENS, Batched
from narrative_spacy.coref.cast.narrators import headings_of
from narrative_spacy.coref.outline import outline
from narrative_spacy.coref.registry import FACTORIES
from narrative_spacy.coref.rules import Draft
from narrative_spacy.corpus import stored
from narrative_spacy.corpus.stored import read_clusters
from narrative_spacy.errors import NarrativeError
from narrative_spacy.extraction.chains import story
from narrative_spacy.extraction.events import predicates
from narrative_spacy.parsing.host import tree_with_gaps
from narrative_spacy.parsing.repairs import tree_of


class EventTagger(Batched):
    """Find each main verb and the roles that words have in it.

    Taking a batch also lets the components on either side run on many short texts in a row, which
    keeps their tables in the processor's cache.
    """

    batch_tokens = SMALL_BATCH_TOKENS

    def __init__(self, nlp: Language, name: str) -> None:
        self.name = name
        self._nlp = nlp

    def annotate(self, docs: Sequence[Doc]) -> Sequence[Doc]:
        for doc in docs:
            tree = tree_with_gaps(self._nlp, doc, self.name)
            stored.write(doc, "predicates", predicates(tree))
        return docs


class ChainExtractor(Batched):
    """Gather the events of each entity, by the clusters in `doc.spans`."""

    batch_tokens = SMALL_BATCH_TOKENS

    def __init__(self, nlp: Language, name: str) -> None:
        self.name = name
        self._nlp = nlp

    def annotate(self, docs: Sequence[Doc]) -> Sequence[Doc]:
        return [self._extract(doc) for doc in docs]

    def _extract(self, doc: Doc) -> Doc:
        verbs = stored.read(doc, "predicates", self.name)
        clusters = read_clusters(doc)
        if not clusters:
            self._check_resolver(doc)
        tree = tree_of(doc, self.name)
        known = stored.read_outline(doc) or outline(Draft(tree, headings_of(doc, tree)), len(doc))
        for part, value in story(tree, verbs, clusters, known).items():
            stored.write(doc, part, value)
        return doc

    def _check_resolver(self, doc: Doc) -> None:
        """Raise if a resolver comes later, and warn if none has run on `doc`."""
        names = self._nlp.pipe_names
        for later in names[names.index(self.name) :] if self.name in names else ():
            if self._nlp.get_pipe_meta(later).factory in FACTORIES:
                raise NarrativeError(f"{self.name} needs coreference: put it after {later}")
        # Another library's resolver leaves no trace on a text in which it links nothing.
        foreign = set(self._nlp.pipe_factories.values()) - {*FACTORIES}
        if not stored.is_resolved(doc) and not any(map(self._writes_clusters, foreign)):
            warnings.warn(
                f"{self.name} found no resolver's output, so every mention is a chain of its own: "
                'add "narrative_coref" before it',
                stacklevel=1,
            )

    def _writes_clusters(self, factory: str) -> bool:
        """Whether `factory` looks like a coreference resolver."""
        assigns = self._nlp.get_factory_meta(factory).assigns
        return "doc.spans" in assigns and "coref" in factory
