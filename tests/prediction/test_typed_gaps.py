import pytest

import narrative_spacy
from narrative_spacy import ScriptModel
from narrative_spacy.components.script_model import ScriptModelComponent
from narrative_spacy.corpus.schema import Event
from narrative_spacy.prediction.options import PredictionOptions
from narrative_spacy.prediction.text_predictor import (
    GapInChain,
    GappedChain,
    GappedText,
    TextPredictor,
)
from narrative_spacy.rankers.learned.ranker import LearnedRanker
from tests.naive import UNFILTERED, chain

BILL = "Nina ordered soup and ate it. Then she ___ the bill and left."


def typed(nlp, text, model=None, **options):
    component = ScriptModelComponent("script_model", model=None, **options)
    component.model = model or nlp.get_pipe("script_model").model
    doc = component(nlp(text, disable=["script_model"]))
    return [cloze for cloze in doc._.cloze_predictions if cloze.token is not None]


def verbs(cloze):
    return [candidate.verb for candidate in cloze.candidates]


@pytest.mark.parametrize(
    ("text", "form"),
    [
        (BILL, "paid"),
        ("Tom was thirsty. He ___ a glass of water.", "drank"),
        ("The waiter came. Nina wanted to ___ the bill.", "pay"),
        ("The waiter came. Nina was ___ the bill.", "paying"),
        ("Ida is tired. Every night she ___ her teeth.", "brushes"),
        ("Ida was sorry. She had ___ him a long letter.", "written"),
        ("The thief ran, but he was ___ by the police.", "caught"),
    ],
)
def test_the_words_give_the_verb_in_its_form(nlp, text, form):
    assert form in [candidate.form for candidate in typed(nlp, text)[0].candidates[:3]]


def test_the_voice_follows_the_form(nlp):
    assert typed(nlp, "The waiter came. Nina was ___ the bill.")[0].dep == "nsubj"
    assert typed(nlp, "The thief ran, but he was ___ by the police.")[0].dep == "dobj"


def test_every_role_gets_the_same_verbs(nlp):
    clozes = typed(nlp, "Tom met Ida. He ___ her a ring.") + typed(nlp, "Tom ___ to the shop.")
    assert [cloze.dep for cloze in clozes] == ["nsubj", "dative", "dobj", "nsubj", "prep_to"]
    assert verbs(clozes[0]) == verbs(clozes[1]) == verbs(clozes[2])
    assert "give" in verbs(clozes[1])[:3] and "go" in verbs(clozes[4])[:3]
    assert {candidate.dep for candidate in clozes[4].candidates} == {"prep_to"}


def test_evidence_has_the_words_beside_the_events(nlp):
    pay = next(c for c in typed(nlp, BILL)[0].candidates if c.verb == "pay")
    words, event, *_ = pay.evidence
    assert (words.source, words.events, event.source) == ("words", (), "events")
    assert event.events[0][0] in ("order", "eat", "leave") and words.weight > event.weight > 0


def test_filters_apply_only_when_they_are_set(nlp):
    text = "Tom went to the bank. Then he ___ to the shop."
    assert "go" in verbs(typed(nlp, text)[0])
    assert "go" not in verbs(typed(nlp, text, repeats=False)[0])
    assert "go" not in verbs(typed(nlp, text, stop_verbs="go")[0])
    plain, telling = (typed(nlp, text, specificity=power)[0].candidates[0] for power in (0, 0.5))
    assert plain.verb == "go" and plain.score > 1.2 * telling.score


@pytest.mark.parametrize("options", [{"reader": False}, {"ranker": "bigram"}, {"ranker": "arm"}])
def test_the_chain_alone_ranks_without_the_reader_or_for_a_named_count_ranker(nlp, options):
    cloze, model = typed(nlp, BILL, **options)[0], nlp.get_pipe("script_model").model
    ranker = options.get("ranker", "learned")
    options_of_gap = {"dep": "nsubj", "ranker": ranker, **UNFILTERED, "top": 10}
    plain = model.predict(cloze.chain.events, cloze.position, **options_of_gap)
    assert verbs(cloze) == [candidate.verb for candidate in plain]
    assert [c.score for c in cloze.candidates] == pytest.approx([c.score for c in plain], rel=1e-4)
    assert (cloze.candidates[0].form is None) == ("reader" in options)


def test_the_reader_serves_a_model_of_ones_own(nlp):
    model = ScriptModel.train([chain("order eat zorp leave")] * 3, rankers=["bigram"])
    forms = [candidate.form for candidate in typed(nlp, BILL, model)[0].candidates]
    assert {"paid", "zorped"} <= {*forms}


def test_scores_are_probabilities(nlp):
    scores = [candidate.score for candidate in typed(nlp, BILL, top=9999)[0].candidates]
    assert scores == sorted(scores, reverse=True) and sum(scores) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("reader", [True, False])
def test_the_work_grows_in_line_with_a_chains_gaps(nlp, monkeypatch, reader):
    read, score = [], LearnedRanker.score
    monkeypatch.setattr(
        LearnedRanker, "score", lambda self, asked: read.append(asked.events) or score(self, asked)
    )
    predictor = TextPredictor(nlp.get_pipe("script_model").model, PredictionOptions(reader=reader))
    gaps = [GapInChain(place * 10, "nsubj", 1) for place in range(100)]
    text = GappedText(["She", "___", "."], [GappedChain([Event("sing", "nsubj")] * 1000, gaps)])
    assert len([*predictor.gaps([text])]) == 100
    assert 100 < sum(map(len, read)) <= 100 * 2 * LearnedRanker.reach


def test_wrong_options_are_refused_at_once():
    with pytest.raises(narrative_spacy.NarrativeError, match="top must be a count"):
        PredictionOptions(top=-1)
