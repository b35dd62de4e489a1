import pytest

from narrative_spacy.english.event_wording import event_wording


@pytest.mark.parametrize(
    ("event", "details", "words"),
    [
        ("greet/nsubj", {}, "greets"),
        ("greet/dobj", {"object": "she"}, "is greeted"),
        ("pay/nsubj", {"object": "bill"}, "pays bill"),
        ("give/nsubj", {"particle": "up", "negated": True}, "does not give up"),
        ("take/dobj", {"particle": "away", "negated": True}, "is not taken away"),
        ("overtake/dobj", {}, "is overtaken"),
        ("co-write/dobj", {}, "is co-written"),
        ("relay/dobj", {}, "is relayed"),
        ("admit/dobj", {}, "is admitted"),
        ("hurt/dobj", {}, "is hurt"),
        ("be/nsubj", {}, "is"),
        ("give/dative", {}, "is given something"),
        ("go/prep_with", {"gender": "she"}, "someone goes with her"),
        ("run/prep_out_of", {}, "someone runs out of them"),
        ("pay/iobj", {}, "pay/iobj"),
    ],
)
def test_an_event_is_worded_from_its_characters_side(event, details, words):
    assert event_wording(*event.split("/"), **details) == words
