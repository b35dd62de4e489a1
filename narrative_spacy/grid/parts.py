"""The training, development and test chains of an experiment."""

from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from narrative_spacy.corpus.chain_files import read_chains
from narrative_spacy.corpus.chain_split import PARTS, split_chains
from narrative_spacy.errors import NarrativeError
from narrative_spacy.evaluation.cloze import ClozeTests, cloze_tests, evaluate
from narrative_spacy.grid.estimates import Outcome, Resamples
from narrative_spacy.model.chains import Chains
from narrative_spacy.model.settings import Selection
from narrative_spacy.script_model import ScriptModel


@dataclass(frozen=True, eq=False)
class Trial:
    """The cloze tests of one part, as one vocabulary's ids."""

    tests: ClozeTests
    resamples: Resamples

    def run(self, model: ScriptModel, ranker: str, **settings: Any) -> Outcome:
        """Rank under `settings`, from counts that `model` makes once."""
        results = evaluate(model.with_settings(**settings), self.tests, [ranker], baseline=False)
        return Outcome.of(results, ranker, self.tests, self.resamples)


class HeldOut:
    """Development or test chains, of which at most `sample` events are tested."""

    def __init__(self, chains: Chains, sample: int, seed: int) -> None:
        # Each model orders the tests in its own way, and these numbers pair them up again.
        self.chains = replace(chains, doc_ids=np.arange(len(chains.doc_ids)))
        self.resamples = Resamples(len(chains.doc_ids), seed)
        self.sample, self.seed = sample, seed

    def trial(self, model: ScriptModel, selection: Selection = "all") -> Trial:
        tests = cloze_tests(
            model, self.chains, selection=selection, sample=self.sample, seed=self.seed
        )
        return Trial(tests, self.resamples)


@dataclass(frozen=True, eq=False)
class Parts:
    train: Chains
    dev: HeldOut
    test: HeldOut

    @property
    def has_forms(self) -> bool:
        """Whether the events carry the verb as written, which Nachos files do not."""
        return any(kind[2:3] not in ((), (None,), kind[:1]) for kind in self.train.types)

    def sizes(self) -> dict[str, dict[str, int]]:
        return {
            name: {"documents": len(c.doc_ids), "chains": len(c), "events": len(c.events)}
            for name, c in zip(PARTS, (self.train, self.dev.chains, self.test.chains), strict=True)
        }


def read_parts(files: dict[str, list[Path]], *, words: bool, sample: int, seed: int) -> Parts:
    """Read the `files` of each part. One without any gets a tenth of the training documents."""
    shares = {name: 0.0 if files[name] else 0.1 for name in ("dev", "test")}
    with TemporaryDirectory() as folder:
        if any(shares.values()):
            split_chains(files["train"], folder, dev=shares["dev"], test=shares["test"], seed=seed)
            files = files | {name: [Path(folder, name)] for name in PARTS if shares.get(name, True)}
        chains = {name: read_chains(files[name], words=words) for name in PARTS}
    for name, part in chains.items():
        if not len(part):
            raise NarrativeError(f"{files[name][0]}: holds no chains")
    dev, test = (HeldOut(chains[name], sample, seed) for name in ("dev", "test"))
    return Parts(chains["train"], dev, test)
