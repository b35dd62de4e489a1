import numpy as np

from narrative_spacy.coref.weights import bundled_weights
from narrative_spacy.outputs.kinds import RESOLVER_WEIGHTS


def test_resolver_weights_are_told_from_other_arrays(tmp_path):
    (tmp_path / "ours.npz").write_bytes(bundled_weights().to_bytes())
    np.savez(tmp_path / "other.npz", weights=np.zeros(3))
    assert RESOLVER_WEIGHTS.recognises(tmp_path / "ours.npz")
    assert not RESOLVER_WEIGHTS.recognises(tmp_path / "other.npz")
