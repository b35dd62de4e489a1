import json
import textwrap

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from narrative_spacy import NarrativeError
from narrative_spacy.parsing.hardware import Hardware

STORY = (
    "The well-known miller called his daughter--she was spinning--and blessed her. "
    "“I won't stay,” said Ida Brandt, and she sold the mill."
)


def annotations(doc):
    return [(t.text, t.tag_, t.pos_, t.lemma_, str(t.morph), t.dep_, t.head.i) for t in doc]


def events(doc):
    return [
        (chain.name, [(event.token.text, event.dep) for event in chain.events])
        for chain in doc._.event_chains
    ]


def test_tidy_text_gets_the_stock_annotations(nlp, root):
    lines = (root / "data/samples/stories.jsonl").read_text().splitlines()
    texts = [json.loads(line)["text"] for line in lines]
    texts += ["There was a fox. Let's go, I'm gonna run. It ain't far, y'all.", STORY]
    stock = spacy.load("en_core_web_md", exclude=["ner"])
    assert list(map(annotations, nlp.pipe(texts))) == list(map(annotations, stock.pipe(texts)))


@settings(max_examples=20)
@given(width=st.integers(12, 80), newline=st.sampled_from(["\n", "\r\n", "\r", "\n  "]))
def test_wrapping_changes_no_chain(nlp, width, newline):
    text = newline.join(textwrap.wrap(STORY, width, break_long_words=False))
    doc = nlp(text)
    assert doc.text == text
    assert events(doc) == events(nlp(STORY))
    for chain in doc._.event_chains:
        for event in chain.events:
            assert text[event.token.idx :].startswith(event.form)


@given(st.text(st.sampled_from("ab I.\n\r\t_\"“'-\u200b\ufeff\xa0é"), max_size=40))
def test_any_text_comes_back_whole(nlp, text):
    doc = nlp(text)
    assert doc.text == text
    assert len(doc._.cloze_predictions) >= len(doc._.event_chains)


def test_preset_sentences_are_kept(nlp):
    words = "Tom ran . Ann hid".split()
    doc = nlp(Doc(nlp.vocab, words, sent_starts=[True, False, False, False, True]))
    assert [sentence.start for sentence in doc.sents] == [0, 4]


def test_a_paragraph_ends_a_sentence(nlp):
    assert [s.text.strip() for s in nlp("The Fox\n\nran away").sents] == ["The Fox", "ran away"]


def test_a_name_keeps_its_line_break():
    nlp = spacy.blank("en")
    nlp.add_pipe("narrative_parser", config={"entities": True})
    assert [ent.text for ent in nlp("I met Barack\nObama.\n").ents] == ["Barack\nObama"]


def test_a_wrong_precision_is_named():
    with pytest.raises(NarrativeError, match="not 'half'"):
        Hardware(transformer=True, precision="half", gpu=False)
