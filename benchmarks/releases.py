"""This checkout against that of another release, on one core and in CPU seconds.

    python -m benchmarks.releases CHECKOUT pipeline TEXTS.jsonl.gz...
    python -m benchmarks.releases CHECKOUT transformer TEXTS.jsonl.gz...
    python -m benchmarks.releases CHECKOUT models OUR_SPLIT THEIR_SPLIT

Each release runs in a process of its own, and they take turns, so a machine's slow spells fall on
both. `transformer` imitates a processor that has only AVX2. For `models`, each release has
extracted and split the same corpus.
"""

import argparse
import json
import os
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.corpora import read_texts, sample
from benchmarks.report import row

ROOT = Path(__file__).parent.parent
ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA")}
ONLY_AVX2 = {
    "ATEN_CPU_CAPABILITY": "avx2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "OPENBLAS_CORETYPE": "Haswell",
}
PEER, SENTENCE = "the other release", "Ida bought a ticket and boarded the train."
TURN_TOKENS, WARM_TURNS = 20_000, 4
"""The cold turn is about a hundred stories of 200 words."""


class Release(subprocess.Popen):
    def __init__(self, checkout: Path, **variables: str) -> None:
        variables |= ONE_THREAD | {"PYTHONPATH": str(checkout.resolve())}
        super().__init__(
            [sys.executable, ROOT / "benchmarks/release_worker.py"],
            env=os.environ | variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def ask(self, name: str, **arguments: Any) -> tuple[float, Any]:
        """The CPU seconds and the result of a method of `release_worker.Worker`."""
        print(json.dumps([name, arguments]), file=self.stdin, flush=True)
        return json.loads(self.stdout.readline())


def turns(texts: list[str], tokens: float) -> Iterator[list[str]]:
    """Samples that follow each other in `texts`."""
    while True:
        yield (turn := sample(texts, tokens))
        texts = texts[len(turn) :] + texts[: len(turn)]


def pipeline(checkout: Path, files: list[Path]) -> None:
    start_up = [0.0, 0.0]
    for file in files:
        fresh, taken = turns(read_texts(file), TURN_TOKENS), Counter()
        with Release(ROOT) as ours, Release(checkout) as theirs:
            for side, release in enumerate((ours, theirs)):
                start_up[side] += release.ask("load")[0] + release.ask("call", texts=[SENTENCE])[0]
            plan = [("cold", "pipe"), *[("warm", "pipe")] * WARM_TURNS, ("one by one", "call")]
            for (phase, method), texts in zip(plan, fresh, strict=False):
                for side, release in enumerate((ours, theirs)):
                    seconds, tokens = release.ask(method, texts=texts)
                    taken.update({(phase, side): seconds, (phase, side, "tokens"): tokens})
        for phase in dict(plan):
            rates = [taken[phase, side, "tokens"] / taken[phase, side] for side in (0, 1)]
            row(f"{file.name}, {phase}", rates[0], "tokens/s", PEER, rates[1])
    ours, theirs = (seconds / len(files) for seconds in start_up)
    row("Importing, loading and a first sentence", ours, "s", PEER, theirs)


def transformer(checkout: Path, files: list[Path], tokens: int) -> None:
    with (
        Release(ROOT, **ONLY_AVX2) as ours,
        Release(ROOT, **ONLY_AVX2) as exact,
        Release(checkout, **ONLY_AVX2) as theirs,
    ):
        for release, precision in ((ours, "auto"), (exact, "float32"), (theirs, "float32")):
            release.ask("load", parser="en_core_web_trf", precision=precision, gpu=False)
            release.ask("call", texts=[SENTENCE])
        for file in files:
            texts = sample(read_texts(file), tokens)
            rates, events = [], []
            for release in (ours, exact, theirs):
                seconds, (count, found) = release.ask("events", texts=texts)
                rates.append(count / seconds)
                events.append(found)
            row(f"{file.name}, {count:,} tokens, auto", rates[0], "tokens/s", PEER, rates[2])
            row(f"{file.name}, float32", rates[1], "tokens/s", PEER, rates[2])
            for what, fields in (("events", 4), ("events with their chains' names", 5)):
                found, expected = (Counter(tuple(e[:fields]) for e in own) for own in events[:2])
                f1 = 200 * (found & expected).total() / (found + expected).total()
                row(f"{file.name}, {expected.total():,} {what}, auto against float32", f1, "F1")


def models(checkout: Path, splits: list[Path]) -> None:
    steps = [
        ("`read_chains`", "read_chains", "train"),
        ("Training the count rankers", "train_counts", None),
        (None, "read_chains", "test"),
        ("The cloze test of the count rankers", "evaluate", None),
        (None, "read_chains", "dev"),
        ("Training every ranker, on the dev part", "train", None),
        (None, "read_chains", "test"),
        ("The cloze test of every ranker", "evaluate", None),
    ]
    with Release(ROOT) as ours, Release(checkout) as theirs:
        for what, method, part in steps:
            times: tuple[list[float], ...] = [], []
            for _ in range(2 if what else 1):  # the first run also imports and compiles
                for release, split, own in zip((ours, theirs), splits, times, strict=True):
                    arguments = {"path": str(split / part)} if part else {}
                    own.append(release.ask(method, **arguments)[0])
            if what:
                row(what, min(times[0]), "s", PEER, min(times[1]))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkout", type=Path)
    parser.add_argument("part", choices=["pipeline", "transformer", "models"])
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--tokens", type=int, default=4000, help="of each file, for `transformer`")
    options = parser.parse_args()
    if not (options.checkout / "narrative_spacy").is_dir():
        parser.error(f"{options.checkout} is not a checkout of this project")
    if options.part == "pipeline":
        pipeline(options.checkout, options.paths)
    elif options.part == "transformer":
        transformer(options.checkout, options.paths, options.tokens)
    else:
        models(options.checkout, options.paths)


if __name__ == "__main__":
    main()
