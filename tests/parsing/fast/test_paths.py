"""The fast paths against the spaCy components that they stand in for."""

import json

import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

import narrative_spacy
from narrative_spacy.parsing.fast.dependencies import DependencyParser
from narrative_spacy.parsing.fast.encoder import FastTok2Vec
from narrative_spacy.parsing.fast.paths import is_stock
from narrative_spacy.parsing.tidied import run_components

WORDS = """
    got ta c'm on There it you I
    The king who had sold his geese was n't there , and " I ai gon na let 's what did she look at ?
    . nothin' nuthin' that this to is running better Ida mice saw left y' all no not be ; 12
    word nt ol' Something them
""".split()
SALADS = st.lists(
    st.lists(
        st.tuples(
            st.sampled_from(WORDS), st.booleans(), st.sampled_from([None] * 6 + [True, False])
        ),
        min_size=1,
        max_size=40,
    ),
    min_size=1,
    max_size=12,
)


@pytest.fixture(scope="module")
def stock():
    return spacy.load("en_core_web_md", exclude=["ner", "senter"])


def made(stock, salads, *components):
    columns = (map(list, zip(*salad, strict=True)) for salad in salads)
    docs = [
        Doc(stock.vocab, words, spaces, sent_starts=starts) for words, spaces, starts in columns
    ]
    for name in components:
        docs = list(stock.get_pipe(name).pipe(docs))
    return docs


@settings(max_examples=25)
@given(SALADS)
def test_the_encoder_gives_thincs_tensors(stock, salads):
    ours = made(stock, salads * 3)
    FastTok2Vec(stock)(ours)
    for own, theirs in zip(ours, made(stock, salads * 3, "tok2vec"), strict=True):
        np.testing.assert_allclose(own.tensor, theirs.tensor, atol=1e-4)


@settings(max_examples=25)
@given(SALADS)
def test_the_parser_gives_spacys_parse(stock, salads):
    ours, columns = made(stock, salads, "tok2vec"), ["HEAD", "DEP", "SENT_START"]
    DependencyParser(stock)(ours)
    for own, theirs in zip(ours, made(stock, salads, "tok2vec", "parser"), strict=True):
        assert own.to_array(columns).tolist() == theirs.to_array(columns).tolist()


@settings(max_examples=40)
@given(SALADS)
def test_the_fast_paths_give_spacys_annotations(nlp, stock, salads):
    ours = nlp.get_pipe("narrative_parser").open().fast_paths(made(nlp, salads))
    theirs = run_components(stock, made(stock, salads))
    assert np.concatenate(ours).tolist() == np.concatenate(theirs).tolist()


@pytest.mark.parametrize(
    "texts",
    [
        ["I ain't gonna run, y'all. C'mon, let's go. You gotta.", "There is a fox. It is there."],
        ["So let", "'s go. He is gon", "na run, and there", "was none"],
    ],
)
def test_rules_of_two_tokens_match_within_a_piece_only(nlp, stock, texts):
    fast_paths = nlp.get_pipe("narrative_parser").open().fast_paths
    ours = fast_paths(list(map(nlp.make_doc, texts)))
    theirs = run_components(stock, list(map(stock.make_doc, texts)))
    assert np.concatenate(ours).tolist() == np.concatenate(theirs).tolist()


def test_the_switch_turns_them_off_and_changes_no_annotation(nlp, root):
    slow = narrative_spacy.load(model=None, fast_paths=False)
    assert slow.get_pipe("narrative_parser").open().fast_paths is None
    lines = (root / "data/samples/stories.jsonl").read_text().splitlines()
    texts = [json.loads(line)["text"] for line in lines]
    columns = ["TAG", "POS", "MORPH", "LEMMA", "DEP", "HEAD"]
    for ours, theirs in zip(nlp.pipe(texts), slow.pipe(texts), strict=True):
        assert ours.to_array(columns).tolist() == theirs.to_array(columns).tolist()


def test_only_an_unmodified_pipeline_is_stock(stock):
    assert is_stock(stock)
    stock.add_pipe("merge_entities")
    assert not is_stock(stock)
    stock.remove_pipe("merge_entities")
    ruler = stock.get_pipe("attribute_ruler")
    rules = ruler.patterns
    ruler.add([[{"ORTH": "Zorblax"}]], {"TAG": "NN"})
    assert not is_stock(stock)
    ruler.initialize(None, patterns=rules)


def test_a_lemma_outlives_a_memory_zone(nlp):
    for _ in range(2):
        with nlp.memory_zone():
            assert nlp("Two Zorblaxes were quuxing.")[3].lemma_ == "quux"
