"""Do what `benchmarks.releases` asks, with whichever release is on the path, and time it.

It uses only what every release documents. Requests and answers are lines of JSON.
"""

import json
import sys
import time
from collections.abc import Iterable
from typing import Any

import narrative_spacy

COUNT_RANKERS = ["pmi", "ordered-pmi", "bigram", "arm"]


class Worker:
    def load(self, **settings: Any) -> None:
        self.nlp = narrative_spacy.load(**settings)

    def pipe(self, texts: list[str]) -> int:
        return read_predictions(self.nlp.pipe(texts))

    def call(self, texts: list[str]) -> int:
        return read_predictions(map(self.nlp, texts))

    def events(self, texts: list[str]) -> tuple[int, list[tuple]]:
        """The number of tokens, and each event's text, verb, role and chain's name."""
        docs = list(self.nlp.pipe(texts))
        return read_predictions(docs), [
            (number, event.token.i, event.verb, event.dep, chain.name)
            for number, doc in enumerate(docs)
            for chain in doc._.event_chains
            for event in chain.events
        ]

    def read_chains(self, path: str) -> None:
        from narrative_spacy.corpus.chain_files import read_chains

        self.chains = read_chains(path, words=True)

    def train_counts(self) -> None:
        self.model = narrative_spacy.ScriptModel.train(self.chains, rankers=COUNT_RANKERS)

    def train(self) -> None:
        self.model = narrative_spacy.ScriptModel.train(self.chains)

    def evaluate(self) -> None:
        from narrative_spacy.evaluation.cloze import evaluate

        evaluate(self.model, self.chains)


def read_predictions(docs: Iterable[Any]) -> int:
    """Read every event and every candidate, so that no work is left undone. Gives the tokens."""
    tokens = 0
    for doc in docs:
        tokens += len(doc)
        _ = [(event.verb, event.dep) for chain in doc._.event_chains for event in chain.events]
        _ = [(c.verb, c.score) for cloze in doc._.cloze_predictions for c in cloze.candidates]
    return tokens


if __name__ == "__main__":
    worker = Worker()
    for line in sys.stdin:
        name, arguments = json.loads(line)
        start = time.process_time()
        result = getattr(worker, name)(**arguments)
        print(json.dumps([time.process_time() - start, result]), flush=True)
