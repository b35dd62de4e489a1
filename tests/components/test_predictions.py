import copy
import json
import pickle

import pytest
import spacy
from spacy.tokens import Doc

from narrative_spacy.components.views import to_json

STORY = "Nina ordered soup. She ate it. The waiter brought the bill."
BLANK = spacy.blank("en")


def is_plain(value):
    if type(value) is dict:
        return all(map(is_plain, [*value, *value.values()]))
    if type(value) in (list, tuple):
        return all(map(is_plain, value))
    return type(value) in (str, int, float, bool, type(None))


@pytest.mark.parametrize("components", range(1, 6))
def test_user_data_is_plain_after_each_component(nlp, components):
    text = STORY + ' "Thanks," said Nina, and she ___ him.'
    assert is_plain(nlp(text, disable=nlp.pipe_names[components:]).user_data)


def test_the_garbage_collector_is_left_alone(nlp, monkeypatch):
    monkeypatch.delattr("gc.disable")
    assert nlp(STORY)._.cloze_predictions[0].candidates


@pytest.mark.parametrize(
    "carry",
    [
        lambda doc: Doc(BLANK.vocab).from_bytes(doc.to_bytes()),
        lambda doc: Doc(BLANK.vocab).from_json(json.loads(json.dumps(doc.to_json(["narrative"])))),
        lambda doc: Doc(doc.vocab, user_data=pickle.loads(pickle.dumps(doc.user_data))).from_bytes(
            doc.to_bytes(exclude=["user_data"])
        ),
    ],
)
def test_predictions_are_saved_whole(nlp, carry):
    assert to_json(carry(nlp(STORY))) == to_json(nlp(STORY))


def test_a_copys_predictions_are_those_of_the_text_as_it_was(nlp):
    doc = nlp(STORY)
    kept, data = doc.copy(), copy.deepcopy(doc.user_data)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[-3:])
    kept.user_data = data
    assert to_json(kept) == to_json(nlp(STORY))


def test_layout_and_notes_do_not_change_what_happens_next(nlp):
    messy = "Nina ordered\r\nsoup. She ate it.[3] The _waiter_ brought the bi\u00adll.\n\n"
    clean, found = (nlp(text)._.cloze_predictions[0].candidates for text in (STORY, messy))
    assert found == clean


def test_predictions_have_short_reprs(nlp):
    clozes = nlp("Nina wanted to ___ the bill and leave.")._.cloze_predictions
    assert repr(clozes[0]).startswith("<Cloze 'Nina' ___/nsubj: pay/nsubj, ")
    assert repr(clozes[0].candidates[0]).startswith("<Candidate pay/nsubj 'pay' + bill 0.")
    assert len(repr(clozes)) < 300
