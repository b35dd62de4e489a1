import json
import shutil

import pytest

from narrative_spacy import NarrativeError, ScriptModel
from tests.naive import chain


@pytest.fixture(scope="module")
def model():
    return ScriptModel.train([chain("a b c")] * 3 + [chain("a d/dobj")] * 2, rankers=["arm"])


def test_lengths_and_counts_are_those_of_the_statistics(model):
    assert (len(model.itemsets), len(model.rules)) == (5, 11)
    assert [model.vocabulary.count(event) for event in chain("a d/dobj new")] == [5, 2, 0]
    with pytest.raises(IndexError, match="outside the vocabulary"):
        model.vocabulary[model.vocabulary.encode(chain("new"))[0]]


def test_a_role_that_no_model_has_is_an_error(model):
    for call in (model.predict, model.surprise):
        with pytest.raises(NarrativeError, match="role 'subj'; use one such as nsubj, dobj"):
            call([("a", "subj")])
    with pytest.raises(NarrativeError, match="role 'obj'"):
        model.predict(chain("a"), dep="obj")
    own = ScriptModel.train([chain("a/subj b/subj")], rankers=["bigram"], roles="subj")
    assert own.predict([("a", "subj")])[0].verb == "b"


def test_training_reads_paths(tmp_path):
    (tmp_path / "a.txt").write_text("a->nsubj b->nsubj a->nsubj\n")
    for source in (tmp_path / "a.txt", str(tmp_path / "a.txt"), [tmp_path / "a.txt"]):
        assert ScriptModel.train(source, rankers=[]).vocabulary.counts.tolist() == [2, 1]


@pytest.mark.parametrize("released", [False, True])
def test_reordered_events_are_noticed(model, root, tmp_path, released):
    if released:
        shutil.copytree(root / "tests/data/format-1/pipeline/script_model", tmp_path / "model")
    else:
        model.save(tmp_path / "model")
    path = tmp_path / "model/model.json"
    manifest = json.loads(path.read_text())
    path.write_text(json.dumps(manifest, indent=2))
    events = list(ScriptModel.load(path.parent).vocabulary)
    reordered = events[::-1] if released else [events[1], events[0], *events[2:]]
    path.write_text(json.dumps(manifest | {"events": reordered}))
    with pytest.raises(NarrativeError, match="the model is damaged"):
        ScriptModel.load(path.parent)
