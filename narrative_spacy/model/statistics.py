"""A model's tables of counts, each computed on first use and then kept."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from narrative_spacy.corpus.chains import Chains
from narrative_spacy.errors import NarrativeError
from narrative_spacy.model.itemsets import Itemsets
from narrative_spacy.model.settings import WHOLE_CHAIN, Settings
from narrative_spacy.model.vocabulary import Vocabulary

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Arrays = dict[str, np.ndarray]


class Statistics:
    """A vocabulary and named tables of counts.

    A freshly trained model counts any table on first use. A loaded one has no training chains,
    so it has only the tables that were saved. Numba and SciPy load only when they are needed.
    `document_keys` are the distinct keys of the training documents (`corpus.reprints`).
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        tables: dict[str, Arrays],
        chains: Chains | None = None,
        document_keys: np.ndarray | None = None,
    ) -> None:
        self.vocabulary = vocabulary
        self.tables = tables
        self._chains = chains
        self.document_keys = np.empty(0, np.uint64) if document_keys is None else document_keys

    @cached_property
    def chains(self) -> Chains:
        """The training chains as vocabulary ids, sorted so that the input's order has no effect."""
        return self._chains_for("training chains").in_content_order()

    def pair_arrays(self, settings: Settings, *, ordered: bool = True) -> Arrays:
        """The `indptr`, `indices` and `data` of C(a, b). Skip-grams are always `ordered`."""
        once = settings.counting == "chains"
        if once:
            skip, name = WHOLE_CHAIN, "chains-ordered" if ordered else "chains-unordered"
        else:
            skip, ordered = settings.skip, True
            name = "skipgrams-whole" if skip == WHOLE_CHAIN else f"skipgrams-{skip}"

        def count(chains: Chains) -> Arrays:
            from narrative_spacy.model.pairs import count_pairs

            return count_pairs(chains, skip=skip, once=once, ordered=ordered)

        return self._table(name, count)

    def pairs(self, settings: Settings, *, ordered: bool = True) -> "csr_array":
        """(events, events) C(a, b) for a before b or, if not `ordered`, in either order."""
        from scipy.sparse import csr_array

        table, size = self.pair_arrays(settings, ordered=ordered), len(self.vocabulary)
        indices, indptr = table["indices"].astype(np.int32), table["indptr"].astype(np.int32)
        counts = csr_array((table["data"].astype(np.float64), indices, indptr), (size, size))
        return counts if ordered or settings.counting == "chains" else counts + counts.T

    def itemsets(self, settings: Settings) -> Itemsets:
        """The frequent itemsets."""

        def count(chains: Chains) -> Arrays:
            from narrative_spacy.model.mining import mine

            found = mine(chains, settings)
            narrow = np.min_scalar_type(-len(self.vocabulary))
            return vars(found) | {"members": found.members.astype(narrow)}

        name = f"itemsets-support-{settings.min_support or 'auto'}-size-{settings.max_size}"
        if settings.max_length:
            name += f"-length-{settings.max_length}"
        stored = Itemsets(**self._table(name, count))
        return replace(stored, members=stored.members.astype(np.int32))

    def _table(self, name: str, count: Callable[[Chains], Arrays]) -> Arrays:
        if name not in self.tables:
            self.tables[name] = count(self._chains_for(f"table {name!r}"))
        return self.tables[name]

    def _chains_for(self, wanted: str) -> Chains:
        if self._chains is None:
            raise NarrativeError(
                f"the model was saved with no {wanted}; train it with this ranker and its settings"
            )
        return self._chains
