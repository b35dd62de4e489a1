import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy.coref.encoder.markables import HEARER, PAIR_FEATURES, SPEAKER, Markables
from narrative_spacy.coref.mentions import GROUP
from narrative_spacy.coref.rules import Draft
from narrative_spacy.parsing.repairs import tree_of

PHRASES = ["Ida Brandt", "Tom and Ann", "she", "saw", "it", '"', "I", "said", ",", ".", "\n\n", "—"]


def markables_of(doc):
    tree = tree_of(doc)
    return tree, Markables.of(Draft(tree).dialogue)


def test_mentions_groups_and_turns_are_in_reading_order(nlp):
    tree, markables = markables_of(nlp('Ida Brandt met Tom and Ann. "I know you," she said.'))
    rows = zip(markables.kind, markables.first, markables.last, strict=True)
    names = {GROUP: "group", SPEAKER: "speaker", HEARER: "hearer"}
    assert [names.get(kind) or " ".join(tree.text[a : b + 1]) for kind, a, b in rows] == [
        *("Ida Brandt", "Tom", "Ann", "group"),
        *("speaker", "I", "you", "hearer", "she"),
    ]
    may_link = markables.may_link(range(7, 9), range(3, 9))
    assert may_link.astype(int).tolist() == [[1, 1, 1, 1, 0, 0], [1, 0, 1, 1, 0, 0]]


@given(st.lists(st.sampled_from(PHRASES), max_size=25))
def test_each_pair_feature_stays_in_its_own_rows(nlp, phrases):
    tree, markables = markables_of(nlp(" ".join(phrases)))
    assert (np.diff(markables.last) >= 0).all()
    every = markables.between(0, len(tree))
    assert len(every) == len(markables.items)
    ends = np.cumsum(list(PAIR_FEATURES.values()))
    rows = markables.pair_features(every, every, every)
    assert ((ends - list(PAIR_FEATURES.values()) <= rows) & (rows < ends)).all()
