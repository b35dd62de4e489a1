"""Clusters as arrays of labels, one for each item. An item in no cluster has the label NONE."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import chain
from typing import TypeVar

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

from narrative_spacy.corpus.ragged import offsets_of

NONE = -1
T = TypeVar("T")


def clusters(similarity: np.ndarray, least: float) -> np.ndarray:
    """Labels by average linkage: two clusters join if their mean similarity reaches `least`."""
    if len(similarity) < 2:
        return np.zeros(len(similarity), int)
    pairs = squareform(similarity, checks=False)
    most = max(float(pairs.max()), least)
    return fcluster(linkage(most - pairs, "average"), most - least, "distance") - 1


def grouped(items: Sequence[T], labels: np.ndarray) -> list[list[T]]:
    """The items of each cluster."""
    groups: list[list[T]] = [[] for _ in range(labels.max(initial=NONE) + 1)]
    for item, label in zip(items, labels.tolist(), strict=True):
        if label != NONE:
            groups[label].append(item)
    return groups


def members_of(labels: np.ndarray) -> csr_array:
    """(clusters, items) ones for the items of each cluster."""
    items = np.flatnonzero(labels != NONE)
    shape = labels.max(initial=NONE) + 1, len(labels)
    return csr_array((np.ones(len(items), np.float32), (labels[items], items)), shape)


def distinct_counts(labels: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """(clusters,) how many different `groups`, such as documents, have an item in each."""
    width = groups.max(initial=0) + 1
    pairs = np.unique((labels * width + groups)[labels != NONE])
    return np.bincount(pairs // width, minlength=labels.max(initial=NONE) + 1)


def presence(labels: np.ndarray, groups: np.ndarray) -> csr_array:
    """(clusters, groups) ones where a group has an item of the cluster."""
    return csr_array(members_of(labels) @ members_of(groups).T > 0, dtype=float)


def relabelled(labels: np.ndarray, new_labels: np.ndarray) -> np.ndarray:
    """The labels with each cluster's number replaced by its entry in `new_labels`."""
    return np.append(new_labels, NONE).astype(int)[labels]


def keep_clusters(labels: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """The labels with the clusters of the mask `kept` numbered from 0, and NONE for the rest."""
    return relabelled(labels, np.where(kept, np.cumsum(kept) - 1, NONE))


def numbered(keys: Sequence[Hashable]) -> np.ndarray:
    """A label for each distinct key, in order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], int)


def as_matrix(bags: Sequence[Mapping]) -> csr_array:
    """(bags, features) the weights. Unlike DictVectorizer, this works if all the bags are empty."""
    columns = numbered(list(chain.from_iterable(bags)))
    weights = np.fromiter(chain.from_iterable(bag.values() for bag in bags), np.float32)
    shape = len(bags), columns.max(initial=0) + 1
    return csr_array((weights, columns, offsets_of([len(bag) for bag in bags])), shape)
