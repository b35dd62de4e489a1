"""Steps: the clauses of a script's episodes, clustered by what they say and when they say it."""

from collections import Counter

import numpy as np
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from narrative_spacy.analysis.scripts.clauses import Clause
from narrative_spacy.analysis.scripts.clustering import (
    NONE,
    as_matrix,
    clusters,
    distinct_counts,
    grouped,
    keep_clusters,
    members_of,
    numbered,
    presence,
    relabelled,
)
from narrative_spacy.analysis.scripts.episodes import EpisodeClauses
from narrative_spacy.analysis.scripts.labels import KEYWORDS, commonest, typical_clauses, wording
from narrative_spacy.analysis.scripts.script import LEAST_DOCUMENTS
from narrative_spacy.analysis.scripts.senses import are_opposites, sense_vectors

# The mean similarity at which clauses are one wording, and at which wordings are one step.
SAME_WORDING, SAME_STEP = 0.45, 1.1
# The similarity of opposites. It is negative, so that a third wording seldom brings them together.
APART = -1
# Those similarities fall with the time between the two, as Gaussians with these deviations.
WORDING_TIME, STEP_TIME = 0.3, 0.15
# The most clauses that are clustered, since that takes a matrix of all their pairs.
SAMPLE = 3000
# Synonyms share only some of their senses, so the cosine of their senses is multiplied by this.
SENSE_GAIN = 2
# The share of the episodes that must tell a step of a routine, and a step of a scene.
ROUTINE_SHARE, SCENE_SHARE = 0.15, 0.08
# A title has `TITLE_SHARE` of its uses in this first part of an episode.
OPENING, TITLE_SHARE = 0.12, 0.25


def find_titles(told: EpisodeClauses) -> np.ndarray:
    """A mask of the clauses that name the whole routine, such as "take a bath".

    A title is a verb with one of the commonest nouns as its object. It often opens an episode
    and, unlike a first step, it also occurs in the second half of one.
    """
    if not told.is_routine:
        return np.zeros(len(told.clauses), bool)
    nouns = Counter(noun for clause in told.clauses for noun in clause.nouns())
    main_nouns = {noun for noun, _ in nouns.most_common(KEYWORDS)}
    phrases = numbered([(c.verb, c.particle, *c.nouns("dobj")[:1]) for c in told.clauses])
    opens = np.bincount(phrases, told.positions < OPENING) >= TITLE_SHARE * np.bincount(phrases)
    returns = np.bincount(phrases, told.positions > 1 / 2) > 0
    needed = max(ROUTINE_SHARE * told.size, LEAST_DOCUMENTS)
    is_common = distinct_counts(phrases, told.episodes) >= needed
    has_main_noun = [not main_nouns.isdisjoint(c.nouns("dobj")[:1]) for c in told.clauses]
    return (opens & returns & is_common)[phrases] & has_main_noun


def find_steps(told: EpisodeClauses, titles: np.ndarray) -> np.ndarray:
    """(clauses,) the step of each clause, or NONE. `titles` is the mask from `find_titles`."""
    is_bare = np.array([clause.names_no_action for clause in told.clauses])
    wordings = _cluster_wordings(told, np.flatnonzero(~titles & ~is_bare))
    wordings = keep_clusters(wordings, distinct_counts(wordings, told.episodes) > 1)
    if wordings.max() == NONE:
        return wordings
    steps = relabelled(wordings, clusters(_paraphrase_similarity(told, wordings), SAME_STEP))
    return recurring_steps(told, _merge_equal_steps(told, steps))


def commonest_steps(
    told: EpisodeClauses, steps: np.ndarray, most: int, wanted: np.ndarray
) -> np.ndarray:
    """`steps` with only `most` of them: those of the mask `wanted`, and then the commonest."""
    ranks = np.argsort(np.lexsort([-distinct_counts(steps, told.episodes), ~wanted]))
    return recurring_steps(told, keep_clusters(steps, ranks < most))


def _nearness(first: np.ndarray, second: np.ndarray, deviation: float) -> np.ndarray:
    """(first, second) a Gaussian of the gap between each two times, which is 1 for no gap."""
    gaps = np.subtract.outer(first, second, dtype=np.float32)
    return np.exp(-0.5 / deviation**2 * gaps**2)


