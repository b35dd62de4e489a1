"""en_core_web_trf with coreferee on one core: our pipeline against the stock one.

python -m benchmarks.transformer TALES.jsonl.gz STORIES.jsonl.gz

The peer needs en_core_web_lg and coreferee's weights (the package coreferee_model_en).
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import spacy
import torch
from spacy.language import Language
from spacy.tokens import Doc
from threadpoolctl import threadpool_limits

import narrative_spacy
from benchmarks.corpora import read_texts, sample
from benchmarks.release_worker import read_predictions
from benchmarks.report import row, seconds
from narrative_spacy.corpus import stored

PARSER = "en_core_web_trf"


def run(nlp: Language, texts: list[str]) -> tuple[list[Doc], float]:
    """The documents, and the seconds that they took."""
    nlp("Ida warmed the pipeline up, and then she timed it.")
    docs: list[Doc] = []
    taken = seconds(lambda: docs.extend(nlp.pipe(texts)))
    if nlp.has_pipe("script_model"):
        taken += seconds(lambda: read_predictions(docs))
    return docs, taken


def events(docs: list[Doc]) -> set[tuple[int, int, str, str, int]]:
    """Every (document, verb token, verb, role, argument token)."""
    return {
        (number, predicate["token"], predicate["verb"], dep, argument)
        for number, doc in enumerate(docs)
        for predicate in stored.read(doc, "predicates", __name__)
        for dep, argument in predicate["roles"]
    }


def cost(component: Callable[[Doc], Doc], docs: list[Doc]) -> float:
    """Microseconds a token for one component, run again on finished documents."""
    return 1e6 * seconds(lambda: list(map(component, docs))) / sum(map(len, docs))


def compare(name: str, texts: list[str], ours: Language, exact: Language, stock: Language) -> None:
    """Print our speed against `stock`, and our events against those of `exact`, in float32."""
    docs, our_time = run(ours, texts)
    stock_docs, stock_time = run(stock, texts)
    tokens, peer = sum(map(len, docs)), f"{PARSER} + coreferee"
    row(f"Text to predictions, {name}", tokens / our_time, "tokens/s", peer, tokens / stock_time)
    found, expected = events(docs), events(list(exact.pipe(texts)))
    f1 = 200 * len(found & expected) / (len(found) + len(expected))
    row(f"{len(expected):,} events against float32, {name}", f1, "F1")
    our_cost = cost(ours.get_pipe("narrative_coreferee"), docs)
    stock_cost = cost(stock.get_pipe("coreferee"), stock_docs)
    row(f"Coreference alone, {name}", our_cost, "µs/token", "coreferee", stock_cost)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tales", type=Path, help="long texts, as gzipped JSON Lines")
    parser.add_argument("stories", type=Path, help="short texts, likewise")
    parser.add_argument("--tokens", type=int, default=5000, help="of each corpus, at least")
    options = parser.parse_args()
    torch.set_num_threads(1)
    ours = narrative_spacy.load(PARSER, "coreferee", gpu=False)
    exact = narrative_spacy.load(PARSER, "coreferee", None, precision="float32", gpu=False)
    stock = spacy.load(PARSER)
    stock.add_pipe("coreferee")
    with threadpool_limits(1):
        for name, path in (("tales", options.tales), ("short stories", options.stories)):
            compare(name, sample(read_texts(path), options.tokens), ours, exact, stock)


if __name__ == "__main__":
    main()
