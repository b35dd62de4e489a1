"""Training in rounds, with early stopping on held-out documents.

A twentieth of the documents, or up to a fifth of a small corpus, is held out. Training stops when a
round no longer gains on them, undoes that round, and runs a last one on all documents. The votes of
rules and repetitions are weighted on the held-out documents, which they were not counted on.
"""

from collections.abc import Iterator
from copy import deepcopy
from itertools import islice
from math import ceil

import numpy as np
from scipy.linalg import block_diag
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from narrative_spacy import defaults
from narrative_spacy.corpus.chains import Chains
from narrative_spacy.corpus.ragged import owners, run_starts
from narrative_spacy.errors import NarrativeError
from narrative_spacy.model.statistics import Arrays, Statistics
from narrative_spacy.model.storage import Fitted
from narrative_spacy.model.vocabulary import Vocabulary
from narrative_spacy.rankers.learned.embeddings import event_features, word_features
from narrative_spacy.rankers.learned.inputs import Gaps, common_words, word_rows, word_tokens
from narrative_spacy.rankers.learned.learner import Learner
from narrative_spacy.rankers.learned.predictor import TABLES, Predictor
from narrative_spacy.rankers.learned.votes import ExactMatches, Votes, count_rules

HELD_OUT_SHARE = 0.05
HELD_OUT_RANGE = (2_000, 20_000)  # in events
MAX_HELD_OUT_SHARE = 0.2  # of a corpus that is too small for that range
MIN_EVENTS_TO_SPLIT = 100
BATCH = 512
VALIDATION_BATCH = 128
MAX_STEPS = 2_000  # in a round
MIN_STEPS = 3  # times the round's number, so that a tiny corpus gets ever longer rounds
SNAPSHOTS = 10  # a round's weights are the mean of this many
MIN_GAIN = 0.001  # nats per held-out event, for training to go on
MAX_RULE_EXAMPLES = 2_000_000
PRIOR_LOGIT = -5.0  # the mean of the Gaussian prior on a vote's constant feature
MAX_LOGIT = 50  # keeps exp() finite


class Examples:
    """One example for each event of the chains. Those from `split` on are held out.

    validation: the held-out examples whose answer also occurs before `split`.
    """

    def __init__(self, chains: Chains, words: np.ndarray) -> None:
        self.events, self.words = chains.events, words
        self._offsets, self._chain = chains.offsets, owners(chains.offsets)
        self._lefts, self._rights = chains.token_runs()
        size = len(self.events)
        wanted = int(
            min(np.clip(size * HELD_OUT_SHARE, *HELD_OUT_RANGE), size * MAX_HELD_OUT_SHARE)
        )
        tail_sizes = size - chains.offsets[run_starts(chains.documents)]
        held_out = tail_sizes[np.abs(tail_sizes - wanted).argmin()]
        if not wanted / 2 <= held_out <= wanted * 2:  # no document starts near there: split one
            held_out = wanted
        self.split = size - int(held_out) if size >= MIN_EVENTS_TO_SPLIT else size
        is_seen = np.isin(self.events[self.split :], self.events[: self.split])
        self.validation = self.split + np.flatnonzero(is_seen)[: HELD_OUT_RANGE[1]]

    def gaps(self, examples: np.ndarray) -> Gaps:
        """The examples' gaps. Each also hides any other event with the answer's verb token."""
        chain = self._chain[examples]
        starts, ends = self._offsets[chain], self._offsets[chain + 1]
        lefts, rights = self._lefts[examples], self._rights[examples]
        return Gaps(self.events, self.words, starts, lefts, rights, ends)


def train(learner: Learner, examples: Examples, rounds: int) -> Arrays:
    """The weights after at most `rounds` rounds. The last round includes the held-out documents."""
    validates, best, weights = len(examples.validation) > 0, np.inf, learner.snapshot()
    batches = _batches(np.arange(examples.split), learner.random)
    one_pass = ceil(examples.split / BATCH)
    lengths = np.clip(one_pass, MIN_STEPS * np.arange(1, rounds + 1), MAX_STEPS)
    done = 0
    with tqdm(desc="learned", unit="step", total=lengths.sum(), disable=None, leave=False) as bar:
        while done < rounds - 1:
            trial = deepcopy(learner, {id(learner.vocabulary): learner.vocabulary})
            tried = _round(trial, examples, batches, lengths[done], bar)
            if validates:
                own, total = _validation_log_odds(trial, examples, tried)
                loss = (total - own).mean()
                bar.set_postfix(loss=f"{loss:.3f}")
                if not loss < best - MIN_GAIN:
                    break
                best = loss
            learner, weights, done = trial, tried, done + 1
        matches = _exact_matches(learner, examples, weights) if validates else {}
        everything = np.arange(len(examples.events))
        # The held-out examples count twice in the last round, since no earlier one had them.
        batches = _batches(np.r_[everything, everything[examples.split :]], learner.random)
        return _round(learner, examples, batches, lengths[done], bar) | matches


def _batches(examples: np.ndarray, random: np.random.Generator) -> Iterator[np.ndarray]:
    while True:
        yield from np.array_split(random.permutation(examples), ceil(len(examples) / BATCH))


