import io
from dataclasses import replace

import numpy as np
import pytest
import spacy

from narrative_spacy.coref.registry import RESOLVERS
from narrative_spacy.coref.weights import bundled_weights
from narrative_spacy.corpus.stored import read_clusters
from narrative_spacy.errors import NarrativeError

TEXT = "The old king found a ring. He sold it."
CLUSTERS = [["The old king", "He"], ["a ring", "it"]]


def clusters(doc):
    return [[span.text for span in group] for group in read_clusters(doc)]


def resolver(weights=None):
    return spacy.blank("en").add_pipe("narrative_coref", config={"weights": weights})


def test_after_an_ordinary_parser_in_two_processes():
    nlp = spacy.load("en_core_web_md", exclude=["ner"])
    nlp.add_pipe("narrative_coref")
    docs = nlp.pipe([TEXT, "", " \n", TEXT], n_process=2, batch_size=1)
    assert [clusters(doc) for doc in docs] == [CLUSTERS, [], [], CLUSTERS]


def test_it_needs_a_parse():
    with pytest.raises(NarrativeError, match="narrative_coref needs tags"):
        resolver()(spacy.blank("en")(TEXT))


def test_saved_weights_outlive_their_file(nlp, tmp_path):
    bundled = bundled_weights()
    contrary = replace(bundled.antecedents, output=-bundled.antecedents.output)
    path = tmp_path / "mine.npz"
    path.write_bytes(replace(bundled, antecedents=contrary).to_bytes())
    saved = resolver(str(path))
    saved.to_disk(tmp_path / "saved")
    path.unlink()
    for loaded in (
        resolver(str(path)).from_disk(tmp_path / "saved"),
        resolver(str(path)).from_bytes(saved.to_bytes()),
    ):
        assert loaded.open().antecedents.output == pytest.approx(contrary.output, abs=1e-2)
    assert clusters(resolver()(nlp(TEXT))) == CLUSTERS


def archive(**arrays):
    content = io.BytesIO()
    np.savez(content, **arrays)
    return content.getvalue()


@pytest.mark.parametrize(
    "content, cause",
    [
        (None, "is not a file"),
        (b"", "is damaged"),
        (RESOLVERS["builtin"].weights.read_bytes()[:5000], "is damaged"),
        (archive(format=np.array([{}], object)), "is damaged"),
        (archive(format=1), "is damaged"),
        (archive(format=99), "has format 99"),
    ],
    ids=range(6),
)
def test_bad_weights_are_named(tmp_path, content, cause):
    path = tmp_path / "bad.npz"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(NarrativeError, match=f"bad.npz: {cause}"):
        resolver(str(path)).open()
