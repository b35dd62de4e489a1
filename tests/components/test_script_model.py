import math
import warnings

import pytest
import spacy
from spacy.training import Example

import narrative_spacy
from narrative_spacy import ScriptModel
from tests.naive import chain

STORY = "Nina ordered soup. She ate it. She stabbed the cook. She ran to the river."


def test_expectedness_is_surprise_less_rarity(nlp):
    events, model = nlp(STORY)._.event_chains[0].events, nlp.get_pipe("script_model").model
    without_objects = model.expectedness_of([events], [model.surprise(events)], reader=False)[0]
    found = model.expectedness(events)
    for event, bits in zip(events, without_objects, strict=True):
        share = model.vocabulary.probabilities[model.vocabulary.ids[event.verb, event.dep]]
        assert bits == pytest.approx(math.log2(2**-event.surprise / share), abs=1e-4)
    assert found[1] > 2 > 0 > found[2]
    assert [event.expectedness for event in events] == pytest.approx(found, abs=1e-4)


def test_the_model_can_be_read_and_replaced(nlp):
    blank = spacy.blank("en")
    component = blank.add_pipe("script_model", config={"ranker": "bigram"})
    assert len(component.model.vocabulary) > 1000
    component.model = ScriptModel.train([chain("eat zorp")], rankers=["bigram"])
    doc = component(nlp("Nina ate.", disable=["script_model"]))
    assert [guess.verb for guess in doc._.cloze_predictions[0].candidates] == ["zorp"]


def test_update_says_what_to_call_unless_the_texts_are_learned():
    nlp = narrative_spacy.load()
    old, new = (Example.from_dict(nlp.make_doc(text), {}) for text in (STORY, "Tom ran and hid."))
    nlp.config["initialize"]["components"] = {"script_model": {"settings": {"rankers": ["bigram"]}}}
    nlp.initialize(lambda: [old])
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        nlp.update([old])
    with pytest.warns(UserWarning, match=r"call nlp\.initialize"):
        nlp.update([old, new])


def test_pipe_reads_one_batch_at_a_time(nlp):
    docs = iter(list(nlp.pipe(["Tom ran."] * 5, disable=["script_model"])))
    next(nlp.get_pipe("script_model").pipe(docs, batch_size=2))
    assert len(list(docs)) == 3


def test_an_error_handler_loses_only_the_failing_doc(nlp):
    blank, failed = spacy.blank("en"), []
    blank.add_pipe("script_model")
    blank.set_error_handler(lambda name, _, docs, error: failed.extend(doc.text for doc in docs))
    docs = [nlp("Tom ran."), blank.make_doc("No chains."), nlp("Ida hid.")]
    assert [doc.text for doc in blank.pipe(docs)] == ["Tom ran.", "Ida hid."]
    assert failed == ["No chains."]


@pytest.mark.parametrize("texts", [[], [""], ["Hello."], ["Tom ran.", "Ida hid."]])
def test_scores_are_none_where_there_is_nothing_to_test(nlp, texts):
    scores = nlp.evaluate([Example.from_dict(nlp.make_doc(text), {}) for text in texts])
    assert [scores[f"cloze_{name}"] for name in ("mrr", "recall@50", "average_rank")] == [None] * 3
