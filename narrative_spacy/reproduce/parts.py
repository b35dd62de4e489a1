"""The training, development and test chains of an experiment, and a ranker's results on them."""

from dataclasses import dataclass
from functools import cached_property
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from narrative_spacy.corpus.chain_files import read_chains
from narrative_spacy.corpus.chain_split import PARTS, split_chains
from narrative_spacy.corpus.chains import Chains
from narrative_spacy.corpus.reprints import is_among, training_keys
from narrative_spacy.errors import NarrativeError
from narrative_spacy.evaluation.bootstrap import Estimate, Figure, Resamples
from narrative_spacy.evaluation.cloze import evaluate
from narrative_spacy.evaluation.held_out import ClozeTests, cloze_tests
from narrative_spacy.evaluation.results import BUCKETS, Results
from narrative_spacy.model.settings import Selection
from narrative_spacy.prediction.script_model import ScriptModel

METRICS = ("recall@50", "mrr", "average_rank")
HELD_OUT_SHARE = 0.1
# The values of N in a plot of Recall@N.
CURVE = (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000)


@dataclass(frozen=True, eq=False)
class Outcome:
    """One ranker's results on some tests, with the bootstrap resamples for their intervals."""

    results: Results
    ranker: str
    resamples: Resamples

    @cached_property
    def metrics(self) -> dict[str, Estimate]:
        values = self.results.per_test(self.ranker)
        return {name: self._mean(values[name]) for name in METRICS}

    def _mean(self, values: np.ndarray) -> Estimate:
        return self.resamples.mean(values, self.results.documents)

    def with_lengths(self, least: int, most: float) -> "Outcome | None":
        """The tests with `least` to `most` events of context, if there are any."""
        kept = self.results.has_length(least, most)
        if not kept.any():
            return None
        return Outcome(self.results.take(kept), self.ranker, self.resamples)

    def figures(self) -> dict[str, Figure]:
        """The value and the interval of each metric."""
        return {name: estimate.figure() for name, estimate in self.metrics.items()}

    def curve(self) -> list[dict[str, float | None]]:
        """Recall@N for each N of CURVE."""
        hits = self.results.per_test(self.ranker, CURVE)
        recalls = [self._mean(hits[f"recall@{n}"]) for n in CURVE]
        return [{"n": n, **recall.figure()} for n, recall in zip(CURVE, recalls, strict=True)]


def by_length(outcomes: dict[str, Outcome]) -> dict[str, dict[str, Any]]:
    """For each bucket of context lengths that has tests, their number and each ranker's figures."""
    rows: dict[str, dict[str, Any]] = {}
    for bucket, lengths in (BUCKETS | {"all": (1, inf)}).items():
        for name, outcome in outcomes.items():
            if part := outcome.with_lengths(*lengths):
                row = rows.setdefault(bucket, {"tests": len(part.results), "rankers": {}})
                row["rankers"][name] = part.figures()
    return rows


@dataclass(frozen=True, eq=False)
class Trial:
    """The cloze tests of the development or test chains, with the event ids of one model."""

    tests: ClozeTests
    resamples: Resamples

    def run(self, model: ScriptModel, ranker: str, **settings: Any) -> Outcome:
        """The ranker's results under `settings`. The model caches its counts between runs."""
        results = evaluate(model.with_settings(**settings), self.tests, [ranker], baseline=False)
        return Outcome(results, ranker, self.resamples)


class HeldOut:
    """Development or test chains, of which at most `sample` events are tested."""

    def __init__(self, chains: Chains, sample: int, seed: int) -> None:
        self.chains = chains
        self.resamples = Resamples(len(chains.doc_ids), seed)
        self.sample, self.seed = sample, seed

    def trial(self, model: ScriptModel, selection: Selection = "all") -> Trial:
        tests = cloze_tests(
            model, self.chains, selection=selection, sample=self.sample, seed=self.seed
        )
        return Trial(tests, self.resamples)


@dataclass(frozen=True, eq=False)
class Parts:
    """The training, development and test chains."""

    train: Chains
    dev: HeldOut
    test: HeldOut
    left_out: int = 0
    """The number of development and test documents that were training documents too."""

    @property
    def has_forms(self) -> bool:
        """Whether the events carry the verb as written, which Nachos files do not."""
        # An event type is (verb, dep), and then perhaps its form and other words.
        return any(len(kind) > 2 and kind[2] not in (None, kind[0]) for kind in self.train.types)

    def sizes(self) -> dict[str, dict[str, int]]:
        """The number of documents, chains and events in each part."""
        return {
            name: {"documents": len(c.doc_ids), "chains": len(c), "events": len(c.events)}
            for name, c in zip(PARTS, (self.train, self.dev.chains, self.test.chains), strict=True)
        }


def read_parts(files: dict[str, list[Path]], *, words: bool, sample: int, seed: int) -> Parts:
    """Read the `files` of each part. One without any gets a tenth of the training documents."""
    with TemporaryDirectory() as folder:
        files = _with_missing_parts(files, folder, seed)
        chains = {name: read_chains(files[name], words=words) for name in PARTS}
    for name, part in chains.items():
        if not len(part):
            raise NarrativeError(f"{files[name][0]}: holds no chains")
    trained_on, left_out = training_keys(chains["train"]), 0
    for name in ("dev", "test"):
        seen = is_among(chains[name], trained_on)
        chains[name], left_out = chains[name].keep_documents(~seen), left_out + int(seen.sum())
        if not len(chains[name]):
            raise NarrativeError(f"{files[name][0]}: every document is in the training chains too")
    dev, test = (HeldOut(chains[name], sample, seed) for name in ("dev", "test"))
    return Parts(chains["train"], dev, test, left_out)


def _with_missing_parts(
    files: dict[str, list[Path]], folder: str, seed: int
) -> dict[str, list[Path]]:
    """`files`, with a missing dev or test part split from the training chains into `folder`."""
    missing = [name for name in ("dev", "test") if not files[name]]
    if not missing:
        return files
    dev, test = (HELD_OUT_SHARE if name in missing else 0.0 for name in ("dev", "test"))
    split_chains(files["train"], folder, dev=dev, test=test, seed=seed)
    return files | {name: [Path(folder, name)] for name in ("train", *missing)}
