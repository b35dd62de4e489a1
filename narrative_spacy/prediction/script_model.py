"""A trained model: counts, rankers and the settings that made them."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import repeat
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from narrative_spacy import defaults
from narrative_spacy.corpus.chain_sources import as_chains
from narrative_spacy.corpus.chains import Chains
from narrative_spacy.corpus.reprints import distinct_keys, is_among, training_keys
from narrative_spacy.corpus.schema import Event, EventKey, as_events
from narrative_spacy.errors import NarrativeError
from narrative_spacy.model.itemsets import Itemsets, Rules, interesting_rules
from narrative_spacy.model.protocols import check_roles, training_chains
from narrative_spacy.model.queries import Candidate, CandidateRow, Queries, Query
from narrative_spacy.model.settings import FIXED, Settings
from narrative_spacy.model.statistics import Statistics
from narrative_spacy.model.storage import Fitted, read_model, write_model
from narrative_spacy.prediction.unknown_events import check_context
from narrative_spacy.rankers.base import Ranker
from narrative_spacy.rankers.filters import Filters, discount_frequency
from narrative_spacy.rankers.registry import BUILT_IN, PREFERRED_RANKERS, ranker_class, ranker_names
from narrative_spacy.rankers.shortlist import lacks_known_events, rule_out, shortlist

if TYPE_CHECKING:
    from narrative_spacy.corpus.chain_files import Paths
    from narrative_spacy.corpus.given import Docs


class ScriptModel:
    """Predicts the missing event of a chain. Make one with `train` or `load`.

    It sees chains and no text, so the reader has no part in its candidates, and they have no `form`
    or `object`.
    """

    def __init__(
        self, statistics: Statistics, settings: Settings, fitted: dict[str, Fitted]
    ) -> None:
        self.statistics = statistics
        self.vocabulary = statistics.vocabulary
        self.settings = settings
        self._fitted = fitted
        self._rankers: dict[str, Ranker] = {}

    @classmethod
    def train(
        cls,
        chains: "Chains | Paths | Docs | Iterable[Any]",
        *,
        rankers: Iterable[str] | None = None,
        options: Mapping[str, Mapping[str, Any]] | None = None,
        **settings: Any,
    ) -> "ScriptModel":
        """Train `rankers` (by default all built-in ones) on `chains`.

        Args:
            chains: `Doc`s, the paths of shard folders or chain files, what `read_chains` returns,
                or a list of chains. A chain is a `Doc`'s `Chain`, or a list of events such as
                "arrest/dobj" or ("arrest", "dobj").
            rankers: Any of "unigram", "pmi", "ordered-pmi", "bigram", "arm", "learned" and your
                own.
            options: By ranker, the arguments of its `fit`. Those of "learned" are `vectors`,
                `start_from`, `rounds` and `seed`, as in `narrative-spacy train`.
            **settings: The other options of `narrative-spacy train`, such as `min_support=5`. They
                are the fields of `Settings`.
        """
        chosen = Settings().changed(**settings)
        names = ranker_names(rankers, default=BUILT_IN)
        classes = {name: ranker_class(name) for name in ("unigram", *names)}
        chains = as_chains(chains, words=any(ranker.needs_words for ranker in classes.values()))
        keys = np.append(training_keys(chains), cls._inherited_keys(options or {}))
        chains, vocabulary = training_chains(chains, chosen)
        statistics = Statistics(vocabulary, {}, chains, distinct_keys(keys))
        fitted = {
            name: ranker.fit(statistics, chosen, **(options or {}).get(name, {}))
            for name, ranker in classes.items()
        }
        return cls(statistics, chosen, fitted)

    @classmethod
    def _inherited_keys(cls, options: Mapping[str, Mapping[str, Any]]) -> np.ndarray:
        """The training documents' keys of the model named by `start_from`, if there is one."""
        parent = options.get("learned", {}).get("start_from")
        if isinstance(parent, str | PathLike):
            parent = cls.load(Path(parent))
        return np.empty(0, np.uint64) if parent is None else parent.statistics.document_keys

    def __repr__(self) -> str:
        return (
            f"<ScriptModel: {len(self.vocabulary):,} events, protocol {self.settings.protocol}, "
            f"rankers {', '.join(self.rankers)}>"
        )

    def was_trained_on(self, chains: Chains) -> np.ndarray:
        """A mask of the documents of `chains` that the model learned from, or their reprints."""
        return is_among(chains, self.statistics.document_keys)

    def save(self, path: str | Path) -> None:
        """Write the model as a folder of JSON and arrays. A failure leaves `path` as it was."""
        fitted = {name: self._fitted[name] for name in self.rankers}
        write_model(Path(path), self.statistics, self.settings, fitted)

    @classmethod
    def load(cls, path: str | Path) -> "ScriptModel":
        """Open a saved model. This runs no code from the folder."""
        return cls(*read_model(Path(path)))

    def with_settings(self, **changes: Any) -> "ScriptModel":
        """A model that shares this one's counts and ranks under other settings.

        The smoothing, the pruning, `min_interest`, `prior` and `binary` can always change. A model
        that has not been saved and loaded still has its chains, so there `skip`, `counting`,
        `min_support` and `max_size` can change too.
        """
        settings = self.settings.changed(**changes)
        for name in FIXED:
            if getattr(settings, name) != getattr(self.settings, name):
                raise NarrativeError(f"{name} is fixed by training; train another model")
        return type(self)(self.statistics, settings, self._fitted)

    @property
    def rankers(self) -> list[str]:
        """The names of the rankers that were trained, built-in ones first."""
        others = sorted(self._fitted.keys() - BUILT_IN.keys())
        return [name for name in BUILT_IN if name in self._fitted] + others

    @property
    def default_ranker(self) -> str:
        """The name of the ranker that predicts when none is named."""
        return next((name for name in PREFERRED_RANKERS if name in self._fitted), self.rankers[-1])

    def is_default(self, ranker: str | None) -> bool:
        """Whether `ranker` is None or the name of the default ranker, which mean the same."""
        return not ranker or ranker == self.default_ranker

    def ranker(self, name: str | None = None) -> Ranker:
        """The ranker called `name`. One that was not trained is fitted now, if it can be."""
        name = name or self.default_ranker
        if name not in self._rankers:
            ranker, arrays = ranker_class(name), self._fitted.get(name)
            if not arrays:
                arrays = self._fit_late(name, ranker)
            self._rankers[name] = ranker(self.statistics, self.settings, arrays)
        return self._rankers[name]

    def _fit_late(self, name: str, ranker: type[Ranker]) -> Fitted:
        try:
            return ranker.fit(self.statistics, self.settings)
        except NarrativeError as error:
            raise NarrativeError(f"ranker {name!r}: {error}") from error

    @property
    def itemsets(self) -> Itemsets:
        """The frequent itemsets, as vocabulary ids."""
        return self.statistics.itemsets(self.settings)

    @property
    def rules(self) -> Rules:
        """The interesting rules, as vocabulary ids."""
        return interesting_rules(self.itemsets, self.settings.min_interest)

    def predict(
        self,
        context: Any,
        position: int | None = None,
        *,
        ranker: str | None = None,
        top: int = 10,
        dep: str | None = None,
        exclude: Collection[EventKey | str] = (),
        evidence: int | None = None,
        repeats: bool | None = None,
        stop_verbs: Collection[str] | None = None,
        specificity: float | None = None,
    ) -> list[Candidate]:
        """The likeliest events before `context[position]`, or after the last one, best first.

        The context is a `Doc`'s `Chain`, or events such as "arrest/dobj" or ("arrest", "dobj").
        Unknown events in the context are passed over. It is an error if all are unknown, or if one
        has a role that no model has. An empty context gives the likeliest first events.
        `dep` limits the candidates to a role, `exclude` rules events out, and `evidence` limits the
        reasons given for each.

        The default ranker, named or not, leaves out the context's own verbs and the `STOP_VERBS`,
        and discounts common events. Any other gives its plain order. `repeats`, `stop_verbs` and
        `specificity` overrule both.
        """
        plain = not self.is_default(ranker)
        if specificity is None:
            specificity = 0 if plain else defaults.SPECIFICITY
        events = self._events(context)
        check_roles([dep] if dep else [], self.vocabulary)
        [rows] = self.predict_batch(
            [Query(events, position, dep, [event[:2] for event in as_events(exclude)])],
            ranker=ranker,
            top=top,
            evidence=evidence,
            repeats=plain if repeats is None else repeats,
            stop_verbs=() if plain and stop_verbs is None else stop_verbs,
            specificity=specificity,
        )
        if self.ranker(ranker).reach != 0:
            check_context(events, self.settings, self.vocabulary)
        return [Candidate.from_row(row) for row in rows]

    def predict_batch(
        self,
        queries: Sequence[Query],
        *,
        ranker: str | None = None,
        top: int = 10,
        evidence: int | None = 3,
        repeats: bool = False,
        stop_verbs: Collection[str] | None = None,
        specificity: float = defaults.SPECIFICITY,
    ) -> list[list[CandidateRow]]:
        """`predict` for many queries, as JSON-safe rows that `Candidate.from_row` reads.

        The filters are on by default here, whichever the ranker. A query whose events are all
        unknown gets an empty list, so that it does not fail the batch.
        """
        if top < 0:
            raise NarrativeError(f"top must be a count, or 0 for all, not {top}")
        if evidence is not None and evidence < 0:
            raise NarrativeError(f"evidence must be at least 0, not {evidence}")
        top = top or len(self.vocabulary)
        scorer, results = self.ranker(ranker), []
        filters = Filters(self.vocabulary, repeats=repeats, stop_verbs=stop_verbs)
        for start in range(0, len(queries), scorer.batch_size):
            batch = queries[start : start + scorer.batch_size]
            encoded = Queries.encode(
                batch, self.settings, self.vocabulary, words=scorer.needs_words
            )
            scores = self.score(scorer, encoded)
            if specificity and scorer.gives_probabilities:
                discount_frequency(scores, self.vocabulary.probabilities, specificity)
            rule_out(scores, batch, self.vocabulary)
            filters.apply(scores, encoded)
            scores[lacks_known_events(scorer, batch, encoded)] = -np.inf
            explain = partial(scorer.explain, encoded)
            results += shortlist(self.vocabulary, explain, scores, top, evidence)
        return results

    def surprise_batch(self, chains: Sequence[Sequence[Sequence]]) -> list[list[float | None]]:
        """Each event's surprise in bits, -log2 P(event | earlier events), by the default ranker.

        It is None for an unknown event, and for every event if that ranker gives no surprises.
        """
        found: list[list[float | None]] = [[None] * len(chain) for chain in chains]
        ranker, queries = self.ranker(), [Query(chain) for chain in chains]
        encoded = Queries.encode(queries, self.settings, self.vocabulary, words=ranker.needs_words)
        if (bits := ranker.surprise(encoded)) is not None:
            columns = np.array([encoded.owners, encoded.places]).tolist()
            for chain, place, value in zip(*columns, bits.tolist(), strict=True):
                found[chain][place] = value
        return found

    def surprise(self, chain: Any) -> list[float | None]:
        """`surprise_batch` for one chain."""
        return self.surprise_batch([self._events(chain)])[0]

    def _events(self, chain: Any) -> list[Event]:
        events = as_events(chain)
        check_roles(dict.fromkeys(event.dep for event in events), self.vocabulary)
        return events

    def expectedness(self, chain: Any) -> list[float | None]:
        """Each event's log2 P(event | earlier events) - log2 P(event), where it has a surprise.

        The reader adds how well an event's `object` fits its verb, and lowers a `negated` one.
        """
        events = self._events(chain)
        return self.expectedness_of([events], [self.surprise(events)])[0]

    def expectedness_of(
        self,
        chains: Sequence[Sequence[Event]],
        surprises: Sequence[Sequence[float | None]],
        *,
        reader: bool = True,
    ) -> list[list[float | None]]:
        """`expectedness` for chains whose `surprises` are known."""
        key, unigram = self.settings.key, self._unigram_surprises
        events = [event for chain in chains for event in chain]
        fits: Iterator[float] = repeat(0)
        if reader and any(event.object or event.negated for event in events):
            from narrative_spacy.prediction.reader.reader import bundled_reader  # it imports spaCy

            fits = iter(bundled_reader().objects.fits(events))
        return [
            [
                None if bits is None else unigram[key(*event)] - bits + fit
                for event, bits, fit in zip(chain, own, fits, strict=False)
            ]
            for chain, own in zip(chains, surprises, strict=True)
        ]

    @cached_property
    def _unigram_surprises(self) -> dict[EventKey | None, float]:
        """-log2 P(event), by event."""
        bits = -np.log2(self.vocabulary.probabilities)
        return dict(zip(self.vocabulary.events, bits.tolist(), strict=True))

    def score(self, ranker: Ranker, queries: Queries) -> np.ndarray:
        """(queries, vocabulary) scores, with minus infinity for what the protocol rules out."""
        scores = np.asarray(ranker.score(queries))
        if scores.shape != (len(queries), len(self.vocabulary)):
            raise NarrativeError(
                f"{type(ranker).__name__}.score must return a row for each query and a column for "
                f"each event, {len(queries), len(self.vocabulary)}, not {scores.shape}"
            )
        scores = np.require(scores, np.result_type(scores, np.float32), ["C", "W"])
        if self.settings.protocol == "novel":
            scores[queries.owners, queries.events] = -np.inf
        return scores
