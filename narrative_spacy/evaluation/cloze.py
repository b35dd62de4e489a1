"""The narrative cloze test."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from tqdm import tqdm

from narrative_spacy.corpus.chains import Chains
from narrative_spacy.corpus.ragged import offsets_of, owners, ranges
from narrative_spacy.errors import NarrativeError
from narrative_spacy.evaluation.ranking import draw_rivals, rank_answers
from narrative_spacy.evaluation.results import Results
from narrative_spacy.model.protocols import held_out_chains
from narrative_spacy.model.queries import Queries
from narrative_spacy.model.settings import Selection
from narrative_spacy.model.vocabulary import UNKNOWN

if TYPE_CHECKING:
    from narrative_spacy.prediction.script_model import ScriptModel


@dataclass(frozen=True, eq=False)
class ClozeTests:
    """Test `i` holds out `chains.events[held_out[i]]`. The events are a model's ids, or UNKNOWN."""

    chains: Chains
    held_out: np.ndarray

    def __post_init__(self) -> None:
        if not len(self.held_out):
            raise NarrativeError(
                "no tests: no test chain has two events left under the model's roles and protocol"
            )

    def __len__(self) -> int:
        return len(self.held_out)

    def twins(self) -> tuple[np.ndarray, np.ndarray]:
        """The (test, event id) of each other known event that shares a held-out verb token."""
        starts, ends = np.stack(self.chains.token_runs())[:, self.held_out]
        tests, rows = owners(offsets_of(ends - starts)), ranges(starts, ends - starts)
        kept = (rows != self.held_out[tests]) & (self.chains.events[rows] != UNKNOWN)
        return tests[kept], self.chains.events[rows[kept]]

    def batches(self, size: int, *, words: bool) -> Iterator[tuple[slice, Queries]]:
        """The tests as rankers see them: without the held-out verb token and unknown events."""
        known = self.chains.events != UNKNOWN
        context = self.chains.keep_events(known)
        extras = context.words_or_blanks() if words else None
        chain = owners(self.chains.offsets)[self.held_out]
        gaps, resumes = offsets_of(known)[np.stack(self.chains.token_runs())[:, self.held_out]]
        starts = context.offsets[chain]
        firsts = np.column_stack([starts, resumes])
        lengths = np.column_stack([gaps - starts, context.offsets[chain + 1] - resumes])
        for start in range(0, len(self), size):
            tests = slice(start, start + size)
            rows = ranges(firsts[tests].ravel(), lengths[tests].ravel())
            yield (
                tests,
                Queries(
                    context.events[rows],
                    offsets_of(lengths[tests].sum(axis=1)),
                    lengths[tests, 0].copy(),
                    None if extras is None else extras[rows],
                ),
            )


def cloze_tests(
    model: "ScriptModel",
    chains: Chains | Iterable[Iterable[Sequence]],
    *,
    selection: Selection = "all",
    sample: int | None = None,
    seed: int = 0,
) -> ClozeTests:
    """One test for each event that the model's protocol keeps, or a seeded `sample` of them."""
    if not isinstance(chains, Chains):
        chains = Chains.from_lists(chains)
    chains = held_out_chains(chains, model.settings, model.vocabulary, selection)
    chains = chains.in_content_order()
    held_out = np.flatnonzero(chains.tested_or_all())
    if sample is not None and sample < len(held_out):
        held_out = np.sort(np.random.default_rng(seed).choice(held_out, sample, replace=False))
    return ClozeTests(chains, held_out)


def evaluate(
    model: "ScriptModel",
    tests: ClozeTests | Chains | Iterable[Iterable[Sequence]],
    rankers: Iterable[str] | None = None,
    *,
    baseline: bool = True,
    include_training: bool = False,
    seed: int = 0,
) -> Results:
    """Rank each test's answer with `rankers` (by default all) and the unigram `baseline`."""
    names = model.rankers if rankers is None else [rankers] if isinstance(rankers, str) else rankers
    scorers = {name: model.ranker(name) for name in (*["unigram"] * baseline, *names)}
    if not isinstance(tests, ClozeTests):
        tests = cloze_tests(model, tests)
    chains, novel = tests.chains, model.settings.protocol == "novel"
    answers, chain = chains.events[tests.held_out], owners(chains.offsets)[tests.held_out]
    rivals = draw_rivals(chains, chain, answers, model.vocabulary.counts, novel=novel, seed=seed)
    twinned, twins = tests.twins()
    ranks, choices = {}, {}
    for name, scorer in scorers.items():
        ranks[name], choices[name] = np.empty(len(tests)), np.empty(len(tests))
        with tqdm(total=len(tests), desc=name, unit="test", disable=None, leave=False) as bar:
            for rows, queries in tests.batches(scorer.batch_size, words=scorer.needs_words):
                scores = model.score(scorer, queries)
                if novel:  # hidden from the ranker, but still in the chain
                    here = slice(*np.searchsorted(twinned, [rows.start, rows.stop]))
                    scores[twinned[here] - rows.start, twins[here]] = -np.inf
                outcome = rank_answers(scores, answers[rows], rivals[rows])
                ranks[name][rows], choices[name][rows] = outcome
                bar.update(len(queries))
        if np.isnan(ranks[name]).any():
            raise NarrativeError(f"ranker {name!r} gave a score that is not a number")
    return Results(
        protocol=model.settings.protocol,
        vocabulary=len(model.vocabulary),
        documents=chains.documents[chain],
        lengths=chains.lengths[chain] - 1,
        answers=answers,
        ranks=ranks,
        choices=choices,
    )
