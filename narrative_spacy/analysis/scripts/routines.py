"""Clusters of short documents that may each tell one routine, such as taking a bath."""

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
    keep_clusters,
    members_of,
    relabelled,
)
from narrative_spacy.analysis.scripts.script import LEAST_DOCUMENTS, LEAST_STEPS
from narrative_spacy.english.routines import LIGHT_VERBS

# A document with more clauses than this tells more than one routine.
MOST_CLAUSES = 120
# The most documents that are compared at once, since that takes a matrix of all their pairs.
SAMPLE = 5000
# The mean cosine at which clusters of the sample join, and the least within a final cluster.
SAME_SEED, LEAST_COHESION = 0.17, 0.14
# Two clusters join if the mean cosine between them is this share of that within them.
SAME_ROUTINE = 0.55
# A document stays out of its nearest cluster if its mean cosine with that is lower than this.
LEAST_FIT = 0.07
# How many times the clusters are merged and the documents reassigned.
ROUNDS = 2


def cluster_documents(documents: Sequence[Episode]) -> list[list[Episode]]:
    """The documents of each cluster. Those that are long, or fit no cluster, are left out."""
    short = [document for document in documents if LEAST_STEPS <= len(document) <= MOST_CLAUSES]
    if len(short) < LEAST_DOCUMENTS:
        return []
    vectors = _tf_idf(as_matrix(list(map(_bag_of_words, short))))
    labels = _without_small_clusters(_cluster_sample(vectors))
    for _ in range(ROUNDS):
        if labels.max() != NONE:
            labels = _without_small_clusters(_reassign(vectors, _merge_clusters(vectors, labels)))
    if labels.max() == NONE:
        return []
    _, cohesion = _centroids(vectors, labels)
    return grouped(short, keep_clusters(labels, cohesion >= LEAST_COHESION))


def _bag_of_words(document: Episode) -> dict[str, float]:
    """The full verbs and the words for things, each weighted by the log of its count."""
    words = Counter(f"to {clause.verb}" for clause in document if clause.verb not in LIGHT_VERBS)
    for clause in document:
        for _, _, filler in clause.arguments:
            if filler.noun and not filler.is_person:
                words.update([*filler.modifiers, filler.noun])
    return {word: 1 + log(count) for word, count in words.items()}


def _tf_idf(counts: csr_array) -> csr_array:
    """(documents, words) unit vectors, without the words that too few documents have."""
    documents = (counts > 0).sum(axis=0)
    idf = 1 + np.log(counts.shape[0] / np.maximum(documents, 1))
    weights = (idf * (documents >= LEAST_DOCUMENTS)).astype(np.float32)
    return normalize(csr_array(counts * weights))


def _cluster_sample(vectors: csr_array) -> np.ndarray:
    """(documents,) clusters of a sample by average linkage, and NONE for the other documents."""
    labels = np.full(vectors.shape[0], NONE)
    sample = np.sort(np.random.default_rng(0).permutation(len(labels))[:SAMPLE])
    labels[sample] = clusters((vectors[sample] @ vectors[sample].T).toarray(), SAME_SEED)
    return labels


def _without_small_clusters(labels: np.ndarray) -> np.ndarray:
    return keep_clusters(labels, np.bincount(labels[labels != NONE]) >= LEAST_DOCUMENTS)


def _centroids(vectors: csr_array, labels: np.ndarray) -> tuple[csr_array, np.ndarray]:
    """Each cluster's mean vector, and its cohesion: the mean cosine of two different members."""
    members = members_of(labels)
    sizes = members.sum(axis=1)
    means = csr_array(members / sizes[:, None]) @ vectors
    cohesion = ((means * means).sum(axis=1) * sizes - 1) / (sizes - 1)
    return means, np.maximum(cohesion, np.finfo(np.float32).eps)


def _merge_clusters(vectors: csr_array, labels: np.ndarray) -> np.ndarray:
    """Join the clusters whose documents are nearly as similar between them as within them."""
    means, cohesion = _centroids(vectors, labels)
    ratios = (means @ means.T).toarray() / np.sqrt(np.outer(cohesion, cohesion))
    return relabelled(labels, clusters(ratios, SAME_ROUTINE))


def _reassign(vectors: csr_array, labels: np.ndarray) -> np.ndarray:
    """(documents,) each document's nearest cluster, or NONE if it fits that too poorly."""
    means, cohesion = _centroids(vectors, labels)
    nearest = []
    for batch in gen_batches(len(labels), SAMPLE):
        fits = (vectors[batch] @ means.T).toarray()
        # Without the division, the tightest cluster would draw documents from all its neighbours.
        best = (fits / np.sqrt(cohesion)).argmax(axis=1)
        nearest.append(np.where(fits[np.arange(len(best)), best] >= LEAST_FIT, best, NONE))
    return np.concatenate(nearest)
