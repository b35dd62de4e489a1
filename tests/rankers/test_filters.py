import pytest

from narrative_spacy import ScriptModel
from narrative_spacy.model.events import Query
from tests.naive import chain

CONTEXT = chain("order eat")


@pytest.fixture(scope="module")
def model():
    return ScriptModel.train([chain("order eat say pay eat/dobj go")], rankers=["bigram"])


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
