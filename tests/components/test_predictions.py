import copy
import json
import pickle

import pytest
import spacy
from spacy.tokens import Doc

from narrative_spacy.components import predictions
from narrative_spacy.components.views import as_json
from narrative_spacy.rankers.learned.ranker import LearnedRanker

STORY = "Nina ordered soup. She ate it. The waiter brought the bill."
BLANK = spacy.blank("en")


@pytest.fixture
def ranked(nlp, monkeypatch):
    """The number of chains in each call of the ranker, and "surprise" for each of those."""
    as_json(nlp("Ida ran to the river."))
    calls, score, surprise = [], LearnedRanker.score, LearnedRanker.surprise
    monkeypatch.setattr(LearnedRanker, "score", lambda s, q: calls.append(len(q)) or score(s, q))
    monkeypatch.setattr(
        LearnedRanker, "surprise", lambda s, q: calls.append("surprise") or surprise(s, q)
    )
    return calls


def test_only_what_is_read_is_worked_out_and_only_once(nlp, ranked, monkeypatch):
    monkeypatch.setattr(predictions, "CHAINS_AT_ONCE", 4)
    docs = list(nlp.pipe([STORY, STORY]))
    assert [cloze.chain.name for cloze in docs[0]._.cloze_predictions][:2] == ["Nina", "soup"]
    assert ranked == []
    assert all(doc._.cloze_predictions[0].candidates for doc in docs)
    assert ranked == [4]  # Nina and the waiter, twice
    events = [doc._.event_chains[0].events[1] for doc in docs]
    assert all(event.surprise and event.expectedness for event in events)
    assert ranked == [4, "surprise"]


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
def test_unread_predictions_are_saved_whole(nlp, ranked, carry):
    expected, carried = as_json(nlp(STORY)), carry(nlp(STORY))
    ranked.clear()
    assert as_json(carried) == expected and ranked == []


def test_unread_predictions_are_those_of_the_text_as_it_was(nlp):
    doc = nlp(STORY)
    kept, data = doc.copy(), copy.deepcopy(doc.user_data)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[-3:])
    kept.user_data = data
    assert as_json(kept) == as_json(nlp(STORY))


def test_layout_and_notes_do_not_change_what_happens_next(nlp):
    messy = "Nina ordered\r\nsoup. She ate it.[3] The _waiter_ brought the bi\u00adll.\n\n"
    clean, found = (nlp(text)._.cloze_predictions[0].candidates for text in (STORY, messy))
    assert found == clean


def test_predictions_have_short_reprs(nlp):
    clozes = nlp("Nina wanted to ___ the bill and leave.")._.cloze_predictions
    assert repr(clozes[0]).startswith("<Cloze 'Nina' ___/nsubj: pay/nsubj, ")
    assert repr(clozes[0].candidates[0]).startswith("<Candidate pay/nsubj 'pay' 0.")
    assert len(repr(clozes)) < 300
