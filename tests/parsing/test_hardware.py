"""The choice of a device, with stand-ins for CuPy."""

import numpy as np
import pytest
import spacy
from spacy.vectors import Vectors
from thinc.api import NumpyOps, get_current_ops, set_current_ops

from narrative_spacy import NarrativeError
from narrative_spacy.parsing import hardware
from narrative_spacy.parsing.hardware import Hardware
from narrative_spacy.parsing.installed import read_vectors


class OnGpu:
    """Like a CuPy array, it is no NumPy array and refuses to become one unasked."""

    def __init__(self, array):
        self._array, self.shape, self.size = array, array.shape, array.size

    def get(self):
        return self._array

    def __array__(self, *args, **kwargs):
        raise TypeError("Implicit conversion to a NumPy array is not allowed")


class GpuOps(NumpyOps):
    name = "cupy"

    def asarray(self, data, dtype=None):
        return OnGpu(data)


@pytest.fixture
def machine(monkeypatch):
    """CuPy finds a GPU, and PyTorch was built for the CPU."""
    real = hardware.use_ops
    monkeypatch.setattr(hardware, "has_cupy_gpu", True)
    monkeypatch.setattr(hardware, "has_torch_cuda_gpu", False)
    monkeypatch.setattr(hardware, "use_ops", lambda name: real("numpy"))


@pytest.fixture
def required_gpu():
    before = get_current_ops()
    set_current_ops(GpuOps())
    yield
    set_current_ops(before)


def test_a_transformer_needs_pytorch_with_cuda(machine, monkeypatch):
    assert not Hardware(transformer=True, precision="auto", gpu=None).gpu
    with pytest.raises(NarrativeError, match="without CUDA"):
        Hardware(transformer=True, precision="auto", gpu=True)
    monkeypatch.setattr(hardware, "has_torch_cuda_gpu", True)
    assert Hardware(transformer=True, precision="auto", gpu=None).gpu


def test_a_small_pipeline_follows_require_gpu(machine, required_gpu):
    assert Hardware(transformer=False, precision="auto", gpu=None).gpu


def test_refusing_the_gpu_outranks_require_gpu(required_gpu):
    with Hardware(transformer=False, precision="auto", gpu=False).device():
        assert get_current_ops().name == "numpy"
    assert get_current_ops().name == "cupy"


def test_a_pipeline_on_a_gpu_is_saved_with_its_vectors(machine, tmp_path):
    nlp, table = spacy.blank("en"), np.array([[1, 2]], np.float32)
    nlp.vocab.vectors = Vectors(strings=nlp.vocab.strings, data=table, keys=["fox"])
    nlp.vocab.vectors.data = on_gpu = OnGpu(table)
    chosen = Hardware(transformer=False, precision="auto", gpu=True)
    chosen.tune(nlp, fast_paths=True)
    with chosen.running(nlp):
        assert nlp.vocab.vectors.data is on_gpu
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path).vocab["fox"].vector.tolist() == [1, 2]


def test_our_own_word_vectors_stay_in_main_memory(required_gpu):
    assert isinstance(read_vectors.__wrapped__("en_core_web_md").data, np.ndarray)
