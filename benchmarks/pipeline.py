"""Text to predictions on one core, against the parser alone and against stock coreferee.

python -m benchmarks.pipeline TALES.jsonl.gz STORIES.jsonl.gz

The peer needs en_core_web_lg and coreferee's weights (the package coreferee_model_en).
"""

import argparse
import resource
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import spacy
from spacy.language import Language
from threadpoolctl import threadpool_limits

import narrative_spacy
from benchmarks.corpora import one_text, read_texts, sample
from benchmarks.release_worker import read_predictions
from benchmarks.report import row, seconds
from narrative_spacy.parsing.annotations import ANNOTATIONS

TOKENS, PEER_TOKENS = 100_000, 15_000


def rate(nlp: Language, texts: list[str], disable: Sequence[str] = ()) -> float:
    """Tokens a second, with any predictions read."""
    tokens = sum(len(nlp.make_doc(text)) for text in texts)
    nlp("Ida warmed the pipeline up.")
    docs = nlp.pipe(texts, disable=disable)
    if "script_model" in set(nlp.pipe_names) - set(disable):
        return tokens / seconds(partial(read_predictions, docs))
    return tokens / seconds(lambda: sum(1 for _ in docs))


def fast_paths(name: str, texts: list[str]) -> None:
    """Print the rate with and without the fast paths, and how many tokens differ."""
    fast, stock = (narrative_spacy.load(fast_paths=on) for on in (True, False))
    timed = sample(texts, TOKENS // 2)
    row(f"Fast paths, {name}", rate(fast, timed), "tokens/s", "without them", rate(stock, timed))
    ours, theirs = (
        np.concatenate([doc.to_array(ANNOTATIONS) for doc in nlp.pipe(timed, disable=later)])
        for nlp, later in ((fast, fast.pipe_names[1:]), (stock, stock.pipe_names[1:]))
    )
    row(f"Of {len(ours):,} tokens, those that differ", (ours != theirs).any(axis=1).sum(), "tokens")


def throughput(name: str, texts: list[str]) -> None:
    """Print the rate of the whole pipeline against that of its parts, and of stock pipelines."""
    nlp, timed = narrative_spacy.load(), sample(texts, TOKENS)
    runs = {
        "ours": partial(rate, nlp, timed),
        "without script_model": partial(rate, nlp, timed, ["script_model"]),
        "narrative_parser alone": partial(rate, nlp, timed, nlp.pipe_names[1:]),
        "en_core_web_md without NER": partial(
            rate, spacy.load("en_core_web_md", exclude=["ner"]), timed
        ),
    }
    # The runs take turns, so that a busy machine slows them all alike.
    rounds = [{peer: run() for peer, run in runs.items()} for _ in range(3)]
    rates = {peer: max(each[peer] for each in rounds) for peer in runs}
    if find_spec("en_core_web_lg") and find_spec("coreferee_model_en"):
        stock = spacy.load("en_core_web_lg")
        stock.add_pipe("coreferee")
        rates["en_core_web_lg + coreferee"] = rate(stock, sample(texts, PEER_TOKENS))
    ours = rates.pop("ours")
    for peer, theirs in rates.items():
        row(f"Text to predictions, {name}", ours, "tokens/s", peer, theirs)


def rate_and_memory(parser: str, coref: str, texts: list[str]) -> tuple[float, float]:
    """The rate of one pipeline, and the peak memory of this process in MB."""
    with threadpool_limits(1):
        nlp = narrative_spacy.load(parser, coref)
        nlp.max_length = max(map(len, texts))
        speed = rate(nlp, texts)
    return speed, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def measure(parser: str, coref: str, texts: list[str]) -> tuple[float, float]:
    """`rate_and_memory` in a new process."""
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        return pool.submit(rate_and_memory, parser, coref, texts).result()


def length(tales: list[str]) -> None:
    """Print the time a token and the memory for a long text, against a tenth of it."""
    book = spacy.blank("en").tokenizer(one_text(tales, 250_000))
    short, short_memory = measure("en_core_web_md", "builtin", [book[:20_000].text])
    long, long_memory = measure("en_core_web_md", "builtin", [book[:200_000].text])
    row("One text of 200,000 tokens", 1e6 / long, "µs/token", "20,000 tokens", 1e6 / short)
    row("Its peak memory", long_memory, "MB", "20,000 tokens", short_memory)


def combinations(tales: list[str]) -> None:
    """Print the rate and the memory of each installed parser with each resolver."""
    for parser in filter(find_spec, (f"en_core_web_{size}" for size in ("sm", "md", "lg", "trf"))):
        for coref in ("builtin", "coreferee"):
            texts = sample(tales, PEER_TOKENS if "trf" in parser else TOKENS // 2)
            speed, memory = measure(parser, coref, texts)
            row(f"{parser} + {coref}, at most {memory:,.0f} MB", speed, "tokens/s")


def main() -> None:
    parts = ["throughput", "fast-paths", "length", "combinations"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tales", type=Path, help="long texts, as JSON Lines")
    parser.add_argument("stories", type=Path, help="short texts, likewise")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    tales, stories = read_texts(options.tales), read_texts(options.stories)
    for part, run in (("throughput", throughput), ("fast-paths", fast_paths)):
        if part in options.parts:
            with threadpool_limits(1):
                run("tales", tales)
                run("short stories", stories)
    if "length" in options.parts:
        length(tales)
    if "combinations" in options.parts:
        combinations(tales)


if __name__ == "__main__":
    main()
