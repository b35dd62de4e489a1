"""Short documents that tell of one situation, found without knowing how many there are."""

from collections import Counter
from collections.abc import Sequence
from math import log

import numpy as np
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize
from sklearn.utils import gen_batches

from narrative_spacy.analysis.scripts.clauses import Episode
from narrative_spacy.analysis.scripts.clustering import (
    NONE,
    as_matrix,
    clusters,
    grouped,
    keeping,
    members_of,
    renamed,
)
from narrative_spacy.english.routines import LIGHT_VERBS

# In clauses: what one telling of a routine can be.
LENGTHS = range(3, 121)
LEAST_DOCUMENTS = 3
MODIFIER_WEIGHT, PERSON_WEIGHT = 0.5, 0.5
# Seeds are clusters of a sample of the documents, at this mean cosine.
SAMPLE, SEED_SIMILARITY = 5000, 0.17
SAME_SITUATION = 0.55
# A document's mean cosine with its situation: at least this, and this share of the usual one.
LEAST_FIT, LEAST_FIT_SHARE = 0.07, 0.4
# The mean cosine within a situation, which chance raises by about this much over its size.
LEAST_COHESION, BY_CHANCE = 0.14, 0.4
ROUNDS, BATCH = 4, 8192


def situations(documents: Sequence[Episode]) -> list[list[Episode]]:
    """The documents of each situation. Those that fit none are left out."""
    short = [document for document in documents if len(document) in LENGTHS]
    if len(short) < LEAST_DOCUMENTS:
        return []
    vectors = _tf_idf(as_matrix(list(map(_bag, short))))
    labels = _recurring(_seeds(vectors))
    for _ in range(ROUNDS):
        if labels.max() != NONE:
            labels = _recurring(_nearest(vectors, _merged(vectors, labels)))
    if labels.max() == NONE:
        return []
    _, sizes, cohesion = _centres(vectors, labels)
    return grouped(short, keeping(labels, cohesion >= LEAST_COHESION + BY_CHANCE / sizes))


def _bag(document: Episode) -> dict[str, float]:
    """The verbs and common nouns, each weighted by its kind and the log of its count."""
    weighted = []
    for clause in document:
        if clause.verb not in LIGHT_VERBS:
            weighted.append((f"to {clause.verb}", 1.0))
        for _, _, filler in clause.arguments:
            if filler.noun:
                weighted.append((filler.noun, PERSON_WEIGHT if filler.is_person else 1.0))
                weighted += [(word, MODIFIER_WEIGHT) for word in filler.modifiers]
    counts = Counter(word for word, _ in weighted)
    return {word: weight * (1 + log(counts[word])) for word, weight in sorted(weighted)}


def _tf_idf(counts: csr_array) -> csr_array:
    documents = (counts > 0).sum(axis=0)
    rarity = 1 + np.log(counts.shape[0] / np.maximum(documents, 1))
    weights = (rarity * (documents >= LEAST_DOCUMENTS)).astype(np.float32)
    return normalize(csr_array(counts * weights))


def _seeds(vectors: csr_array) -> np.ndarray:
    labels = np.full(vectors.shape[0], NONE)
    sample = np.sort(np.random.default_rng(0).permutation(len(labels))[:SAMPLE])
    labels[sample] = clusters((vectors[sample] @ vectors[sample].T).toarray(), SEED_SIMILARITY)
    return labels


def _recurring(labels: np.ndarray) -> np.ndarray:
    return keeping(labels, np.bincount(labels[labels != NONE]) >= LEAST_DOCUMENTS)


def _centres(vectors: csr_array, labels: np.ndarray) -> tuple[csr_array, np.ndarray, np.ndarray]:
    """Each cluster's mean vector, its size, and the mean cosine of two different members."""
    members = members_of(labels)
    sizes = members.sum(axis=1)
    means = csr_array(members / sizes[:, None]) @ vectors
    return means, sizes, np.maximum(((means * means).sum(axis=1) * sizes - 1) / (sizes - 1), 1e-6)


def _merged(vectors: csr_array, labels: np.ndarray) -> np.ndarray:
    """Join clusters whose members resemble each other's nearly as they resemble their own.

    That ratio is near 1 for two halves of one situation, whatever their size and wordiness.
    """
    means, _, cohesion = _centres(vectors, labels)
    ratios = (means @ means.T).toarray() / np.sqrt(np.outer(cohesion, cohesion))
    return renamed(labels, clusters(ratios, SAME_SITUATION))


def _nearest(vectors: csr_array, labels: np.ndarray) -> np.ndarray:
    """Each document's best cluster, judged without the document itself, if it fits well enough."""
    means, sizes, cohesion = _centres(vectors, labels)
    needed = np.maximum(LEAST_FIT_SHARE * cohesion, LEAST_FIT)
    nearest = []
    for batch in gen_batches(len(labels), BATCH):
        fits = (vectors[batch] @ means.T).toarray()
        inside = np.flatnonzero(labels[batch] != NONE)
        own = labels[batch][inside]
        fits[inside, own] = (fits[inside, own] * sizes[own] - 1) / (sizes[own] - 1)
        best = (fits / np.sqrt(cohesion)).argmax(axis=1)
        nearest.append(np.where(fits[np.arange(len(best)), best] >= needed[best], best, NONE))
    return np.concatenate(nearest)
