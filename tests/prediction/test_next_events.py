import pytest

from narrative_spacy import ScriptModel
from narrative_spacy.corpus.schema import Event
from narrative_spacy.model.queries import Candidate
from narrative_spacy.prediction.next_events import ChainEnd
from narrative_spacy.prediction.options import PredictionOptions
from narrative_spacy.prediction.text_predictor import TextPredictor
from tests import naive
from tests.naive import chain

UNFILTERED = {"repeats": True, "stop_verbs": (), "specificity": 0, "top": 9999}
ORDERED = [Event("order", "nsubj"), Event("eat", "nsubj")]
BILL = "She ate . The waiter brought her the bill .".split()


def scores(nlp, text):
    return {guess.verb: guess.score for guess in nlp(text)._.cloze_predictions[0].candidates[::-1]}


def predict(model, ends, **options):
    found = TextPredictor(model, PredictionOptions(**options)).next_events(ends)
    return [[Candidate(*row) for row in rows] for rows in found]


@pytest.fixture
def model(nlp):
    return nlp.get_pipe("script_model").model


def test_what_others_have_just_done_counts(nlp):
    start = "Tom went to the store. He picked up some milk. "
    billed, unbilled = scores(nlp, start + "The cashier told him the total."), scores(nlp, start)
    assert billed["pay"] > 1.3 * unbilled.get("pay", 0)


def test_negation_counts(nlp):
    story = "Tom {}. He took the exam."
    idle, busy = (scores(nlp, story.format(did)) for did in ("did not study", "studied"))
    assert idle["fail"] / idle["pass"] > busy["fail"] / busy["pass"]


def test_the_words_share_out_only_what_subjects_do(model):
    alone, read = predict(model, [ChainEnd(ORDERED), ChainEnd(ORDERED, BILL, "she")], **UNFILTERED)
    alone, read = ({(c.verb, c.dep): c for c in found} for found in (alone, read))
    assert sum(candidate.score for candidate in read.values()) == pytest.approx(1, abs=1e-3)
    assert read["serve", "dobj"].score == pytest.approx(alone["serve", "dobj"].score)
    assert read["pay", "nsubj"].score > alone["pay", "nsubj"].score
    assert {reason.source for reason in read["pay", "nsubj"].evidence} == {"words", "events"}
    assert {reason.source for reason in alone["pay", "nsubj"].evidence} == {"events"}


@pytest.mark.parametrize("options", [{"reader": False}, {"ranker": "bigram"}])
def test_the_chain_alone_ranks_without_the_reader_or_for_a_named_count_ranker(model, options):
    [found] = predict(model, [ChainEnd(ORDERED, BILL, "she")], **options, **UNFILTERED)
    ranker = options.get("ranker", "learned")
    assert found[:10] == model.predict(ORDERED, ranker=ranker, evidence=3, **naive.UNFILTERED)[:10]


def test_a_batch_gives_what_each_chain_gets_alone(model):
    ends = [
        ChainEnd(ORDERED, BILL, "she"),
        ChainEnd([Event("bring", "dobj")], BILL),
        ChainEnd([Event("run", "prep_to")]),
        ChainEnd([], "Tom fell in the river".split(), "he"),
        ChainEnd([Event("bring", "nsubj")], BILL, "waiter"),
    ]
    for end, together in zip(ends, predict(model, ends), strict=True):
        [alone] = predict(model, [end])
        assert [c.score for c in together] == pytest.approx([c.score for c in alone], rel=1e-3)


@pytest.mark.parametrize("settings", [{}, {"particles": True}, {"roles": "dobj"}])
def test_a_model_of_counts_keeps_its_own_events(settings):
    chains = [[*chain("order eat pay zorp"), ("seat", "dobj"), ("seat", "dobj")]] * 3
    model = ScriptModel.train(chains, rankers=["bigram"], **settings)
    [found] = predict(model, [ChainEnd(ORDERED, BILL, "she")])
    expected = {"seat"} if "roles" in settings else {"pay", "zorp", "seat"}
    assert {candidate.verb for candidate in found} == expected
