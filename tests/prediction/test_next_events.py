import pytest

from narrative_spacy import ScriptModel
from narrative_spacy.components.script_model import ScriptModelComponent
from tests import naive
from tests.naive import chain

UNFILTERED = {"repeats": True, "stop_verbs": (), "specificity": 0, "top": 9999}
BILL = "Nina ordered soup and ate it. The waiter brought the bill."
THEFT = "Outside, a thief snatched a purse and ran. A policeman chased him."


def scores(nlp, text):
    return {guess.verb: guess.score for guess in nlp(text)._.cloze_predictions[0].candidates[::-1]}


def predict(nlp, model, text, **options):
    """The candidates of the text's first chain."""
    component = ScriptModelComponent("script_model", model=None, **options)
    component.model = model
    return component(nlp(text, disable=["script_model"]))._.cloze_predictions[0].candidates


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


def test_a_character_is_read_in_its_own_last_scene(nlp):
    def nina(text):
        [cloze] = [cloze for cloze in nlp(text)._.cloze_predictions if cloze.chain.name == "Nina"]
        return {(guess.verb, guess.dep, guess.object): guess.score for guess in cloze.candidates}

    for text in (f"{BILL}\n\n{THEFT}", f"{THEFT}\n\n{BILL}"):
        assert nina(text) == pytest.approx(nina(BILL), rel=1e-3)


@pytest.mark.xfail(strict=True, reason="the resolver takes Nina for the policewoman")
def test_a_name_in_a_new_scene_is_a_new_character(nlp):
    doc = nlp(f"{THEFT.replace('policeman', 'policewoman')}\n\n{BILL}")
    [nina] = [chain for chain in doc._.event_chains if chain.name == "Nina"]
    assert [event.verb for event in nina.events] == ["order", "eat"]


@pytest.mark.xfail(strict=True, reason="the bundled model expects a diner to drink first")
def test_the_demos_diner_pays_or_leaves(nlp, root):
    doc = nlp((root / "data/samples/restaurant.txt").read_text("utf-8"))
    assert doc._.cloze_predictions[0].candidates[0].verb in ("pay", "leave")


def test_the_words_share_out_only_what_the_reader_can_guess(nlp):
    model = ScriptModel.train(
        [chain("order eat pay zorp"), chain("order eat sing")] * 3, rankers=["bigram"]
    )
    found = predict(nlp, model, BILL, **UNFILTERED)
    scores = {candidate.verb: candidate.score for candidate in found}
    assert sum(scores.values()) == pytest.approx(1, abs=1e-3)
    other = predict(nlp, model, "Nina ordered a microphone and ate it.", **UNFILTERED)
    assert [c.score for c in other if c.verb == "zorp"] == pytest.approx([scores["zorp"]])


def test_the_words_are_named_as_evidence(nlp, model):
    for reader, sources in ((True, {"words", "events"}), (False, {"events"})):
        found = predict(nlp, model, BILL, reader=reader)
        assert {reason.source for guess in found for reason in guess.evidence} == sources


@pytest.mark.parametrize("options", [{"reader": False}, {"ranker": "bigram"}])
def test_the_chain_alone_ranks_without_the_reader_or_for_a_named_count_ranker(nlp, model, options):
    found, ranker = predict(nlp, model, BILL, **options, **UNFILTERED), options.get("ranker")
    alone = model.predict(nlp(BILL)._.event_chains[0], ranker=ranker, **naive.UNFILTERED)
    assert [(c.verb, c.dep, c.object) for c in found[:10]] == [
        (c.verb, c.dep, None) for c in alone[:10]
    ]
    assert [c.score for c in found[:10]] == pytest.approx([c.score for c in alone[:10]], rel=1e-3)


def test_a_batch_gives_what_each_text_gets_alone(nlp):
    def scored(doc):
        return [guess.score for cloze in doc._.cloze_predictions for guess in cloze.candidates]

    texts = [BILL, "", "Tom fell in the river", "Hello!", THEFT * 6, "She ___ it. He ran."]
    for text, together in zip(texts, nlp.pipe(texts), strict=True):
        assert scored(together) == pytest.approx(scored(nlp(text)), rel=1e-3)


@pytest.mark.parametrize("settings", [{}, {"particles": True}, {"roles": "dobj"}])
def test_a_model_of_counts_keeps_its_own_events(nlp, settings):
    chains = [[*chain("order eat pay zorp"), ("seat", "dobj"), ("seat", "dobj")]] * 3
    found = predict(nlp, ScriptModel.train(chains, rankers=["bigram"], **settings), BILL)
    expected = {"seat"} if "roles" in settings else {"pay", "zorp", "seat"}
    assert {candidate.verb for candidate in found} == expected
