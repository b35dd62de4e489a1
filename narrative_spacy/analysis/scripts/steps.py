"""The clauses of a situation grouped into steps, and those that are no part of it left out."""

from collections import Counter

import numpy as np
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from narrative_spacy.analysis.scripts.clustering import (
    NONE,
    clusters,
    grouped,
    keeping,
    members_of,
    numbered,
    presence,
    renamed,
    spread,
)
from narrative_spacy.analysis.scripts.labels import commonest, wording
from narrative_spacy.analysis.scripts.senses import sense_vectors
from narrative_spacy.analysis.scripts.situations import LEAST_DOCUMENTS
from narrative_spacy.analysis.scripts.tellings import Tellings

# Clauses are one wording, and wordings one step, at these mean similarities.
SAME_WORDING, SAME_STEP = 0.45, 0.42
# Those fall with the time between the two, as Gaussians of these widths.
WORDING_TIME, STEP_TIME = 0.3, 0.15
SAMPLE = 3000
# Synonyms share only some of their senses, so the cosine of those is scaled up.
SENSE_GAIN = 2.5
# A wording's mean argument vector is scaled up no further than from this length.
SHORTEST_ARGUMENTS = 0.6
# The share of the episodes that tell a step of a routine, and one of a scene.
ROUTINE_SHARE, SCENE_SHARE = 0.15, 0.08
# A title is used by this share of the episodes, and its object is one of the commonest nouns.
TITLE_SHARE, TITLE_NOUNS = 0.12, 3
# These shares of its uses are in an episode's opening, and after the start of its middle.
OPENING, TITLE_IN_OPENING, TITLE_LATER = 0.12, 0.25, 0.15
MIDDLE = 1 / 3, 0.9


def titles(tellings: Tellings) -> np.ndarray:
    """A mask of the clauses that name the whole routine, such as "take a bath".

    A title opens many tellings and, unlike a first step, comes back later in them. Its uses in
    the middle may still be a step, as when the cake is at last baked.
    """
    clauses = tellings.clauses
    nouns = Counter(noun for clause in clauses for noun in clause.nouns(""))
    main = [noun for noun, _ in nouns.most_common(TITLE_NOUNS)] * tellings.are_whole
    keys = [(c.verb, c.particle, next(iter(c.nouns("dobj")), None)) for c in clauses]
    kinds = numbered(keys)
    uses = np.bincount(kinds)
    is_title = (
        (spread(kinds, tellings.episodes) >= max(TITLE_SHARE * tellings.size, LEAST_DOCUMENTS))
        & (np.bincount(kinds, tellings.positions < OPENING) >= TITLE_IN_OPENING * uses)
        & (np.bincount(kinds, tellings.positions > MIDDLE[0]) >= TITLE_LATER * uses)
    )
    frames = (tellings.times < MIDDLE[0]) | (tellings.positions > MIDDLE[1])
    return frames & is_title[kinds] & np.array([noun in main for *_, noun in keys])


def find_steps(tellings: Tellings, barred: np.ndarray) -> np.ndarray:
    """(clauses,) labels for the steps. The clauses of the mask `barred` get NONE."""
    is_empty = [clause.is_empty for clause in tellings.clauses]
    labels = _wordings(tellings, np.flatnonzero(~barred & ~np.array(is_empty)))
    labels = keeping(labels, spread(labels, tellings.episodes) > 1)
    if labels.max() == NONE:
        return labels
    labels = renamed(labels, clusters(_interchangeable(tellings, labels), SAME_STEP))
    # A step that some tell early and others late has come as two.
    usual = [commonest(map(wording, own)) for own in grouped(tellings.clauses, labels)]
    return _recurring(tellings, renamed(labels, numbered(usual)))


def _closeness(first: np.ndarray, second: np.ndarray, width: float) -> np.ndarray:
    gaps = np.subtract.outer(first, second, dtype=np.float32)
    return np.exp(-0.5 / width**2 * gaps**2)


def _wordings(tellings: Tellings, usable: np.ndarray) -> np.ndarray:
    """Clusters of a sample of the clauses. Each other clause follows its nearest in the sample."""
    vectors, times = normalize(tellings.features), tellings.times
    shuffled = np.random.default_rng(0).permutation(usable)
    sample = np.sort(shuffled[:SAMPLE])

    def similarity(rows: np.ndarray) -> np.ndarray:
        cosines = (vectors[rows] @ vectors[sample].T).toarray()
        return cosines * _closeness(times[rows], times[sample], WORDING_TIME)

    labels = np.full(len(times), NONE)
    labels[sample] = clusters(similarity(sample), SAME_WORDING)
    for first in range(SAMPLE, len(shuffled), SAMPLE):
        rows = shuffled[first : first + SAMPLE]
        near = similarity(rows)
        nearest = labels[sample][near.argmax(axis=1)]
        labels[rows] = np.where(near.max(axis=1) >= SAME_WORDING, nearest, NONE)
    return labels


def _interchangeable(tellings: Tellings, labels: np.ndarray) -> np.ndarray:
    """(wordings, wordings) high for two with like senses and arguments at the same time.

    It is divided by how much more often than by chance they share an episode: a teller who says
    "board" has no need of "get on", but one who mixes goes on to pour.
    """
    members = members_of(labels)
    means = csr_array(members / members.sum(axis=1)[:, None])
    meanings = normalize(means @ sense_vectors(tellings.clauses))
    senses = np.minimum(SENSE_GAIN * (meanings @ meanings.T).toarray(), 1)
    nouns = means @ normalize(tellings.arguments)
    arguments = (nouns @ nouns.T).toarray()
    lengths = np.maximum(np.sqrt(arguments.diagonal()), SHORTEST_ARGUMENTS)
    arguments /= np.outer(lengths, lengths)
    # Without times to tell them apart, all that is done to one thing would be one step.
    alike = (senses + senses * arguments + arguments * tellings.are_whole) / 2
    told = presence(labels, tellings.episodes)
    together = (told @ told.T).toarray()
    by_chance = np.outer(together.diagonal(), together.diagonal()) / tellings.size
    company = np.maximum((together + 1) / (by_chance + 1), 0.5)
    times = means @ tellings.times
    return alike * _closeness(times, times, STEP_TIME) / company


def commonest_steps(
    tellings: Tellings, labels: np.ndarray, most: int, wanted: np.ndarray
) -> np.ndarray:
    """Only `most` of the steps: those of the mask `wanted`, and then the commonest."""
    ranks = np.argsort(np.lexsort([-spread(labels, tellings.episodes), ~wanted]))
    return _recurring(tellings, keeping(labels, ranks < most))


def _recurring(tellings: Tellings, labels: np.ndarray) -> np.ndarray:
    """The clusters that enough episodes tell, in episodes with two or more."""
    share = ROUTINE_SHARE if tellings.are_whole else SCENE_SHARE
    while True:
        has_several = presence(labels, tellings.episodes).sum(axis=0) > 1
        labels = np.where(has_several[tellings.episodes], labels, NONE)
        told = spread(labels, tellings.episodes)
        kept = spread(labels, tellings.documents) >= LEAST_DOCUMENTS
        kept &= told >= share * has_several.sum()
        if kept.all():
            return labels
        labels = keeping(labels, kept)
