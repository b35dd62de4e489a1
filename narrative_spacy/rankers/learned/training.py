"""Training in rounds, until held-out documents stop gaining."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import islice
from math import ceil

import numpy as np
from tqdm import tqdm

from narrative_spacy.model.statistics import Arrays
from narrative_spacy.rankers.learned import memory
from narrative_spacy.rankers.learned.examples import Examples
from narrative_spacy.rankers.learned.learner import Learner
from narrative_spacy.rankers.learned.predictor import Predictor
from narrative_spacy.rankers.learned.trust import fit_trust

BATCH = 512
MOST_STEPS = 2_000  # in a round
SNAPSHOTS = 10  # a round's weights are the mean of this many
LEAST_GAIN = 0.001  # nats an event
MOST_RULE_EXAMPLES = 2_000_000


def train(learner: Learner, examples: Examples, rounds: int) -> Arrays:
    """The weights after at most `rounds`, the last of which takes in the held-out documents."""
    checked, best, weights = len(examples.checks) > 0, np.inf, learner.snapshot()
    batches = _batches(np.arange(examples.split), learner.random)
    # A round is one pass over the examples. On a tiny corpus the rounds grow, from a few steps.
    lengths = np.clip(ceil(examples.split / BATCH), 3 * np.arange(1, rounds + 1), MOST_STEPS)
    done = 0
    with tqdm(desc="learned", unit="step", total=lengths.sum(), disable=None, leave=False) as bar:
        while done < rounds - 1:
            trial = deepcopy(learner, {id(learner.vocabulary): learner.vocabulary})
            tried = _round(trial, examples, batches, lengths[done], bar)
            if checked:
                own, total = _check(trial, examples, tried)
                loss = (total - own).mean()
                bar.set_postfix(loss=f"{loss:.3f}")
                if not loss < best - LEAST_GAIN:
                    break
                best = loss
            learner, weights, done = trial, tried, done + 1
        remembered = _remember(learner, examples, weights) if checked else {}
        everything = np.arange(len(examples.events))
        # The held-out examples come twice, to catch up.
        batches = _batches(np.r_[everything, everything[examples.split :]], learner.random)
        return _round(learner, examples, batches, lengths[done], bar) | remembered


def _batches(examples: np.ndarray, random: np.random.Generator) -> Iterator[np.ndarray]:
    while True:
        yield from np.array_split(random.permutation(examples), ceil(len(examples) / BATCH))


def _round(
    learner: Learner, examples: Examples, batches: Iterator[np.ndarray], steps: int, bar: tqdm
) -> Arrays:
    mean: Arrays = {}
    parts = np.array_split(np.arange(steps), min(SNAPSHOTS, steps))
    for part in parts:
        for batch in islice(batches, len(part)):
            learner.step(examples.gaps(batch), examples.events[batch])
            bar.update()
        for name, array in learner.snapshot().items():
            mean[name] = mean.get(name, 0) + array / len(parts)
    return mean


def _check(learner: Learner, examples: Examples, weights: Arrays) -> np.ndarray:
    """`Predictor.log_odds` for the held-out examples."""
    predictor = Predictor(weights, learner.vocabulary, novel=learner.novel)
    batches = np.array_split(examples.checks, ceil(len(examples.checks) / 128))
    return np.hstack([predictor.log_odds(examples.gaps(b), examples.events[b]) for b in batches])


def _remember(learner: Learner, examples: Examples, weights: Arrays) -> Arrays:
    """The rules of the training chains, and the trust in them and in echoes."""

    def rules(end: int) -> Arrays:
        gaps = examples.gaps(np.arange(min(end, MOST_RULE_EXAMPLES)))
        return memory.count_rules(gaps, examples.events[: len(gaps.starts)], learner.vocabulary)

    gaps = examples.gaps(examples.checks)
    votes = memory.Memory(rules(examples.split), learner.vocabulary).votes(gaps)
    trust = fit_trust(votes, examples.events[examples.checks], _check(learner, examples, weights))
    return rules(len(examples.events)) | trust