def _cluster_wordings(told: EpisodeClauses, usable: np.ndarray) -> np.ndarray:
    """(clauses,) clusters of the `usable` clauses that have nearly the same words and time.

    A sample is clustered, and each other clause joins its most similar clause in the sample.
    """
    vectors, times = normalize(told.features), told.times
    shuffled = np.random.default_rng(0).permutation(usable)
    sample = np.sort(shuffled[:SAMPLE])

    def similarity_to_sample(rows: np.ndarray) -> np.ndarray:
        cosines = (vectors[rows] @ vectors[sample].T).toarray()
        return cosines * _nearness(times[rows], times[sample], WORDING_TIME)

    labels = np.full(len(times), NONE)
    if not len(sample):
        return labels
    opposite = are_opposites([told.clauses[row] for row in sample])
    labels[sample] = clusters(np.where(opposite, APART, similarity_to_sample(sample)), SAME_WORDING)
    for first in range(SAMPLE, len(shuffled), SAMPLE):
        rows = shuffled[first : first + SAMPLE]
        similarity = similarity_to_sample(rows)
        nearest = labels[sample][similarity.argmax(axis=1)]
        labels[rows] = np.where(similarity.max(axis=1) >= SAME_WORDING, nearest, NONE)
    return labels


def _paraphrase_similarity(told: EpisodeClauses, wordings: np.ndarray) -> np.ndarray:
    """(wordings, wordings) high for two that have similar verbs and nouns, at a similar time."""
    members = members_of(wordings)
    averaging = csr_array(members / members.sum(axis=1)[:, None])

    def cosines(clause_vectors: csr_array) -> np.ndarray:
        vectors = normalize(averaging @ normalize(clause_vectors))
        return (vectors @ vectors.T).toarray()

    senses = np.minimum(SENSE_GAIN * cosines(sense_vectors(told.clauses)), 1)
    nouns = cosines(as_matrix([dict.fromkeys(clause.nouns(), 1) for clause in told.clauses]))
    similarity = senses + senses * nouns
    # Only in a routine do times keep apart the different things that are done to one noun.
    if told.is_routine:
        similarity += cosines(as_matrix(list(map(_nouns_by_part, told.clauses))))
    times = averaging @ told.times
    similarity *= _nearness(times, times, STEP_TIME) / _cooccurrence_lift(told, wordings)
    typical = [typical_clauses(clauses)[0] for clauses in grouped(told.clauses, wordings)]
    return np.where(are_opposites(typical), APART, similarity)


def _nouns_by_part(clause: Clause) -> dict[tuple[str, bool], int]:
    """Each noun, and whether it is the subject: "the offer expires" is not "makes an offer"."""
    return {(filler.noun, dep == "nsubj"): 1 for dep, _, filler in clause.arguments if filler.noun}


def _cooccurrence_lift(told: EpisodeClauses, wordings: np.ndarray) -> np.ndarray:
    """(wordings, wordings) how many times more often than by chance two share an episode.

    It is low for paraphrases, since one who says "board" does not also say "get on".
    """
    episodes = presence(wordings, told.episodes)
    together = (episodes @ episodes.T).toarray()
    by_chance = np.outer(together.diagonal(), together.diagonal()) / told.size
    return (together + 1) / (by_chance + 1)


def _merge_equal_steps(told: EpisodeClauses, steps: np.ndarray) -> np.ndarray:
    """Join steps with the same commonest wording: one step that is told both early and late."""
    usual = [commonest(map(wording, clauses)) for clauses in grouped(told.clauses, steps)]
    return relabelled(steps, numbered(usual))


def recurring_steps(told: EpisodeClauses, steps: np.ndarray) -> np.ndarray:
    """Only the steps that enough episodes tell, counting episodes with at least two steps."""
    share = ROUTINE_SHARE if told.is_routine else SCENE_SHARE
    while True:
        has_several = presence(steps, told.episodes).sum(axis=0) > 1
        steps = np.where(has_several[told.episodes], steps, NONE)
        kept = distinct_counts(steps, told.documents) >= LEAST_DOCUMENTS
        kept &= distinct_counts(steps, told.episodes) >= share * has_several.sum()
        if kept.all():
            return steps
        steps = keep_clusters(steps, kept)
