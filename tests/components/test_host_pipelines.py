"""Our components inside a pipeline that its user has built."""

import shutil

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc
from spacy.vectors import Vectors

from narrative_spacy.components.views import to_json
from narrative_spacy.errors import NarrativeError

TEXT = "Nina's cosy favourite café closed, so she didn’t pay. The realisation hurt her."
GAPS = [
    "Nina ordered soup and ate it. Then she ___ the bill and left.",
    "The thief ran, but he was _____.\n\nTom wanted to ___ him a\nletter.",
]


def annotations(doc):
    return [(t.tag_, t.pos_, str(t.morph), t.lemma_, t.dep_, t.head.i) for t in doc]


@pytest.fixture(scope="module")
def stock(nlp):
    """en_core_web_md with the documented `add_pipe` calls."""
    stock = spacy.load("en_core_web_md")
    for name in nlp.pipe_names[1:]:
        stock.add_pipe(name)
    return stock


@pytest.fixture(scope="module")
def host():
    host = spacy.blank("en")
    host.vocab.vectors = Vectors(data=np.float32([[1, 2]]), keys=["Nina"])
    host.add_pipe("narrative_parser")
    return host


def test_the_hosts_vectors_and_norms_stay_its_own(nlp, host):
    host("The first call loads the parser.")
    doc = host(TEXT)
    assert (host.vocab.vectors.shape, doc[0].vector.tolist()) == ((1, 2), [1, 2])
    assert (doc[3].norm_, nlp(TEXT)[3].norm_) == ("favourite", "favorite")
    assert annotations(doc) == annotations(nlp(TEXT))


def test_a_memory_zone_also_frees_the_parsers_words(host):
    strings = host.get_pipe("narrative_parser").open().pipeline.vocab.strings
    for _ in range(2):
        with host.memory_zone():
            assert host("Two Zorblaxes were quuxing.")[3].lemma_ == "quux"
        assert "Zorblaxes" not in strings


def test_load_gives_its_docs_word_vectors(nlp):
    assert nlp("soup")[0].vector.shape == (300,)


@pytest.mark.filterwarnings(r"ignore:\[W113\]")
def test_sourced_components_survive_saving(nlp, tmp_path):
    mine = spacy.blank("en")
    for name in nlp.pipe_names:
        mine.add_pipe(name, source=nlp)
    assert mine(TEXT).vocab is mine.vocab
    mine.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    for text in (TEXT, GAPS[0]):
        assert to_json(loaded(text)) == to_json(nlp(text))


def test_a_parser_saved_without_its_vocabulary_uses_the_outer_one(nlp, tmp_path):
    """Releases 0.1.0 and 0.2.0 saved it so."""
    nlp.to_disk(tmp_path)
    shutil.rmtree(tmp_path / "narrative_parser/vocab")
    assert annotations(spacy.load(tmp_path)(TEXT)) == annotations(nlp(TEXT))


def test_the_components_follow_an_ordinary_parser(nlp, stock):
    text = "Nina went to a restaurant.\n\nShe ordered soup and ate it."
    assert to_json(stock(text)) == to_json(nlp(text))


@pytest.mark.filterwarnings("ignore:chain_extractor found no resolver")
@pytest.mark.parametrize("disable", [[], ["narrative_coref"]])
@pytest.mark.parametrize("text", GAPS)
def test_a_typed_gap_is_filled_after_an_ordinary_parser(nlp, stock, text, disable):
    doc = stock(text, disable=disable)
    assert any(cloze.token for cloze in doc._.cloze_predictions)
    assert to_json(doc) == to_json(nlp(text, disable=disable))


@pytest.mark.parametrize("text", GAPS)
def test_narrative_parser_fills_a_gap_that_another_parser_has_seen(nlp, stock, text):
    parsed = stock(text, disable=nlp.pipe_names[1:])
    assert to_json(nlp(parsed)) == to_json(nlp(text))


def test_a_line_of_underscores_leaves_the_hosts_parse_alone(nlp, stock):
    text = "Tom ran.\n\n______\n\nIda hid."
    assert annotations(stock(text)) == annotations(stock(text, disable=nlp.pipe_names[1:]))


def test_a_gap_that_cannot_be_parsed_again_is_reported(nlp, stock):
    parsed = stock(GAPS[0], disable=nlp.pipe_names[1:])
    with pytest.warns(UserWarning, match="cannot fill a ___"):
        nlp(parsed, disable=["narrative_parser"])


def test_a_parse_with_a_cycle_is_refused(nlp):
    words = ["ran", "hid"]
    tags = {"tags": ["VBD"] * 2, "pos": ["VERB"] * 2, "lemmas": words}
    doc = Doc(nlp.vocab, words, heads=[1, 0], deps=["conj"] * 2, **tags)
    with pytest.raises(NarrativeError, match="event_tagger: the parse has a cycle"):
        nlp.get_pipe("event_tagger")(doc)


def test_a_gap_keeps_the_lemmas_of_the_users_own_component(nlp, stock):
    doc = stock("Tom gave Ida a ring. She ___ him.", disable=nlp.pipe_names[1:])
    doc[1].lemma_ = "donate"
    for name in nlp.pipe_names[1:]:
        stock.get_pipe(name)(doc)
    assert doc._.event_chains[0].events[0].verb == "donate"


def test_a_gap_among_merged_phrases_is_reported(stock):
    stock.add_pipe("merge_noun_chunks", after="ner")
    try:
        with pytest.warns(UserWarning, match="cannot fill a ___"):
            doc = stock("The old king gave the young man a ring. The young man ___ the old king.")
    finally:
        stock.remove_pipe("merge_noun_chunks")
    assert {event.verb for chain in doc._.event_chains for event in chain.events} == {"give"}
