"""Mining and training against PyFIM, and the rate of cloze tests.

    python -m benchmarks.counts LARGE TENTH LARGE_TEST NEWS_TRAIN NEWS_TEST [--nachos RATE]

LARGE is a gzipped Nachos file of about 1.3M chains, TENTH one of a tenth as many, and LARGE_TEST
a few thousand more. PyFIM comes from `pip install pyfim`.
"""

import argparse
import gzip
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import fim

from benchmarks.report import row, seconds
from narrative_spacy import ScriptModel
from narrative_spacy.corpus.chain_files import read_chains
from narrative_spacy.corpus.chains import Chains
from narrative_spacy.evaluation.cloze import evaluate
from narrative_spacy.model.mining import mine
from narrative_spacy.model.protocols import training_chains
from narrative_spacy.model.queries import Query
from narrative_spacy.model.settings import Settings

RANKERS = ["pmi", "ordered-pmi", "bigram", "arm"]
SUPPORT = 100
PEERS = {"eclat": fim.eclat, "fpgrowth": fim.fpgrowth}


def read_plainly(path: Path) -> list[list[str]]:
    with gzip.open(path, "rt") as lines:
        return [line.split() for line in lines if not line.startswith("<")]


def train_command(path: Path, support: int, output: Path) -> tuple[float, float]:
    """The command's wall time and peak gigabytes."""
    command = [sys.executable, "-m", "narrative_spacy", "train", str(path), "-o", str(output)]
    command += [f"--min-support={support}", *(f"--ranker={name}" for name in RANKERS)]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("train failed")
    return time.perf_counter() - start, usage.ru_maxrss / 2**20


def compare_training(large: Path, tenth: Path, output: Path) -> None:
    # The commands run first: a child's peak memory starts at the size of its parent.
    small = min(train_command(tenth, SUPPORT // 10, output)[0] for _ in range(2))
    whole, memory = min(train_command(large, SUPPORT, output) for _ in range(2))

    settings = Settings(min_support=SUPPORT, max_size=64)
    chains, vocabulary = training_chains(read_chains(large), settings)
    ours = seconds(partial(mine, chains, settings), 3)
    itemsets, names = mine(chains, settings), ["->".join(event) for event in vocabulary.events]
    found = {
        frozenset(names[event] for event in members if event >= 0): support
        for members, support in zip(itemsets.members.tolist(), itemsets.support, strict=True)
    }

    start = time.perf_counter()
    transactions = read_plainly(large)
    reading, times = time.perf_counter() - start, {}
    for name, peer in PEERS.items():
        start = time.perf_counter()
        theirs = peer(transactions, supp=-SUPPORT, zmin=2)
        times[name] = time.perf_counter() - start
        if found != {frozenset(members): support for members, support in theirs}:
            sys.exit(f"the itemsets differ from those of PyFIM's {name}")
    best = min(times, key=times.__getitem__)
    size = f"{len(chains):,} chains"
    row(f"Mine {size} ({len(found):,} itemsets, equal)", ours, "s", f"PyFIM {best}", times[best])
    row(f"`train` on {size}", whole, "s", "plain reading and PyFIM", reading + times[best])
    row(f"`train` on {size}", whole, "s", "a tenth of the chains and of the support", small)
    row(f"`train` on {size}, peak memory", memory, "GB")


def compare_tests(what: str, model: ScriptModel, chains: Chains, nachos: float | None) -> None:
    queries = [Query(chain) for chain in chains.to_lists()[:5000]]
    for name in RANKERS:
        tests = len(evaluate(model, chains, name))  # the first run also builds the tables
        rate = tests / seconds(partial(evaluate, model, chains, name), 2)
        row(f"`{name}` cloze, {what}", rate, "tests/s", "Nachos bigram", nachos)
        taken = seconds(partial(model.predict_batch, queries, ranker=name), 2)
        row(f"`{name}` top 10 with evidence, {what}", taken / len(queries) * 1e6, "µs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("large", "tenth", "large_test", "news_train", "news_test"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--nachos", type=float, help="its bigram tests a second on the news chains")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        compare_training(args.large, args.tenth, Path(folder))
        large = ScriptModel.load(folder)
    news = ScriptModel.train(read_chains(args.news_train), rankers=RANKERS)
    compare_tests("news chains", news, read_chains(args.news_test), args.nachos)
    compare_tests("large model", large, read_chains(args.large_test), None)


if __name__ == "__main__":
    main()
