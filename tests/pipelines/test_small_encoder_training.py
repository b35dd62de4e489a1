"""The recipe of the small encoder, with the bundled small encoder standing in for its teacher."""

import numpy as np
import pytest

from narrative_spacy.coref.encoder.antecedents import Distribution
from narrative_spacy.coref.encoder.small.band import make_band
from narrative_spacy.coref.encoder.small.network import SmallNetwork
from pipelines.scripts.small_encoder import labels, texts
from tests.coref.passages import small_encoder

STORY = (
    "ANN: I met the miller.\n\nTOM: Did he pay you?\n\nANN: He gave me a ring, and I lost it.\n\n"
)


def test_a_label_sums_the_probabilities_of_an_entitys_mentions():
    found = labels.soft_labels(
        {
            "Tom": Distribution(1, 0, {}, 0),
            "Bob": Distribution(0.8, 0, {"Tom": 0.2}, 0),
            "his": Distribution(0, 0, {"Tom": 0.9, "Bob": 0.1}, 0),
            "he": Distribution(0, 0, {"Tom": 0.3, "Bob": 0.4, "his": 0.3}, 0),
        }
    )
    assert found["entity"].tolist() == [0, 1, 0, 0]
    assert found["candidates"][3].tolist() == [0, 1, -1, -1]
    assert found["probabilities"][3] == pytest.approx([0.6, 0.4, 0, 0])


def test_a_sample_cuts_long_texts_and_stops_at_its_size(monkeypatch):
    monkeypatch.setattr(texts, "LONGEST", 10)
    found = texts.sample(["one two three\n\n" * 10], 7, np.random.default_rng(0))
    assert [text.text for text in found if text.text] == ["one two three"] * 3


@pytest.mark.trf
def test_training_lowers_the_loss_of_the_network_that_numpy_runs(tmp_path, monkeypatch):
    from pipelines.scripts.small_encoder import network, training

    random = np.random.default_rng(0)
    texts.parse_into_parts(list(texts.sample([STORY * 3] * 6, 1000, random)), tmp_path, random)
    [part] = tmp_path.glob("*.trees")
    assert all(tree.turns for tree in texts.read_trees(part))
    labels.label_part(part, small_encoder())
    vocabulary = training.count_vocabulary([part])
    examples = training.Examples.read([part], vocabulary)
    vectors = random.standard_normal((len(vocabulary["lower"]), network.WORD_WIDTH), np.float32)
    weights = network.initial_weights(vocabulary, vectors)
    trained = network.TorchNetwork(weights)

    def loss():
        return trained.loss(examples.rows, examples.labels, np.ones(len(examples.rows))).item()

    before = loss()
    monkeypatch.setattr(training, "BATCH", 64)
    monkeypatch.setattr(training, "WARM_UP_STEPS", 1)
    training.fit(weights, examples, passes=12, seed=0)
    assert loss() < before / 2

    band = make_band(examples.rows)
    twin = SmallNetwork({name: value.detach().numpy() for name, value in weights.items()})
    for found, wanted in zip(twin.scores(band), trained.scores(band), strict=True):
        assert found == pytest.approx(wanted.detach().numpy(), abs=1e-2)
