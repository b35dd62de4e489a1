"""The MRR of `learned` under `novel`, against the best count ranker once that is tuned on dev."""

from itertools import product
from pathlib import Path
from typing import Any

import typer

from benchmarks.report import row
from narrative_spacy import ScriptModel
from narrative_spacy.corpus.chain_files import read_chains
from narrative_spacy.evaluation.cloze import ClozeTests, cloze_tests, evaluate

DEV_TESTS = 10_000
PAIR_RANKERS = ("pmi", "ordered-pmi", "bigram")
RIVALS: list[tuple[str, dict[str, Any]]] = [
    ("unigram", {}),
    *(
        (ranker, {"skip": skip, "strength": strength})
        for ranker, skip, strength in product(PAIR_RANKERS, (0, 1, 2, -1), (100, 1000, 10_000))
    ),
    *((ranker, {"counting": "chains", "smoothing": "backoff"}) for ranker in PAIR_RANKERS),
    *(
        ("arm", {"min_support": support, "binary": True, "max_size": 2, "prior": prior})
        for support, prior in product((2, 5, 10, 20), ("position", "posterior"))
    ),
    *(("arm", {"binary": binary}) for binary in (False, True)),
]


def mrr(model: ScriptModel, tests: ClozeTests, ranker: str) -> float:
    return evaluate(model, tests, [ranker]).metrics(ranker)["mrr"]


def main(split: Path, start_from: Path | None = None) -> None:
    """SPLIT is a folder from `narrative-spacy split`; START_FROM a model of other corpora."""
    train, dev, test = (read_chains([split / p], words=True) for p in ("train", "dev", "test"))
    counts = ScriptModel.train(train, rankers=["unigram"], protocol="novel")
    tuning, tests = cloze_tests(counts, dev, sample=DEV_TESTS), cloze_tests(counts, test)
    name, settings = max(RIVALS, key=lambda r: mrr(counts.with_settings(**r[1]), tuning, r[0]))
    rival = f"{name} {settings}", mrr(counts.with_settings(**settings), tests, name)
    for parent in dict.fromkeys([None, start_from]):
        options = {"learned": {"start_from": parent}}
        model = ScriptModel.train(train, rankers=["learned"], protocol="novel", options=options)
        what = f"{split.name}, {len(tests):,} tests, {'pre-trained' if parent else 'same chains'}"
        row(what, mrr(model, tests, "learned"), "MRR", *rival)


if __name__ == "__main__":
    typer.run(main)
