import pytest

import narrative_spacy

DINNER = "Nina ordered soup. She ate it. "


def objects(nlp, text):
    guesses = nlp(text)._.cloze_predictions[0].candidates
    return {guess.verb: guess.object for guess in guesses if guess.dep == "nsubj"}


def last_expectedness(nlp, ending):
    return nlp(DINNER + ending)._.event_chains[0].events[-1].expectedness


def test_the_texts_own_things_come_first(nlp):
    assert objects(nlp, DINNER + "The waiter brought her the bill.")["pay"] in ("bill", "waiter")
    listing_all = narrative_spacy.load(top=0)
    for thing in ("jacket", "dress"):
        text = f"Ida bought a {thing}. It did not fit her."
        assert objects(listing_all, text)["return"] == thing


def test_only_a_subject_has_an_object_and_never_itself(nlp):
    for cloze in nlp("A thief stole a purse. The police chased him.")._.cloze_predictions:
        for guess in cloze.candidates:
            assert guess.object != cloze.chain.name
            assert guess.object is None or guess.dep == "nsubj"


def test_a_typed_gap_has_the_object_that_was_typed(nlp):
    nina, bill = nlp("Nina ___ the bills.")._.cloze_predictions
    assert {guess.object for guess in nina.candidates} == {"bill"}
    assert {guess.object for guess in bill.candidates} == {None}
    assert nlp("Nina ___ loudly.")._.cloze_predictions[0].candidates[0].object is None


@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        ("She paid the bill.", "She paid the moon."),
        ("She paid the bill.", "She did not pay the bill."),
        ("She drank her coffee.", "She drank her chair."),
    ],
)
def test_expectedness_reads_the_object_and_the_negation(nlp, usual, odd):
    assert last_expectedness(nlp, usual) > last_expectedness(nlp, odd) + 1


def test_an_unknown_object_changes_nothing():
    model = narrative_spacy.ScriptModel.load(narrative_spacy.defaults.BUNDLED_MODEL)
    plain, unknown = (narrative_spacy.Event("pay", "nsubj", object=o) for o in (None, "zorp"))
    assert model.expectedness([plain]) == model.expectedness([unknown])
