"""The reader must not damage a model of its own kind of text. The texts are model-written."""

from itertools import product

import pytest

from narrative_spacy import ScriptModel
from narrative_spacy.components.script_model import ScriptModelComponent
from tests.naive import chain

UNFILTERED = {"repeats": True, "stop_verbs": (), "specificity": 0}
ROUTINES = ["open scan label shelve", "weigh seal stamp dispatch", "check rinse dry stack"]
PAST = {"scan": "scanned", "label": "labelled", "shelve": "shelved", "dry": "dried"}


def past(verb):
    return PAST.get(verb, f"{verb}ed")


def clozes(nlp, text, model, **options):
    component = ScriptModelComponent("script_model", model=None, **options)
    component.model = model
    return component(nlp(text, disable=["script_model"]))._.cloze_predictions


def verbs(cloze):
    return [candidate.verb for candidate in cloze.candidates]


@pytest.fixture(scope="module", params=["learned", "arm", "bigram", "pmi"])
def warehouse(request, tmp_path_factory):
    """A stored model, which has only its counts to say what its corpus was like."""
    options = {"learned": {"vectors": None, "rounds": 4}}
    corpus = [chain(routine) for routine in ROUTINES] * 100
    folder = tmp_path_factory.mktemp("warehouse") / "model"
    ScriptModel.train(corpus, rankers=[request.param], options=options).save(folder)
    return ScriptModel.load(folder)


def test_a_narrow_model_keeps_its_next_events(nlp, warehouse):
    for routine, filters in product(ROUTINES, ({}, UNFILTERED)):
        text = " ".join(f"She {past(verb)} the box." for verb in routine.split()[:2])
        default = clozes(nlp, text, warehouse, **filters)[0]
        alone = clozes(nlp, text, warehouse, reader=False, **filters)[0]
        assert verbs(default) == verbs(alone) != []


def test_a_narrow_model_keeps_its_typed_gaps(nlp, warehouse):
    for routine in ROUTINES:
        first, second, third, last = routine.split()
        text = f"She {past(first)} it. She {past(second)} it. She ___ a cup. She {past(last)} it."
        default, alone = (clozes(nlp, text, warehouse, reader=on)[0] for on in (True, False))
        assert default.dep == "nsubj"
        assert verbs(default).index(third) <= verbs(alone).index(third)


def test_a_narrow_model_leaves_other_text_to_the_reader(nlp, warehouse):
    text = "Nina ordered soup and ate it. Then she ___ the bill and left."
    assert verbs(clozes(nlp, text, warehouse)[0])[0] == "pay"
    text = "Tom was thirsty. He ___ a glass of water."
    assert verbs(clozes(nlp, text, warehouse)[0])[0] == "drink"


def test_a_tiny_model_leaves_a_typed_gap_to_the_reader(nlp):
    model = ScriptModel.train([chain("order eat leave")] * 3, rankers=["arm"])
    text = "Nina ordered soup and ate it. Then she ___ the bill and left."
    assert verbs(clozes(nlp, text, model)[0])[0] == "pay"


def test_a_mixtures_scores_are_probabilities(nlp, warehouse):
    text = "She opened the box. She ___ it."
    scores = [c.score for c in clozes(nlp, text, warehouse, top=9999)[0].candidates]
    assert sum(scores) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("ending", ["She ___ it.", "She ran."])
def test_naming_the_default_ranker_changes_nothing(nlp, warehouse, ending):
    text = f"She opened the box. {ending}"
    named = clozes(nlp, text, warehouse, ranker=warehouse.default_ranker)
    assert [c.candidates for c in named] == [c.candidates for c in clozes(nlp, text, warehouse)]


@pytest.mark.parametrize("ending", ["", " She ___."])
def test_a_chain_of_unknown_events_has_only_the_readers_candidates(nlp, warehouse, ending):
    text = f"Tom opened it. Ida sang. She danced.{ending}"
    alone, default = (
        {cloze.chain.name: cloze for cloze in clozes(nlp, text, warehouse, reader=reader)}
        for reader in (False, True)
    )
    assert verbs(alone["Ida"]) == [] != verbs(alone["Tom"])
    reasons = [reason for guess in default["Ida"].candidates for reason in guess.evidence]
    assert {reason.source for reason in reasons} == {"words"}
