"""Training in rounds, until held-out documents stop gaining."""

from collections.abc import Iterator
from itertools import islice
from math import ceil

import numpy as np
from tqdm import tqdm

from narrative_spacy.model.statistics import Arrays
from narrative_spacy.rankers.learned.examples import Examples
from narrative_spacy.rankers.learned.learner import Learner
from narrative_spacy.rankers.learned.network import EMPTY
from narrative_spacy.rankers.learned.predictor import Predictor, surprisals

BATCH = 512
ROUND_STEPS = (20, 2_000)  # a round is one pass over the examples, within these bounds
SNAPSHOTS = 10  # a round's weights are the mean of this many
LEAST_GAIN = 0.001  # nats an event
UNCHECKED_ROUNDS = 3


def train(learner: Learner, examples: Examples, *, novel: bool, rounds: int) -> Arrays:
    """The weights after at most `rounds`, the last of which takes in the held-out documents."""
    checks, best = examples.checks(), np.inf
    batches = _batches(np.arange(examples.split), learner.random)
    steps = int(np.clip(ceil(examples.split / BATCH), *ROUND_STEPS))
    with tqdm(desc="learned", unit="step", total=rounds * steps, disable=None, leave=False) as bar:

        def run(source: Iterator[np.ndarray]) -> Arrays:
            mean: Arrays = {}
            for part in np.array_split(np.arange(steps), SNAPSHOTS):
                for batch in islice(source, len(part)):
                    contexts = examples.contexts(batch, learner.random)
                    learner.step(contexts, examples.events[batch], novel=novel)
                    bar.update()
                for name, array in learner.snapshot().items():
                    mean[name] = mean.get(name, 0) + array / SNAPSHOTS
            return mean

        for _ in range(rounds - 1 if len(checks) else min(rounds - 1, UNCHECKED_ROUNDS)):
            weights = run(batches)
            if len(checks):
                loss = _loss(Predictor(weights, learner.targets), examples, checks, novel=novel)
                bar.set_postfix(loss=f"{loss:.3f}")
                if loss > best - LEAST_GAIN:
                    break
                best = loss
        everything = np.arange(len(examples.events))
        # The held-out examples come twice, to catch up.
        return run(_batches(np.r_[everything, everything[examples.split :]], learner.random))


def _batches(examples: np.ndarray, random: np.random.Generator) -> Iterator[np.ndarray]:
    while True:
        yield from np.array_split(random.permutation(examples), ceil(len(examples) / BATCH))


def _loss(predictor: Predictor, examples: Examples, checks: np.ndarray, *, novel: bool) -> float:
    """The mean of -ln P(answer) over the whole vocabulary."""
    total = 0.0
    for batch in np.array_split(checks, ceil(len(checks) / BATCH * 4)):
        contexts = examples.contexts(batch)
        odds = predictor.odds(contexts)
        if novel:
            odds[np.nonzero(contexts.slots != EMPTY)[0], contexts.events] = 0
        total += surprisals(odds, examples.events[batch]).sum()
    return total / len(checks)
