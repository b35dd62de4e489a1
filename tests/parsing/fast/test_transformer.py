"""The transformer without padding and in int8, against the stock one."""

import pickle
import zlib

import numpy as np
import pytest
import spacy

from narrative_spacy import NarrativeError
from narrative_spacy.parsing.fast.paths import is_stock
from narrative_spacy.parsing.hardware import Hardware
from narrative_spacy.parsing.installed import pipeline_folder

pytestmark = pytest.mark.trf

TEXTS = ["Ida sold the mill.", "The fox, who had watched the geese all day, crept off. " * 9]


@pytest.fixture(scope="module")
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def ordinary_processor(torch, monkeypatch):
    if torch.backends.cpu.get_cpu_capability() not in ("AVX2", "AVX512"):
        pytest.skip("int8 needs an x86 processor")
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)


def states(pipeline):
    docs = pipeline.pipe(TEXTS, disable=pipeline.pipe_names[1:])
    return np.concatenate([doc._.trf_data.last_hidden_layer_state.dataXd for doc in docs])


def checksum(pipeline):
    return zlib.crc32(pipeline.get_pipe("transformer").to_bytes())


def error(found, expected):
    return np.linalg.norm(found - expected) / np.linalg.norm(expected)


def test_packing_keeps_the_states_and_int8_nearly_does(ordinary_processor):
    pipeline = spacy.load(pipeline_folder("en_core_web_trf"), exclude=["ner"])
    assert is_stock(pipeline)
    expected, saved = states(pipeline), checksum(pipeline)
    Hardware(transformer=True, precision="float32", gpu=False).tune(pipeline, fast_paths=True)
    assert error(states(pipeline), expected) < 1e-4

    automatic = Hardware(transformer=True, precision="auto", gpu=False)
    automatic.tune(pipeline, fast_paths=True)
    assert automatic.precision == "int8"
    assert 1e-4 < error(states(pipeline), expected) < 0.1
    assert checksum(pipeline) == saved


def test_int8_is_refused_for_another_transformer(ordinary_processor):
    automatic = Hardware(transformer=True, precision="auto", gpu=False)
    automatic.tune(spacy.blank("en"), fast_paths=False)
    assert automatic.precision == "float32"
    with pytest.raises(NarrativeError, match="int8 needs en_core_web_trf"):
        Hardware(transformer=True, precision="int8", gpu=False).tune(
            spacy.blank("en"), fast_paths=False
        )


def test_an_int8_layer_bears_outliers_whatever_its_batch(torch, ordinary_processor):
    from narrative_spacy.parsing.fast.int8 import Int8Linear

    torch.manual_seed(0)
    linear, inputs = torch.nn.Linear(64, 32), torch.randn(1, 20, 64)
    inputs[..., 5] = 300
    with torch.no_grad():
        linear.weight[:, 5] /= 300
        layer = pickle.loads(pickle.dumps(Int8Linear(linear, [5])))
        assert error(layer(inputs).numpy(), linear(inputs).numpy()) < 0.02
        torch.testing.assert_close(layer(inputs[:, 3:4]), layer(inputs)[:, 3:4])
