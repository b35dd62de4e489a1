"""Each verb's WordNet senses: "board" is similar to "get on", and "cut" is opposite to "raise"."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack
from sklearn.preprocessing import normalize

from narrative_spacy.analysis.scripts.clauses import Clause
from narrative_spacy.analysis.scripts.clustering import grouped, numbered
from narrative_spacy.defaults import BUNDLED
from narrative_spacy.english.routines import LIGHT_VERBS, OPPOSITE_PARTICLES
from narrative_spacy.outputs.weights import WeightsFormat

SENSES_FILE = BUNDLED / "verb-senses.npz"
FORMAT = WeightsFormat("senses", version=1)

# The least cosine of one verb's senses with the antonyms of another's, for the two to be opposites.
LEAST_OPPOSITION = 0.02


class Senses(NamedTuple):
    rows: dict[str, int]
    vectors: csr_array  # (verbs + 1, synsets); the last row is for verbs that WordNet lacks
    antonyms: csr_array  # (synsets, synsets)


def sense_vectors(clauses: Iterable[Clause]) -> csr_array:
    """(clauses, synsets) a unit vector for each verb, or zeros for one that WordNet lacks."""
    rows, vectors, _ = _senses()
    return vectors[[rows.get(f"{c.verb}_{c.phrasal_part}", rows.get(c.verb, -1)) for c in clauses]]


def are_opposites(clauses: Sequence[Clause]) -> np.ndarray:
    """(clauses, clauses) true for opposite particles, and senses more opposite than alike."""
    actions = numbered([(clause.verb, clause.phrasal_part) for clause in clauses])
    examples = [same[0] for same in grouped(clauses, actions)]
    vectors = sense_vectors(examples)
    opposition = (vectors @ _senses().antonyms @ vectors.T).toarray()
    found = opposition > np.maximum((vectors @ vectors.T).toarray(), LEAST_OPPOSITION)
    # WordNet gives "get" and "take" so many senses that each is opposite to its own paraphrases.
    is_full = [clause.verb not in LIGHT_VERBS for clause in examples]
    found &= np.outer(is_full, is_full)
    particles = np.array([clause.phrasal_part or "" for clause in examples])
    verbs = numbered([clause.verb for clause in examples])
    for one, other in OPPOSITE_PARTICLES:
        found |= np.outer(particles == one, particles == other) & (verbs[:, None] == verbs)
    return (found | found.T)[actions][:, actions]


@cache
def _senses() -> Senses:
    with FORMAT.open(SENSES_FILE) as stored:
        verbs, pairs = stored["verbs"], stored["antonyms"]
        weights = csr_array((stored["weights"].astype(float), stored["synsets"], stored["offsets"]))
    synsets = weights.shape[1]
    return Senses(
        {verb: row for row, verb in enumerate(verbs)},
        vstack([normalize(weights), csr_array((1, synsets))], "csr"),
        csr_array((np.ones(len(pairs)), pairs.T), (synsets, synsets)),
    )
