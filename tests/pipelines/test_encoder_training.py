"""The recipe of the transformer encoder. It needs PyTorch, which comes with the transformer."""

import re

import numpy as np
import pytest

from narrative_spacy.coref.encoder.weights import TRANSFORMER_FORMAT
from narrative_spacy.coref.rules import Draft
from narrative_spacy.coref.training.datasets import Labelled, gold_text
from narrative_spacy.parsing.hardware import Hardware
from narrative_spacy.parsing.repairs import tree_of

pytestmark = pytest.mark.trf

TEXT = "Tom met Ann at a mill. He liked it, and she smiled."
ENTITIES = {"Tom": "tom", "He": "tom", "Ann": "ann", "she": "ann"}


@pytest.fixture(scope="module")
def trainee():
    from pipelines.scripts.coref_encoder.train import TrainableEncoder

    return TrainableEncoder.untrained("auto")


def document(nlp, trainee, coverage):
    from pipelines.scripts.coref_encoder.examples import TrainingDocument

    doc = nlp(TEXT)
    spans = [(*re.search(rf"\b{word}\b", TEXT).span(), who) for word, who in ENTITIES.items()]
    gold = gold_text(Labelled(TEXT, spans, coverage), tree_of(doc), [token.idx for token in doc])
    return TrainingDocument.of(gold, trainee.backbone, 1)


@pytest.mark.parametrize(
    ("coverage", "for_it", "left_out_for_he"),
    [
        ("everything", "new", ""),
        ("people", "new earlier mill", ""),
        ("some", "new earlier Tom Ann mill He it she", "mill"),
    ],
)
def test_an_unlabelled_mention_teaches_only_what_its_corpus_says(
    nlp, trainee, coverage, for_it, left_out_for_he
):
    from narrative_spacy.coref.encoder.transformer.ranker import Reach
    from pipelines.scripts.coref_encoder.examples import answers

    options = np.array("new earlier Tom Ann mill He it she".split())
    right, unknown = answers(document(nlp, trainee, coverage), Reach(*[range(6)] * 3))
    assert options[right[3]].tolist() == ["Tom"]
    assert options[right[4]].tolist() == for_it.split()
    assert options[unknown[3]].tolist() == left_out_for_he.split()


def test_training_learns_resumes_and_gives_weights_that_predict_the_same(nlp, trainee, tmp_path):
    import torch

    from narrative_spacy.coref.encoder.transformer.encoder import TransformerEncoder
    from narrative_spacy.coref.encoder.transformer.loading import installed_backbone
    from pipelines.scripts.coref_encoder import train
    from pipelines.scripts.coref_encoder.corpora import Corpus

    corpus = Corpus([document(nlp, trainee, "everything")], passes=1)
    [batch] = train.schedule([corpus], np.random.default_rng(0))
    trainee.ranker.eval()
    before = trainee.loss(batch).item()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(train, "WARM_UP_STEPS", 1)
        train.fit(trainee, [batch] * 12, 6, tmp_path / "state.pt")
    after = trainee.loss(batch).item()
    assert after < before / 3
    assert all(adapter.up.any() for adapter in trainee.adapters)

    torch.nn.init.zeros_(trainee.ranker.input.weight)
    train.fit(trainee, [], 6, tmp_path / "state.pt")
    assert trainee.loss(batch).item() == pytest.approx(after)

    hardware = Hardware(transformer=True, precision="float32", gpu=False)
    with TRANSFORMER_FORMAT.open(
        TRANSFORMER_FORMAT.to_bytes(trainee.arrays()), "trained"
    ) as stored:
        encoder = TransformerEncoder(installed_backbone(), stored, hardware, fast_paths=False)
    dialogue = Draft(tree_of(nlp(TEXT))).dialogue
    tom, ann, _, he, _, she = dialogue.entities.mentions
    [found] = encoder.antecedents([dialogue])
    assert [next(iter(found[pronoun].antecedents)) for pronoun in (he, she)] == [tom, ann]
