import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy import NarrativeError, ScriptModel, defaults
from narrative_spacy.model.queries import Query
from narrative_spacy.rankers.filters import discount_frequency
from tests.naive import chain

CONTEXT = chain("order eat")


@pytest.fixture(scope="module")
def model():
    return ScriptModel.train([chain("order eat say pay eat/dobj go")], rankers=["bigram", "arm"])


@pytest.mark.parametrize(
    ("settings", "verbs"),
    [
        ({}, "pay"),
        ({"repeats": True}, "eat eat order pay"),
        ({"stop_verbs": ()}, "go pay say"),
        ({"stop_verbs": ["Pay"]}, "go say"),
        ({"stop_verbs": "pay, go"}, "say"),
        ({"ranker": "bigram"}, "eat eat go order pay say"),
        ({"ranker": "bigram", "repeats": False}, "go pay say"),
        ({"ranker": "bigram", "stop_verbs": ["eat"]}, "go order pay say"),
    ],
)
def test_what_predict_leaves_out(model, settings, verbs):
    assert sorted(found.verb for found in model.predict(CONTEXT, **settings)) == verbs.split()


def test_batches_are_filtered_with_any_ranker_and_each_by_its_own_context(model):
    found = model.predict_batch([Query(CONTEXT), Query(chain("pay eat"))], ranker="bigram")
    assert [[row[0] for row in rows] for rows in found] == [["pay"], ["order"]]


@given(st.lists(st.floats(0.01, 1), min_size=6, max_size=6), st.floats(0, 1))
def test_the_discount_divides_by_a_power_of_frequency(odds, power):
    vocabulary = ScriptModel.train([chain("a a a a b b c d e f")], rankers=[]).vocabulary
    divided = [
        odd / share**power for odd, share in zip(odds, vocabulary.probabilities, strict=True)
    ]
    found = np.array([odds]) / sum(odds)
    discount_frequency(found, vocabulary.probabilities, power)
    assert found[0] == pytest.approx([value / sum(divided) for value in divided])


def test_a_specificity_out_of_range_is_named():
    with pytest.raises(NarrativeError, match="between 0 and 1, not 2"):
        ScriptModel.load(defaults.BUNDLED_MODEL).predict(CONTEXT, specificity=2)
