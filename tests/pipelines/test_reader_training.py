"""These need PyTorch, which comes with the transformer."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narrative_spacy import NarrativeError
from narrative_spacy.prediction.reader import layers
from narrative_spacy.prediction.reader.reader import GapReader
from narrative_spacy.prediction.reader.weights import read_weights, write_weights
from narrative_spacy.prediction.reader.words import CLASSES, GAP_ID
from pipelines.scripts.reader.corpus import NONE, TOKEN, TrainingText
from pipelines.scripts.reader.questions import (
    GapQuestions,
    NextQuestions,
    Questions,
    ask,
)


@pytest.fixture(scope="module")
def network():
    import torch

    from pipelines.scripts.reader.network import ReaderNetwork

    torch.manual_seed(0)
    words, verbs = np.random.default_rng(0).standard_normal((2, 30, 300), np.float32)
    return ReaderNetwork(words, verbs, np.zeros(30, np.float32)).eval()


@pytest.mark.trf
@settings(max_examples=15)
@given(st.lists(st.integers(2, 29), min_size=2, max_size=layers.LEFT_STEPS), st.data())
def test_the_numpy_layers_equal_their_twin(network, words, data):
    gap, one = data.draw(st.integers(0, len(words) - 1)), np.zeros(1, int)
    is_gap = np.arange(len(words))[None] == gap
    asked = NextQuestions(one, one + len(words) - 1, one + 7, one, one)
    gaps = GapQuestions(is_gap, np.zeros_like(is_gap), one, one, one)
    logits = network(Questions(np.array([words]), gaps, asked))
    verbs, tags, _, following = (each.detach().numpy() for each in logits)
    groups, padded = network.arrays(), np.pad([words], [(0, 0), (4, 4)], constant_values=-1)
    found = layers.GapLayers(groups["shared"] | groups["gaps"])(padded, gap + 4)
    assert found[0] == pytest.approx(layers.softmax(verbs), abs=1e-5)
    assert found[1] == pytest.approx(layers.softmax(tags), abs=1e-5)
    answers = layers.NextLayers(groups["shared"] | groups["next"])(padded[:, :-4], one, one + 7)
    assert answers @ groups["shared"]["verbs"].T == pytest.approx(following, abs=1e-4)


def test_what_happens_next_is_asked_at_the_end_of_the_sentence_before():
    tagged = (
        "tom/NNP felt/VBD very/RB ill/JJ ./. he/PRP then/RB tried/VBD to/TO sleep/VB ,/, "
        "but/CC he/PRP was/VBD woken/VBN ./. ida/NNP had/VBD called/VBN ./."
    )
    pairs = [pair.split("/") for pair in tagged.split()]
    words = [*CLASSES, *dict.fromkeys(word for word, _ in pairs)]
    lemmas = {"felt": 0, "tried": 1, "sleep": 2, "woken": 3, "had": 4, "called": 5}
    tokens = np.array([[(words.index(w), lemmas.get(w, NONE), tag) for w, tag in pairs]], TOKEN)
    text = TrainingText(words, "feel try sleep wake have call".split(), [], tokens, np.ones(1))
    asked = ask(tokens, text, np.random.default_rng(0)).next
    assert [text.verbs[verb] for verb in asked.verbs] == ["try", "sleep", "wake", "call"]
    assert asked.places.tolist() == [4, 4, 4, 15]
    assert asked.subjects.tolist() == [words.index("he"), GAP_ID, GAP_ID, words.index("ida")]
    assert asked.later.tolist() == [False, True, True, True]


def test_weights_are_rounded_row_by_row_and_replace_no_other_file(tmp_path):
    matrix = np.float32([[1, -0.3, 0.01], [1000, 5, -700]])
    groups = {"lexicon": {"words": np.arange(3)}, "gaps": {"matrix": matrix}}
    for _ in range(2):
        write_weights(tmp_path / "reader.npz", groups)
    errors = np.abs(read_weights(tmp_path / "reader.npz", "gaps")["matrix"] - matrix)
    assert (errors.max(axis=1) < [0.01, 10]).all()
    np.savez(tmp_path / "mine.npz", matrix=matrix)
    with pytest.raises(NarrativeError, match="is not a gap reader"):
        write_weights(tmp_path / "mine.npz", groups)


@pytest.mark.trf
def test_the_command_builds_a_reader_without_the_texts_left_out(root, tmp_path):
    from safetensors.numpy import save_file

    from pipelines.scripts.reader.build import build

    pieces = {letter: number for number, letter in enumerate("Ġabcdefghijklmnopqrstuvwxyz.,")}
    (tmp_path / "tokenizer.json").write_text(json.dumps({"model": {"vocab": pieces}}))
    table = np.random.default_rng(0).standard_normal((len(pieces), 512), np.float32)
    save_file({"roberta.embeddings.word_embeddings.weight": table}, tmp_path / "model.safetensors")
    rows = [{"id": "kept", "text": "She waltzed."}, {"id": "test", "text": "She yodelled."}]
    (tmp_path / "more.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    (tmp_path / "left-out.txt").write_text("test\n")
    corpora = [root / "data/samples/stories.jsonl", tmp_path / "more.jsonl"]
    output, left_out = tmp_path / "reader.npz", tmp_path / "left-out.txt"
    build(corpora, output, tmp_path / "state.pt", [20, 1], left_out, str(tmp_path))
    reader = GapReader(output)
    known, unknown = reader.encode(["waltzed", "yodelled"])
    assert known >= len(CLASSES) > unknown
    [verbs], _ = reader.read_gaps([(reader.encode("She ___ the bill .".split()), 1)])
    assert len(verbs) == len(reader.verbs) > 20 and verbs.sum() == pytest.approx(1)
    assert reader.form("pay", np.eye(6)[1]) == "paid"
