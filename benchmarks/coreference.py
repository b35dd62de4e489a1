"""A resolver's accuracy on verbs' subjects and objects, and its time against the parser's.

python -m benchmarks.coreference GOLD.jsonl.gz... [--parser NAME] [--coref NAME]

A line of a gold file is a document: `words`, `spaces`, `sent_starts`, and `heads`, a list of
[token, entity] for the annotated mentions that are subjects or objects.
"""

import argparse
import gzip
import json
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from spacy.language import Language
from spacy.tokens import Doc
from threadpoolctl import threadpool_limits

import narrative_spacy
from benchmarks.report import row, seconds
from narrative_spacy import defaults
from narrative_spacy.corpus.stored import read_clusters


def overlaps(doc: Doc, heads: list[list[int]]) -> NDArray:
    """(gold entities, found entities): the heads that they share. An unlinked head is alone."""
    found = {span.root.i: -n for n, spans in enumerate(read_clusters(doc), 1) for span in spans}
    _, rows = np.unique([entity for _, entity in heads], return_inverse=True)
    _, columns = np.unique([found.get(token, token) for token, _ in heads], return_inverse=True)
    table = np.zeros((rows.max() + 1, columns.max() + 1))
    np.add.at(table, (rows, columns), 1)
    return table


def recall_parts(table: NDArray) -> NDArray:
    """Numerators and denominators of MUC, B³ and CEAF-e recall; of precision, for `table.T`."""
    sizes, heads = table.sum(axis=1, keepdims=True), table.sum()
    dice = 2 * table / (sizes + table.sum(axis=0))
    aligned = dice[linear_sum_assignment(dice, maximize=True)].sum()
    numerators = [heads - np.count_nonzero(table), (table**2 / sizes).sum(), aligned]
    return np.array([numerators, [heads - len(table), heads, len(table)]])


def mean_f1(tables: list[NDArray]) -> float:
    recall = np.divide(*sum(recall_parts(table) for table in tables))
    precision = np.divide(*sum(recall_parts(table.T) for table in tables))
    return float(np.mean(200 * precision * recall / (precision + recall)))


def measure(nlp: Language, path: Path) -> None:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    fields = ("words", "spaces", "sent_starts")
    docs = [Doc(nlp.vocab, **{name: record[name] for name in fields}) for record in records]
    parsing, resolving = (
        seconds(partial(list, map(component, docs))) for _, component in nlp.pipeline[:2]
    )
    tables = [overlaps(doc, record["heads"]) for doc, record in zip(docs, records, strict=True)]
    tokens = sum(map(len, docs))
    row(f"Accuracy, {path.name}", mean_f1(tables), "F1")
    row(f"Resolver, {path.name}", tokens / resolving, "tokens/s", "parser", tokens / parsing)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("gold", nargs="+", type=Path)
    options.add_argument("--parser", default=defaults.PARSER)
    options.add_argument("--coref", default=defaults.COREF)
    arguments = options.parse_args()
    nlp = narrative_spacy.load(arguments.parser, arguments.coref, model=None)
    nlp("Ida warmed her pipeline up.")
    with threadpool_limits(1):
        for path in arguments.gold:
            measure(nlp, path)


if __name__ == "__main__":
    main()
