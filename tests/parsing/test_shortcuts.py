"""Each of the parser's shortcuts against the spaCy component that it stands in for."""

import json
import pickle

import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.strings import StringStore
from spacy.tokens import Doc

from narrative_spacy.parsing import memo, spellings
from narrative_spacy.parsing.arc_eager import ArcEager, has_known_parser
from narrative_spacy.parsing.encoder import Encoder, has_known_encoder
from narrative_spacy.parsing.memo import Memo
from narrative_spacy.parsing.pieces import ANNOTATIONS
from narrative_spacy.parsing.word_rules import WordRules, has_known_rules

WORDS = """
    The king who had sold his geese was n't there , and " I ai gon na let 's what did she look at ?
    . nothin' nuthin' that this to is running better Ida mice saw left y' all no not be ; 12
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


@pytest.fixture(scope="module")
def shortcuts(stock):
    assert has_known_encoder(stock)
    assert has_known_parser(stock)
    assert has_known_rules(stock)
    return Encoder(stock), ArcEager(stock), WordRules(stock)


def made(stock, salads, *components):
    columns = (map(list, zip(*salad, strict=True)) for salad in salads)
    docs = [
        Doc(stock.vocab, words, spaces, sent_starts=starts) for words, spaces, starts in columns
    ]
    for name in components:
        docs = list(stock.get_pipe(name).pipe(docs))
    return docs


def table(docs):
    return np.concatenate([doc.to_array(ANNOTATIONS) for doc in docs]).tolist()


@settings(max_examples=25)
@given(SALADS)
def test_the_encoder_gives_thincs_tensors(stock, shortcuts, salads):
    ours = made(stock, salads * 3)
    shortcuts[0](ours)
    for own, theirs in zip(ours, made(stock, salads * 3, "tok2vec"), strict=True):
        np.testing.assert_allclose(own.tensor, theirs.tensor, atol=1e-4)


@settings(max_examples=60)
@given(SALADS)
def test_parsing_in_step_gives_spacys_trees(stock, shortcuts, salads):
    ours = made(stock, salads, "tok2vec")
    shortcuts[1].parse_in_step(ours)
    theirs = made(stock, salads, "tok2vec", "parser")
    assert table(ours) == table(theirs)
    assert [t.is_sent_start for d in ours for t in d] == [
        t.is_sent_start for d in theirs for t in d
    ]


def test_long_and_short_pieces_are_all_parsed(stock, shortcuts, root):
    lines = (root / "data/samples/stories.jsonl").read_text().splitlines()
    texts = [json.loads(line)["text"] for line in lines]
    texts.insert(3, " ".join(texts[:9]))
    ours = list(stock.pipe(texts, disable=stock.pipe_names[1:]))
    shortcuts[1](ours)
    assert table(ours) == table(
        stock.pipe(texts, disable=["tagger", "attribute_ruler", "lemmatizer"])
    )


@settings(max_examples=40)
@given(SALADS)
def test_word_rules_give_spacys_attributes(stock, shortcuts, salads):
    ours = shortcuts[2].annotate(made(stock, salads, "tok2vec", "tagger", "parser"))
    assert ours.tolist() == table(made(stock, salads, *stock.pipe_names))


@pytest.mark.parametrize("pattern", [[{"ORTH": "Ida"}], [{"TEXT": "Ida"}, {"TAG": "VBD"}]])
def test_a_users_own_attribute_rule_is_followed(tmp_path, pattern):
    changed = spacy.load("en_core_web_md", exclude=["ner", "senter"])
    changed.get_pipe("attribute_ruler").add([pattern], {"LEMMA": "heroine"})
    changed.to_disk(tmp_path)
    nlp = spacy.blank("en")
    nlp.add_pipe("narrative_parser", config={"pipeline": str(tmp_path)})
    assert [token.lemma_ for token in nlp("Ida sang. Tom sang.")][::3] == ["heroine", "Tom"]


def test_a_lemma_outlives_a_memory_zone(nlp):
    for _ in range(2):
        with nlp.memory_zone():
            assert nlp("Two Zorblaxes were quuxing.")[3].lemma_ == "quuxe"


@given(st.lists(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1), max_size=9))
def test_a_memo_gives_the_functions_values_when_it_overflows(batches):
    remembered = Memo()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(memo, "MOST_KEYS", 8)
        for batch in batches:
            keys = np.array(batch, np.uint64)
            found = remembered(keys, lambda rows, keys=keys: keys[rows] @ [10, 1])
            assert found.tolist() == [10 * tens + ones for tens, ones in batch]


def test_a_memo_computes_a_key_once_in_each_process():
    remembered, asked = Memo(), []

    def compute(rows):
        asked.append(len(rows))
        return np.zeros(len(rows))

    keys = np.array([[1], [2], [1]], np.uint64)
    for each in (remembered, remembered, pickle.loads(pickle.dumps(remembered))):
        each(keys, compute)
    assert asked == [2, 2]


def test_spellings_are_the_stores_when_they_overflow(monkeypatch):
    monkeypatch.setattr(spellings, "MOST_KEYS", 2)
    strings = StringStore()
    asked = [
        (words, spellings.spellings(strings, map(strings.add, words))) for words in (WORDS, ["fox"])
    ]
    for words, name in asked:
        assert [name(strings[word]) for word in words] == words
