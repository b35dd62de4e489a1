"""The contexts of cloze tests, and their scores at a cost independent of a chain's length."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from narrative_spacy.corpus.chains import Chains
from narrative_spacy.corpus.ragged import offsets_of, owners, ranges, run_starts
from narrative_spacy.corpus.schema import WORD_FIELDS
from narrative_spacy.model.queries import Queries
from narrative_spacy.rankers.base import Ranker

if TYPE_CHECKING:
    from narrative_spacy.prediction.script_model import ScriptModel

STRETCH = 256
"""A longer chain's tests are scored in runs of up to this many, which reuse each other's work."""


@dataclass(frozen=True, eq=False)
class Contexts:
    """Contexts as spans of `chains.events`, so that the tests of one chain need no copies of it.

    bounds: (tests, 4) start, left, right and end. The gap lies between start:left and right:end.
    """

    chains: Chains
    bounds: np.ndarray

    @property
    def positions(self) -> np.ndarray:
        """(tests,) how many events come before the gap."""
        return self.bounds[:, 1] - self.bounds[:, 0]

    def take(self, tests: np.ndarray) -> "Contexts":
        return replace(self, bounds=self.bounds[tests])

    def within(self, reach: int) -> "Contexts":
        """At most `reach` events on each side of the gap."""
        lowest, highest = self.bounds[:, 1:2] - reach, self.bounds[:, 2:3] + reach
        return replace(self, bounds=self.bounds.clip(lowest, highest))

    def queries(self, *, words: bool) -> Queries:
        firsts = self.bounds[:, ::2]
        lengths = self.bounds[:, 1::2] - firsts
        rows, argument_words = ranges(firsts.ravel(), lengths.ravel()), None
        if words:
            blank = self.chains.words is None
            shape = len(rows), len(WORD_FIELDS)
            argument_words = np.full(shape, None) if blank else self.chains.words_or_blanks()[rows]
        offsets = offsets_of(lengths.sum(axis=1))
        return Queries(self.chains.events[rows], offsets, self.positions, argument_words)

    def batches(
        self, tests: np.ndarray, size: int, *, words: bool
    ) -> Iterator[tuple[np.ndarray, Queries]]:
        for batch in _in_batches(tests, size):
            yield batch, self.take(batch).queries(words=words)

    def rule_out_chain(self, scores: np.ndarray, answers: np.ndarray) -> None:
        """For `novel`, give minus infinity to the events of each test's chain but its answer."""
        starts, lengths = self.bounds[:, 0], self.bounds[:, 3] - self.bounds[:, 0]
        tests, events = owners(offsets_of(lengths)), self.chains.events[ranges(starts, lengths)]
        others = events != answers[tests]
        scores[tests[others], events[others]] = -np.inf


def score_contexts(
    model: "ScriptModel", ranker: Ranker, contexts: Contexts
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Batches of test numbers, each with its (tests, vocabulary) scores."""
    if ranker.reach is not None:
        contexts = contexts.within(ranker.reach)
    starts, lefts, _, ends = contexts.bounds.T
    shortcut = _score_sets if ranker.reads_sets else _score_additive
    has_shortcut = ranker.reach is None and (ranker.reads_sets or ranker.is_additive)
    long = (ends - starts > STRETCH) & has_shortcut
    size = ranker.batch_size
    for tests, queries in contexts.batches(np.flatnonzero(~long), size, words=ranker.needs_words):
        yield tests, model.score(ranker, queries)
    if len(tests := np.flatnonzero(long)):
        stretches = run_starts(starts[tests], (lefts - starts)[tests] // min(STRETCH, size))
        for stretch in np.split(tests, stretches[1:]):
            for batch in _in_batches(stretch, size):
                yield batch, shortcut(model, ranker, contexts.take(batch))


def _in_batches(tests: np.ndarray, size: int) -> Iterator[np.ndarray]:
    return (tests[start : start + size] for start in range(0, len(tests), size))


def _score_additive(model: "ScriptModel", ranker: Ranker, stretch: Contexts) -> np.ndarray:
    """The scores of an additive ranker. The events outside the stretch are scored only once."""
    start, _, _, end = stretch.bounds[0]
    first, last = stretch.bounds[:, 1].min(), stretch.bounds[:, 2].max()
    near, far = (
        model.score(ranker, replace(stretch, bounds=bounds).queries(words=ranker.needs_words))
        for bounds in (stretch.bounds.clip(first, last), np.array([[start, first, last, end]]))
    )
    near += far
    return near


def _score_sets(model: "ScriptModel", ranker: Ranker, stretch: Contexts) -> np.ndarray:
    """The scores of a ranker that reads contexts as sets. Each distinct set is scored once.

    All tests that hold out a repeated event have the same set, that of the whole chain.
    """
    start, _, _, end = stretch.bounds[0]
    events = stretch.chains.events
    counts = np.bincount(events[start:end])
    whole = np.flatnonzero(counts).astype(np.int32)
    sets: dict[tuple[int, ...], int] = {}  # by the events that each lacks
    numbers = []
    for left, right in stretch.bounds[:, 1:3].tolist():
        hidden = Counter(events[left:right].tolist())
        lacking = tuple(event for event, times in hidden.items() if times == counts[event])
        numbers.append(sets.setdefault(lacking, len(sets)))
    members = [np.delete(whole, np.searchsorted(whole, lacking)) for lacking in sets]
    offsets = offsets_of([len(own) for own in members])
    queries = Queries(np.concatenate(members), offsets, np.zeros(len(sets), np.int64))
    return model.score(ranker, queries)[numbers]
