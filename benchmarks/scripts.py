"""Induction against extraction, and search against a join in pandas, in CPU seconds.

python -m benchmarks.scripts STORIES.jsonl CHAINS

CHAINS are the shards of STORIES. Extraction is timed on a sample and scaled up by length.
"""

import argparse
import resource
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

import narrative_spacy
from benchmarks.corpora import read_texts
from benchmarks.report import row

SAMPLE = 1000
PAIRS = ("steal", "catch"), ("go", "get")


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def joined(events: pd.DataFrame, first: str, second: str) -> pd.DataFrame:
    """The hits of "first > second", found by a join in pandas."""
    events = events[~events.negated]
    before, after = (events[events.verb == verb] for verb in (first, second))
    pairs = before.merge(after, on=["document", "chain"])
    pairs = pairs[pairs.start_x < pairs.start_y].sort_values("start_x")
    return pairs.drop_duplicates(["document", "chain", "start_y"], keep="last")


def main(stories: Path, chains: Path) -> None:
    induce = cpu_seconds(lambda: narrative_spacy.induce_scripts(chains))
    row("induce_scripts, peak", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, "MB")
    texts, nlp = read_texts(stories), narrative_spacy.load(model=None)
    sample = texts[:: max(len(texts) // SAMPLE, 1)]
    scale = sum(map(len, texts)) / sum(map(len, sample))
    extraction = scale * cpu_seconds(lambda: list(nlp.pipe(sample)))
    row("induce_scripts", induce, "s", "the pipeline", extraction)
    reading = cpu_seconds(partial(narrative_spacy.read_events, chains))
    row("read_events", reading, "s", "pandas", cpu_seconds(partial(pd.read_parquet, chains)))
    rows, events = narrative_spacy.read_events(chains), pd.read_parquet(chains)
    for pair in PAIRS:
        pattern = " > ".join(pair)
        ours = min(cpu_seconds(partial(narrative_spacy.search, rows, pattern)) for _ in range(3))
        theirs = min(cpu_seconds(partial(joined, events, *pair)) for _ in range(3))
        row(f"search `{pattern}`", ours, "s", "pandas", theirs)
    for pattern in "not X:X > real X:X", "X > X", "* > *":
        row(f"search `{pattern}`", cpu_seconds(partial(narrative_spacy.search, rows, pattern)), "s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stories", type=Path)
    parser.add_argument("chains", type=Path)
    main(**vars(parser.parse_args()))
