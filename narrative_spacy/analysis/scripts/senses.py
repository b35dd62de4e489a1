"""Each verb's WordNet senses as a vector, by which "board" is similar to "get on"."""

from collections.abc import Iterable
from functools import cache

from scipy.sparse import csr_array, vstack
from sklearn.preprocessing import normalize

from narrative_spacy.analysis.scripts.clauses import Clause
from narrative_spacy.defaults import BUNDLED
from narrative_spacy.outputs.weights import WeightsFormat

SENSES_FILE = BUNDLED / "verb-senses.npz"
FORMAT = WeightsFormat("senses", version=1)


def sense_vectors(clauses: Iterable[Clause]) -> csr_array:
    """(clauses, synsets) a unit vector for each verb, or zeros for one that WordNet lacks."""
    rows, vectors = _senses()
    return vectors[[rows.get(f"{c.verb}_{c.phrasal_part}", rows.get(c.verb, -1)) for c in clauses]]


@cache
def _senses() -> tuple[dict[str, int], csr_array]:
    with FORMAT.open(SENSES_FILE) as stored:
        verbs = stored["verbs"]
        weights = csr_array((stored["weights"].astype(float), stored["synsets"], stored["offsets"]))
    vectors = vstack([normalize(weights), csr_array((1, weights.shape[1]))], "csr")
    return {verb: row for row, verb in enumerate(verbs)}, vectors
