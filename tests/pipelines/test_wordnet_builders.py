import numpy as np
import pytest
from spacy.vocab import Vocab

from narrative_spacy.analysis.scripts import senses
from narrative_spacy.coref import lexicon
from narrative_spacy.english.nouns import FEMALE
from pipelines.scripts.build_lexicon import build_lexicon
from pipelines.scripts.build_senses import HYPERNYM_WEIGHT, build_senses


def test_a_lexicon_takes_each_nouns_commonest_sense(tmp_path):
    (tmp_path / "data.noun").write_text("  licence\n01 06 n 01 crane 0\n02 05 n 01 crane 0\n")
    (tmp_path / "index.noun").write_text("crane n 2 0 2 1 01 02\n")
    (tmp_path / "cntlist.rev").write_text("crane%1:05:00:: 2 9\n")
    (tmp_path / "index.verb").write_text("run v\n")
    vocab, random = Vocab(), np.random.default_rng(0)
    for word in ("crane", "run", "king", "Tom", "Mary"):
        vocab.set_vector(word, random.normal(size=40).astype(np.float32))
    build_lexicon(tmp_path, vocab, tmp_path / "lexicon.npz")
    with lexicon.FORMAT.open(tmp_path / "lexicon.npz") as arrays:
        row = arrays["words"].index
        assert arrays["category"][row("crane")] == lexicon.ANIMAL
        assert arrays["gender"][row("Mary")] == FEMALE
        assert arrays["vectors"].shape[1] == lexicon.lexicon().vectors.shape[1]


def test_a_verb_has_its_senses_their_hypernyms_and_their_antonyms(tmp_path):
    synsets = "  licence\n01 38 v 01 move 0 |\n02 38 v 01 run 0 @ 01 ! 01 |\n"
    (tmp_path / "data.verb").write_text(synsets)
    (tmp_path / "index.verb").write_text("move v 1 0 01\nrun v 1 0 02\n")
    build_senses(tmp_path, tmp_path / "senses.npz")
    with senses.FORMAT.open(tmp_path / "senses.npz") as stored:
        assert stored["verbs"] == ["move", "run"]
        assert stored["synsets"].tolist() == [0, 0, 1]
        assert stored["weights"] == pytest.approx([1, HYPERNYM_WEIGHT, 1], 1e-3)
        assert stored["antonyms"].tolist() == [[1, 0]]
