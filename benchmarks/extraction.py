"""`extract` against itself and against bare `nlp.pipe`, as whole processes with their start-up.

python -m benchmarks.extraction STORIES.jsonl.gz [--parts workers bare memory ray]

A size beyond the corpus goes through it again.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import cycle, islice
from pathlib import Path

import psutil

from benchmarks.report import row
from narrative_spacy.jobs.worker import ONE_THREAD
from narrative_spacy.texts.documents import Document, ReadOptions
from narrative_spacy.texts.formats import read_file
from narrative_spacy.texts.inputs import InputFile

PARTS = ["workers", "bare", "memory", "ray"]
BARE = """
import json, sys, narrative_spacy
nlp = narrative_spacy.load(model=None)
for _ in nlp.pipe(json.loads(line)["text"] for line in open(sys.argv[1])): pass
"""


@dataclass(frozen=True)
class Run:
    words: int
    seconds: float
    megabytes: float
    """The peak of the resident memory of all processes together."""

    @property
    def rate(self) -> float:
        return self.words / self.seconds


def resident(process: psutil.Process) -> int:
    with suppress(psutil.NoSuchProcess):
        return sum(each.memory_info().rss for each in [process, *process.children(recursive=True)])
    return 0


@cache
def measure(corpus: Path, documents: int, engine: str, workers: int) -> Run:
    items = read_file(InputFile(corpus, corpus.name), ReadOptions())
    texts = list(
        islice(cycle(item.text for item in items if isinstance(item, Document)), documents)
    )
    with tempfile.TemporaryDirectory() as folder:
        sample = Path(folder, "sample.jsonl")
        sample.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        command = ["-m", "narrative_spacy", "extract", str(sample), "-o", f"{folder}/shards"]
        command += ["--engine", engine, "--workers", str(workers)]
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(
            [sys.executable, *(["-c", BARE, str(sample)] if engine == "bare" else command)],
            env=os.environ | ONE_THREAD,
            stdout=subprocess.DEVNULL,
        )
        while process.poll() is None:
            peak = max(peak, resident(process))
            time.sleep(0.25)
        seconds = time.perf_counter() - start
    if process.returncode:
        sys.exit(f"the {engine} run ended with status {process.returncode}")
    return Run(sum(len(text.split()) for text in texts), seconds, peak / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--documents", type=int, default=20_000, help="for workers and bare")
    parser.add_argument("--memory-documents", type=int, default=65_000, help="against a tenth")
    parser.add_argument("--ray-documents", type=int, default=130_000)
    args = parser.parse_args()

    def run(documents: int, engine: str = "local", workers: int = 2) -> Run:
        return measure(args.corpus, documents, engine, workers)

    size = args.documents
    if "workers" in args.parts:
        two, one = run(size), run(size, workers=1)
        row(
            f"extract, two workers, {size:,} documents", two.rate, "words/s", "one worker", one.rate
        )
    if "bare" in args.parts:
        one, bare = run(size, workers=1), run(size, "bare", 1)
        row(f"extract, one worker, {size:,} documents", one.rate, "words/s", "nlp.pipe", bare.rate)
    if "memory" in args.parts:
        size = args.memory_documents
        large, small = run(size).megabytes, run(size // 10).megabytes
        what = f"extract, peak memory of two workers, {size:,} documents"
        row(what, large, "MB", f"{size // 10:,} documents", small)
    if "ray" in args.parts:
        size = args.ray_documents
        ray, local = run(size, "ray"), run(size)
        what = f"extract on Ray, two workers, {size:,} documents ({ray.seconds:.0f} s)"
        row(what, ray.rate, "words/s", "local engine", local.rate)


if __name__ == "__main__":
    main()
