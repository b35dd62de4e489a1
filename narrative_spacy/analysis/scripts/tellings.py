"""The clauses of one situation in one list, each with its place in the routine."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import convolve1d
from scipy.sparse import csr_array

from narrative_spacy.analysis.scripts.clauses import Clause, Episode
from narrative_spacy.analysis.scripts.clustering import as_matrix, numbered
from narrative_spacy.corpus.ragged import offsets_of, owners, places
from narrative_spacy.english.routines import LIGHT_VERBS, OPPOSITES

# The weights of a clause's features, where a full verb has 1. Within those, a noun counts once
# alone and once with its verb, each time by a share.
LIGHT_VERB, PHRASAL_VERB, ARGUMENT_SHARE = 0.45, 0.5, 0.7
NOUN, FURTHER_NOUN, PARTICLE, PREPOSITION = 0.6, 0.4, 0.4, 0.16
# What the clauses around one say of its time, by their distance.
NEIGHBOURS = np.array([0.75 ** abs(distance) * bool(distance) for distance in range(-5, 6)])
OWN_POSITION = 20
ROUNDS = 3
UNIFORM_VARIANCE, PRIOR_CLAUSES = 1 / 12, 2

Features = dict[tuple[str, ...], float]


def argument_features(clause: Clause) -> Features:
    """The nouns and the direction."""
    objects = clause.nouns("dobj")
    groups = (clause.nouns("prep"), FURTHER_NOUN if objects else NOUN), (objects, NOUN)
    features: Features = {
        ("noun", noun): weight / len(nouns) ** 0.5
        for nouns, weight in (*groups, (clause.nouns("nsubj"), NOUN))
        for noun in nouns
    }
    if direction := clause.direction:
        features["direction", direction] = PARTICLE if clause.phrasal_part else PREPOSITION
        if clause.phrasal_part and direction in OPPOSITES:  # "get on" is no way to say "get off"
            features["direction", OPPOSITES[direction]] = -PARTICLE / 2
    return features


def all_features(clause: Clause, arguments: Features) -> Features:
    features: Features = {("verb", clause.verb): LIGHT_VERB if clause.verb in LIGHT_VERBS else 1}
    if part := clause.phrasal_part:
        features["verb", clause.verb, part] = PHRASAL_VERB
    for (kind, word), weight in arguments.items():
        features[kind, word] = ARGUMENT_SHARE * weight
        if kind == "noun":
            features[kind, word, clause.verb, part or ""] = ARGUMENT_SHARE * weight
    return features


class Tellings:
    """`size` episodes, as arrays with a row for each of their `clauses`.

    episodes, documents: the numbers of those that hold the clause.
    arguments, features: weights of the nouns and direction, and of those with the verb.
    positions: from 0 to 1 within the episode.
    times: from 0 to 1 within the routine. All are equal unless the episodes are whole
        documents, since any other may tell only the routine's start or only its end.
    """

    def __init__(self, episodes: Sequence[Episode], *, are_whole: bool) -> None:
        self.clauses = [clause for episode in episodes for clause in episode]
        lengths = np.array([len(episode) for episode in episodes])
        self.episodes = owners(offsets_of(lengths))
        self.documents = np.array([clause.document for clause in self.clauses])
        self.positions = (places(self.episodes) + 0.5) / lengths[self.episodes]
        self.size, self.are_whole = len(episodes), are_whole
        arguments = list(map(argument_features, self.clauses))
        self.arguments = as_matrix(arguments)
        self.features = as_matrix(list(map(all_features, self.clauses, arguments)))
        self.times = self._aligned() if are_whole else np.zeros(len(self.clauses))

    def regularity(self) -> float:
        """The share of the positions' variance that the verbs explain, adjusted for chance."""
        verbs = numbered([(clause.verb, clause.phrasal_part) for clause in self.clauses])
        means = np.bincount(verbs, self.positions) / np.bincount(verbs)
        unexplained = ((self.positions - means[verbs]) ** 2).sum() / max(len(verbs) - len(means), 1)
        return float(1 - unexplained / self.positions.var())

    def _aligned(self) -> np.ndarray:
        """Each clause moved towards the usual time of its neighbours' words.

        So preambles and digressions do not shift a telling. A word counts by how much steadier
        its time is than a uniform one, in precision, and the clause's position by OWN_POSITION.
        """
        words = csr_array(self.features > 0, dtype=float)
        counts, times = words.sum(axis=0) + PRIOR_CLAUSES, self.positions
        # Spaces between the episodes keep them out of each other's reach.
        spaced = np.arange(len(times)) + self.episodes * len(NEIGHBOURS)

        def around(values: np.ndarray) -> np.ndarray:
            totals = np.bincount(spaced, words @ values)
            return convolve1d(totals, NEIGHBOURS, mode="constant")[spaced]

        for _ in range(ROUNDS):
            means = (times @ words + PRIOR_CLAUSES / 2) / counts
            squares = (times**2 @ words + PRIOR_CLAUSES * (1 / 4 + UNIFORM_VARIANCE)) / counts
            steadiness = np.maximum(1 / (squares - means**2) - 1 / UNIFORM_VARIANCE, 0)
            times = around(steadiness * means) + OWN_POSITION * self.positions
            times /= around(steadiness) + OWN_POSITION
            times = np.searchsorted(np.sort(times), times) / len(times)
        return times
