"""The `arm` ranker: script induction as association rule mining (Belyy and Van Durme 2020)."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from narrative_spacy.corpus.ragged import offsets_of
from narrative_spacy.errors import NarrativeError
from narrative_spacy.model.itemsets import PAD, interesting_rules
from narrative_spacy.model.queries import Queries
from narrative_spacy.model.settings import Settings
from narrative_spacy.model.statistics import Arrays, Statistics
from narrative_spacy.rankers.base import Ranker, Reasons
from narrative_spacy.rankers.cover import LongRules, greedy_cover, index_rules
from narrative_spacy.rankers.sparse_rows import distinct, look_up, sum_rows, unsigned


class ArmRanker(Ranker):
    """Belyy and Van Durme, Eq. 10: minus the cost of the context's cover, plus a prior."""

    @classmethod
    def fit(cls, statistics: Statistics, settings: Settings, **options: Any) -> Arrays:
        itemsets = statistics.itemsets(settings)
        if not len(itemsets):
            if settings.min_support is not None:
                raise NarrativeError(
                    f"a support of {settings.min_support} leaves no rules; "
                    "lower --min-support, or leave it out to have it follow the corpus"
                )
        elif not len(interesting_rules(itemsets, settings.min_interest)):
            raise NarrativeError(
                f"an interestingness of {settings.min_interest} leaves no rules; "
                "lower --min-interest"
            )
        return {}

    @cached_property
    def _rules(self) -> tuple[csr_array, LongRules]:
        """The gains of the rules with one antecedent event, and an index of the longer rules."""
        itemsets = self.statistics.itemsets(self.settings)
        rules = interesting_rules(itemsets, self.settings.min_interest)
        if self.settings.binary:
            rules = rules.take(rules.sizes == 1)
        return index_rules(rules, len(self.vocabulary))

    def _sets(self, queries: Queries) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The contexts without repeats: each element's query, its event, and the offsets."""
        owners, events = distinct(queries.owners, queries.events, len(self.vocabulary))
        return owners, events, offsets_of(np.bincount(owners, minlength=len(queries)))

    @property
    def reads_sets(self) -> bool:
        return self.settings.prior != "position"

    def prior_weights(self, positions: np.ndarray) -> np.ndarray:
        """The factor of ln P(e): 0 in Eq. 5, the gap's position in Eq. 6, and 1 in Eq. 7."""
        if self.settings.prior == "position":
            return positions.astype(np.float64)
        return np.full(len(positions), float(self.settings.prior == "posterior"))

    def score(self, queries: Queries) -> np.ndarray:
        """Eq. 10: k ln P(e) - the sum of w(S) over the cover, with w(S) = -ln int(S -> e).

        Each context event is first charged the cost of being uncovered, ln(|E| + 1). Each chosen
        rule then adds its gain, which is that cost for its events minus w(S).
        """
        single, longer = self._rules
        size = len(self.vocabulary)
        _, events, offsets = self._sets(queries)
        uncovered = np.full(size, -np.log(size + 1))
        log_prior = np.log(self.vocabulary.probabilities)[None]
        k = self.prior_weights(queries.positions)
        scores = sum_rows(events, offsets, uncovered, log_prior, k[:, None], *unsigned(single))
        greedy_cover(events, offsets, longer, scores, False)
        return scores

    def explain(self, queries: Queries, candidates: np.ndarray) -> Reasons:
        """The rules of each cover, weighted by what they save over leaving events uncovered."""
        single, longer = self._rules
        size, top = len(self.vocabulary), candidates.shape[1]
        owners, events, offsets = self._sets(queries)
        wanted = np.full((len(queries), size), -np.inf)
        np.put_along_axis(wanted, candidates, 0, axis=1)
        chosen = np.array(greedy_cover(events, offsets, longer, wanted, True), np.int64)
        asked, rules = chosen.reshape(-1, 2).T
        places = (candidates[asked] == longer.consequents[rules, None]).argmax(axis=1)
        members = longer.antecedents[rules]

        gains = look_up(*unsigned(single), events, owners, candidates)
        rule, column = np.nonzero(members != PAD)
        taken = np.searchsorted(owners * size + events, asked[rule] * size + members[rule, column])
        gains[taken, places[rule]] = np.nan
        term, place = np.nonzero(~np.isnan(gains))
        alone = np.full((len(term), members.shape[1]), PAD)
        alone[:, 0] = events[term]
        return Reasons(
            np.concatenate([asked * top + places, owners[term] * top + place]),
            np.concatenate([members, alone]),
            np.concatenate([longer.gains[rules], gains[term, place]]),
        )