def _round(
    learner: Learner, examples: Examples, batches: Iterator[np.ndarray], steps: int, bar: tqdm
) -> Arrays:
    """Train for `steps` batches, and return the mean of the snapshots taken on the way."""
    mean: Arrays = {}
    parts = np.array_split(np.arange(steps), min(SNAPSHOTS, steps))
    for part in parts:
        for batch in islice(batches, len(part)):
            learner.step(examples.gaps(batch), examples.events[batch])
            bar.update()
        for name, array in learner.snapshot().items():
            mean[name] = mean.get(name, 0) + array / len(parts)
    return mean


def _validation_log_odds(learner: Learner, examples: Examples, weights: Arrays) -> np.ndarray:
    """`Predictor.log_odds` for the held-out examples."""
    predictor = Predictor(weights, learner.vocabulary, novel=learner.novel)
    batches = np.array_split(examples.validation, ceil(len(examples.validation) / VALIDATION_BATCH))
    return np.hstack([predictor.log_odds(examples.gaps(b), examples.events[b]) for b in batches])


def _exact_matches(learner: Learner, examples: Examples, weights: Arrays) -> Arrays:
    """The rules of the training chains, and the weights of both kinds of vote."""

    def rules(end: int) -> Arrays:
        gaps = examples.gaps(np.arange(min(end, MAX_RULE_EXAMPLES)))
        return count_rules(gaps, examples.events[: len(gaps.starts)], learner.vocabulary)

    gaps = examples.gaps(examples.validation)
    votes = ExactMatches(rules(examples.split), learner.vocabulary).votes(gaps)
    vote_weights = fit_vote_weights(
        votes,
        examples.events[examples.validation],
        _validation_log_odds(learner, examples, weights),
    )
    return rules(len(examples.events)) | vote_weights


def fit_vote_weights(votes: dict[str, Votes], answers: np.ndarray, log_odds: np.ndarray) -> Arrays:
    """The weights of each kind's features that make the `answers` likeliest.

    `log_odds` are the network's alone, as `Predictor.log_odds` gives them.
    """
    gaps = np.concatenate([kind.gaps for kind in votes.values()])
    hits = np.concatenate([kind.events for kind in votes.values()]) == answers[gaps]
    features = block_diag(*(kind.features for kind in votes.values()))
    widths = [kind.features.shape[1] for kind in votes.values()]
    prior = np.concatenate([np.eye(width)[0] * PRIOR_LOGIT for width in widths])
    own, total = np.exp(log_odds - log_odds[1], dtype=np.float64)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(np.minimum(features @ weights - log_odds[1, gaps], MAX_LOGIT))
        right_odds = own + np.bincount(gaps, odds * hits, len(own))
        all_odds = total + np.bincount(gaps, odds, len(own))
        from_prior = weights - prior
        gradient = (odds / all_odds[gaps] - odds * hits / right_odds[gaps]) @ features + from_prior
        return np.log(all_odds / right_odds).sum() + from_prior @ from_prior / 2, gradient

    weights = minimize(loss, prior, jac=True, method="L-BFGS-B").x
    return dict(zip(votes, np.split(weights, np.cumsum(widths)[:-1]), strict=True))


def fit(
    statistics: Statistics,
    *,
    novel: bool,
    vectors: str | None = defaults.PARSER,
    start_from: Predictor | None = None,
    rounds: int = defaults.ROUNDS,
    seed: int = 0,
    **unknown: object,
) -> Fitted:
    """Train on `statistics.chains`, from word `vectors` and perhaps another model's weights."""
    for name in unknown:
        raise NarrativeError(
            f"unknown option {name!r} for learned; choose from vectors, start_from, rounds, seed"
        )
    if rounds < 1 or seed < 0:
        raise NarrativeError(f"rounds must be at least 1 and seed at least 0, not {rounds}, {seed}")
    chains, vocabulary = statistics.chains, statistics.vocabulary
    tokens = [] if chains.words is None else word_tokens(vocabulary, chains.events, chains.words)
    words = sorted({*common_words(tokens), *(start_from.words if start_from else ())})
    rows = word_rows(tokens, {word: row for row, word in enumerate(words)})
    examples = Examples(chains, rows.reshape(len(chains.events), -1))
    # More threads do not speed up such small matrices, and would make the sums vary between runs.
    with threadpool_limits(1, "blas"):
        features = event_features(vocabulary, vectors), word_features(words, vectors)
        learner = Learner(vocabulary, *features, novel=novel, seed=seed)
        if start_from is not None:
            _inherit(learner, vocabulary, words, start_from)
        weights = train(learner, examples, rounds)
    weights |= {name: weights[name].astype(np.float16) for name in TABLES}
    return weights | {"lexicon": words}


def _inherit(learner: Learner, vocabulary: Vocabulary, words: list[str], parent: Predictor) -> None:
    """Initialise the learner's weights from those of `parent`."""
    weights, sources = parent.weights, parent.vocabulary.encode(vocabulary.events)
    for name, array in learner.weights.items():
        array[:] = weights[name]
    learner.events.start_from(weights["events"], sources)
    learner.answers.start_from(weights["answers"], sources)
    learner.words.start_from(weights["words"], word_rows(words, parent.words))
    # The bias starts as this corpus's ln P(e), plus what the parent's training added to its own.
    added = weights["bias"] - np.log(parent.vocabulary.probabilities)
    learner.bias.values[sources >= 0, 0] += added[sources[sources >= 0]]
