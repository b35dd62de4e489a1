"""Build the verbs' senses and antonyms that script induction uses, from WordNet 3.0."""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer

from narrative_spacy.analysis.scripts.senses import FORMAT, SENSES_FILE

HYPERNYM_WEIGHT = 0.6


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
    hypernyms, antonyms = (
        {
            entry[0]: [entry[place + 1] for place, mark in enumerate(entry) if mark == pointer]
            for entry in synsets
        }
        for pointer in "@!"
    )
    weights: dict[str, Counter[str]] = {}
    for verb, _, senses, *rest in verbs:
        weights[verb] = Counter()
        for rank, synset in enumerate(rest[-int(senses) :], 1):
            weights[verb].update({synset: rank**-0.5})
            weights[verb].update(dict.fromkeys(hypernyms[synset], HYPERNYM_WEIGHT * rank**-0.5))
    vectorizer = DictVectorizer()
    matrix, column = vectorizer.fit_transform(weights.values()), vectorizer.vocabulary_
    pairs = {(column[one], column[other]) for one in antonyms for other in antonyms[one]}
    values = {
        "verbs": list(weights),
        "weights": matrix.data.astype(np.float16),
        "synsets": matrix.indices,
        "offsets": matrix.indptr,
        "antonyms": np.array(sorted(pairs), np.int32).reshape(-1, 2),
    }
    output.write_bytes(FORMAT.to_bytes(values))


if __name__ == "__main__":
    build_senses(Path(sys.argv[1]))
