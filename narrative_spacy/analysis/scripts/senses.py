"""What verbs can mean, from WordNet, so that "board" is found to be near "get on"."""

import sys
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, vstack
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import normalize

from narrative_spacy.analysis.scripts.clauses import Clause
from narrative_spacy.defaults import BUNDLED

SENSES_FILE = BUNDLED / "verb-senses.npz"
HYPERNYM_WEIGHT = 0.6


def sense_vectors(clauses: Iterable[Clause]) -> csr_array:
    """(clauses, synsets) a unit vector for each verb, or zeros for one that WordNet lacks."""
    rows, vectors = _senses()
    return vectors[[rows.get(f"{c.verb}_{c.phrasal_part}", rows.get(c.verb, -1)) for c in clauses]]


@cache
def _senses() -> tuple[dict[str, int], csr_array]:
    with np.load(SENSES_FILE) as arrays:
        verbs = arrays["verbs"].tobytes().decode().split("\n")
        weights = csr_array((arrays["weights"].astype(float), arrays["synsets"], arrays["offsets"]))
    vectors = vstack([normalize(weights), csr_array((1, weights.shape[1]))], "csr")
    return {verb: row for row, verb in enumerate(verbs)}, vectors


def build_senses(wordnet: Path, output: Path = SENSES_FILE) -> None:
    """From WordNet's `dict` folder. A verb's nth sense weighs 1 / sqrt(n), its hypernyms less."""
    synsets, verbs = (
        [
            line.partition("|")[0].split()
            for line in (wordnet / name).read_text("utf-8").splitlines()
            if line[0] != " "
        ]
        for name in ("data.verb", "index.verb")
    )
    hypernyms = {
        entry[0]: [entry[place + 1] for place, mark in enumerate(entry) if mark == "@"]
        for entry in synsets
    }
    weights: dict[str, Counter[str]] = {}
    for verb, _, senses, *rest in verbs:
        weights[verb] = Counter()
        for rank, synset in enumerate(rest[-int(senses) :], 1):
            weights[verb].update({synset: rank**-0.5})
            weights[verb].update(dict.fromkeys(hypernyms[synset], HYPERNYM_WEIGHT * rank**-0.5))
    matrix = DictVectorizer().fit_transform(weights.values())
    np.savez_compressed(
        output,
        verbs=np.frombuffer("\n".join(weights).encode(), np.uint8),
        weights=matrix.data.astype(np.float16),
        synsets=matrix.indices,
        offsets=matrix.indptr,
    )


if __name__ == "__main__":
    build_senses(Path(sys.argv[1]))
