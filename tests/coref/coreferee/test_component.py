import json
import pickle
import shutil
import sys
import textwrap

import pytest
import spacy
from coreferee.annotation import Annotator
from spacy.tokens import Doc

import narrative_spacy
from narrative_spacy import NarrativeError
from narrative_spacy.corpus.stored import read_clusters

NAME = "narrative_coreferee"


def component(nlp, weights=None):
    return nlp.create_pipe(NAME, config={"weights": weights and str(weights)})


def clusters(doc):
    return [[" ".join(span.text.split()) for span in group] for group in read_clusters(doc)]


def test_clusters_join_pronouns_names_and_speakers(md):
    text = 'Ida Brandt bought a lamp and lit it. "I am tired," said Ida. She slept.'
    assert clusters(component(md)(md(text))) == [
        ["Ida Brandt", "I", "Ida", "She"],
        ["a lamp", "it"],
    ]


def test_a_they_for_two_is_a_cluster_of_its_own(md):
    doc = component(md)(md("Tom and Ann came in. They sat down, and they ate. He smiled."))
    assert clusters(doc) == [["Tom", "He"], ["They", "they"]]


def test_the_doc_keeps_nothing_of_coreferee(md, story):
    doc = component(md)(md(story))
    assert "coref_chains" not in str(doc.user_data)
    assert clusters(Doc(md.vocab).from_json(json.loads(json.dumps(doc.to_json())))) == clusters(doc)


@pytest.mark.parametrize("text", ["", " ", "\n\n\t"])
def test_a_text_without_words_has_no_clusters(md, text):
    assert clusters(component(md)(md(text))) == []


@pytest.mark.trf
def test_wrapping_changes_nothing(trf_nlp, story):
    wrapped = textwrap.fill(story, 30).replace("\n", "\r\n")
    assert clusters(trf_nlp(wrapped)) == clusters(trf_nlp(story)) != []


@pytest.mark.trf
def test_it_follows_the_ordinary_transformer_pipeline():
    nlp = spacy.load("en_core_web_trf")
    nlp.add_pipe(NAME)
    doc = nlp("The king found a ring.\n\nHe hid it.")
    assert clusters(doc) == [["The king", "He"], ["a ring", "it"]]


@pytest.mark.parametrize("failure", [RuntimeError, KeyboardInterrupt])
def test_a_failure_is_raised(md, monkeypatch, failure):
    def fail(*arguments, **options):
        raise failure

    monkeypatch.setattr(Annotator, "record_mention", fail)
    with pytest.raises(failure):
        component(md)(md("Ann came in. She sat down."))


def test_it_needs_a_parse():
    nlp = spacy.blank("en")
    with pytest.raises(NarrativeError, match="after narrative_parser"):
        component(nlp)(nlp("Ann came in."))


def test_it_can_be_sent_to_a_spawned_worker(md, story):
    resolver = component(spacy.blank("en"))
    expected = clusters(resolver(md(story)))
    assert clusters(pickle.loads(pickle.dumps(resolver))(md(story))) == expected


def test_each_way_to_name_stock_weights_finds_the_same(md, stock_package, monkeypatch):
    monkeypatch.syspath_prepend(stock_package.parent)
    choices = ["released", stock_package, stock_package / "md_3_8_0"]
    [data] = {component(md, choice).to_bytes() for choice in choices}
    assert data != component(md).to_bytes()
    assert component(md).from_bytes(data).to_bytes() == data


def test_a_saved_pipeline_carries_its_weights_and_opens_no_pickle(
    story, stock_package, tmp_path, monkeypatch
):
    nlp = narrative_spacy.load("en_core_web_md", "coreferee", None, coref_weights=stock_package)
    nlp.meta["name"] = "renamed"
    nlp.to_disk(tmp_path / "saved")
    monkeypatch.delattr(pickle, "loads")
    assert clusters(spacy.load(tmp_path / "saved")(story)) == clusters(nlp(story))
    shutil.rmtree(tmp_path / "saved" / NAME)
    with pytest.raises(NarrativeError, match=r"coreferee\.npz: is missing"):
        spacy.load(tmp_path / "saved")


@pytest.mark.parametrize(
    ("weights", "message"),
    [("released", "python -m coreferee install en"), ("no/such", "no/such: no coreferee weights")],
)
def test_missing_weights_are_named(md, monkeypatch, weights, message):
    monkeypatch.setitem(sys.modules, "coreferee_model_en", None)
    with pytest.raises(NarrativeError, match=message):
        component(md, weights).open()
