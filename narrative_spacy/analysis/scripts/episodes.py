"""The clauses of all the episodes of one script, with their features and their times."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.sparse import csr_array

from narrative_spacy.analysis.scripts.clauses import Clause, Episode
from narrative_spacy.analysis.scripts.clustering import as_matrix, numbered
from narrative_spacy.corpus.ragged import offsets_of, owners, places
from narrative_spacy.english.routines import LIGHT_VERBS

# The weight of a noun, a particle or a light verb, where any other verb has 1.
MINOR_WEIGHT = 0.5
# In clauses: the standard deviation of the Gaussian that smooths the times within an episode.
SMOOTHING = 2


class EpisodeClauses:
    """The clauses of `size` episodes in one list, and arrays with a row for each clause.

    Attributes:
        is_routine: Whether each episode is a whole document, and not a scene within one.
        episodes, documents: The number of the clause's episode, and of its document.
        features: The weights of its verb, particle and nouns.
        positions: Its place in its episode, from 0 to 1.
        times: Its place in the routine, from 0 to 1. In a scene all are 0, because an episode
            may tell only the scene's start or only its end.
    """

    def __init__(self, episodes: Sequence[Episode], *, is_routine: bool) -> None:
        self.size, self.is_routine = len(episodes), is_routine
        self.clauses = [clause for episode in episodes for clause in episode]
        lengths = np.array([len(episode) for episode in episodes])
        self.episodes = owners(offsets_of(lengths))
        self.documents = np.array([clause.document for clause in self.clauses])
        self.features = as_matrix(list(map(_features, self.clauses)))
        self.positions = (places(self.episodes) + 0.5) / lengths[self.episodes]
        self.times = self._aligned_times() if is_routine else np.zeros(len(self.clauses))

    def regularity(self) -> float:
        """The share of the variance of the positions that the verbs explain: an adjusted R²."""
        verbs = numbered([(clause.verb, clause.phrasal_part) for clause in self.clauses])
        means = np.bincount(verbs, self.positions) / np.bincount(verbs)
        unexplained = ((self.positions - means[verbs]) ** 2).sum() / max(len(verbs) - len(means), 1)
        return float(1 - unexplained / self.positions.var())

    def _aligned_times(self) -> np.ndarray:
        """(clauses,) the mean position, over all episodes, of the words in and near each clause.

        Unlike a clause's own position, that is not shifted by a long preamble or a digression.
        """
        words = csr_array(self.features > 0, dtype=float)
        usual_positions = self.positions @ words / words.sum(axis=0)
        estimates = words @ usual_positions / words.sum(axis=1)
        # Empty places between the episodes keep the filter, of radius 4 deviations, within each.
        spaced = np.arange(len(estimates)) + self.episodes * 4 * SMOOTHING
        sums, weights = (
            gaussian_filter1d(np.bincount(spaced, values), SMOOTHING, mode="constant")[spaced]
            for values in (estimates, np.ones(len(estimates)))
        )
        times = sums / weights
        return np.searchsorted(np.sort(times), times) / len(times)  # as ranks


def _features(clause: Clause) -> dict[tuple[str, str], float]:
    features = {("noun", noun): MINOR_WEIGHT for noun in clause.nouns()}
    features["verb", clause.verb] = MINOR_WEIGHT if clause.verb in LIGHT_VERBS else 1
    if particle := clause.phrasal_part:
        features["particle", particle] = MINOR_WEIGHT
    return features
