"""These need PyTorch, which comes with the transformer."""

import json

import numpy as np
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narrative_spacy import NarrativeError
from narrative_spacy.components.passages import chain_ends
from narrative_spacy.corpus import stored
from narrative_spacy.corpus.doc_records import story_record
from narrative_spacy.corpus.schema import DocumentKey, Event
from narrative_spacy.corpus.shard_rows import shard_rows
from narrative_spacy.networks.layers import softmax
from narrative_spacy.parsing.repairs import tree_of
from narrative_spacy.prediction.next_events import MarkedTexts
from narrative_spacy.prediction.reader import layers
from narrative_spacy.prediction.reader.reader import GapReader, bundled_reader
from narrative_spacy.prediction.reader.scene_layers import SceneLayers
from narrative_spacy.prediction.reader.weights import read_weights, write_weights
from narrative_spacy.prediction.reader.words import CLASSES
from pipelines.scripts.reader.questions import Questions
from pipelines.scripts.reader.scene_corpus import NONE, SceneCorpus

STORY = "Tom felt ill. He called a nurse, and she examined him.\n\nHe did not take the pills."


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
    logits = network(Questions(np.array([words]), is_gap, np.zeros_like(is_gap), one, one, one))
    verbs, tags, _ = (each.detach().numpy() for each in logits)
    groups, padded = network.arrays(), np.pad([words], [(0, 0), (4, 4)], constant_values=-1)
    found = layers.GapLayers(groups["shared"] | groups["gaps"])(padded, gap + 4)
    assert found[0] == pytest.approx(softmax(verbs), abs=1e-5)
    assert found[1] == pytest.approx(softmax(tags), abs=1e-5)


def write_shard(nlp, texts, path):
    keys = [DocumentKey(number, id, None, None, None) for number, id in enumerate(texts)]
    records = [story_record(doc, "test") for doc in nlp.pipe(texts.values())]
    pq.write_table(shard_rows(keys, records), path)
    return path


@pytest.fixture(scope="module")
def corpus(nlp, tmp_path_factory):
    texts = {"first": "Ida sang.", "second": STORY}
    shard = write_shard(nlp, texts, tmp_path_factory.mktemp("scenes") / "chains.parquet")
    return SceneCorpus.read(texts, shard, bundled_reader())


def test_what_follows_is_asked_before_its_sentence_or_its_conjunction(corpus):
    keys, verbs = corpus.events.keys, bundled_reader().verbs
    following = [[verbs[keys[row] // 2] for row in own if row != NONE] for own in corpus.following]
    assert following == [["call", "examine", "take"], ["examine", "take"], ["take"], ["examine"]]
    assert corpus.cuts.tolist() == [7, 12, 17, 12]
    assert corpus.is_inside.tolist() == [False, True, False, True]


def test_training_sees_the_scene_that_prediction_sees(nlp, corpus):
    doc, texts = nlp(STORY), MarkedTexts([], [], [], [], [])
    chains = stored.read(doc, "chains", "test")
    chain_ends(tree_of(doc, "test"), chains, [[]] * len(chains), texts)
    predicted, trained = (
        stories.scenes(np.array([tom]), np.array([len(stories.words)]))
        for stories, tom in ((texts.encoded(bundled_reader()), 0), (corpus.stories, 1))
    )
    assert (predicted.words == trained.words).all()
    assert (predicted.features == trained.features).all()


@pytest.mark.trf
def test_the_numpy_scene_layers_equal_their_twin(corpus):
    import torch

    from pipelines.scripts.reader.scene_network import SceneNetwork

    random = np.random.default_rng(0)
    tables = {name: random.standard_normal((20_000, 8), np.float32) for name in ("words", "verbs")}
    keys, bias = np.array([0, 4, 1, 7]), np.float32([0, 1, 2, 3])
    network = SceneNetwork(*tables.values(), keys, bias, torch.nn.Identity())
    scenes = corpus.stories.scenes(corpus.entities, corpus.cuts)
    states = network(scenes, np.zeros(len(corpus.cuts), bool))
    expected = (network.answer(states) @ network.answers().T + network.bias).detach().numpy()
    weights = {name: array.numpy() for name, array in network.state_dict().items()}
    twin = SceneLayers(weights | tables | {"keys": keys})
    found = twin.queries(twin(scenes)) @ twin.answers(np.arange(4)).T
    assert found == pytest.approx(expected, abs=1e-3)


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
def test_the_stages_build_a_reader_without_the_texts_left_out(nlp, root, tmp_path):
    from safetensors.numpy import save_file

    from pipelines.scripts.reader import build_scenes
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

    (tmp_path / "later.jsonl").write_text(json.dumps({"id": "a", "text": STORY * 600}))
    later, texts = tmp_path / "later.npz", [tmp_path / "later.jsonl"]
    build(texts, later, tmp_path / "later.pt", [2], None, str(tmp_path), start_from=output)
    first, second = (read_weights(path, "shared")["words"] for path in (output, later))
    assert len(second) > len(first) and second[: len(first)] == pytest.approx(first)

    shard = write_shard(nlp, {"a": STORY * 6}, tmp_path / "chains.parquet")
    build_scenes.build(later, texts, [shard], [1], later, tmp_path / "scenes.pt")
    assert len(GapReader(later).scene_layers.keys) >= 3
    assert GapReader(later).objects.fits([Event("call", "nsubj", object="nurse")]) != [0]
