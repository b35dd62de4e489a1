import json
import textwrap

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from narrative_spacy import NarrativeError
from narrative_spacy.parsing.hardware import Hardware
from narrative_spacy.parsing.repairs import tree_of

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


# From a width of 77, each line is a whole sentence, which is how unwrapped paragraphs look.
@settings(max_examples=20)
@given(width=st.integers(12, 76), newline=st.sampled_from(["\n", "\r\n", "\r", "\n  "]))
def test_wrapping_changes_no_chain(nlp, width, newline):
    text = newline.join(textwrap.wrap(STORY, width, break_long_words=False))
    doc = nlp(text)
    assert doc.text == text
    assert events(doc) == events(nlp(STORY))
    for chain in doc._.event_chains:
        for event in chain.events:
            assert text[event.token.idx :].startswith(event.form)


PARTS = [*"ab I.\n\r\t_\"“'-—\u200b\ufeff\xa0\xadéﬁ", "[1]", "___", "Mr. ", "-\n", "TO GO "]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PARTS), max_size=30).map("".join))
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


def verbs(doc):
    return {c.name: [f"{e.verb}/{e.dep}" for e in c.events] for c in doc._.event_chains}


@pytest.mark.parametrize(
    ("typeset", "clean"),
    [
        ("Tom stole a pie and disap-\npeared.", "Tom stole a pie and disappeared."),
        ("The mer\xadchant ﬁlled a jug. He\u200b ﬂed.", "The merchant filled a jug. He fled."),
        ("The duke hired Marlow,[4] who betrayed him.", "The duke hired Marlow, who betrayed him."),
        ("Ida sang.\n\n[Illustration: Ida runs]\n\nShe left.", "Ida sang.\n\nShe left."),
    ],
)
def test_typesetting_changes_no_word_and_no_chain(nlp, typeset, clean):
    doc, expected = nlp(typeset), nlp(clean)
    stored = Doc(spacy.blank("en").vocab).from_bytes(doc.to_bytes())
    assert doc.text == typeset
    assert verbs(doc) == verbs(expected) != {}
    for field in ("text", "lower", "lemma", "head", "spaced", "paragraph"):
        assert getattr(tree_of(stored), field) == getattr(tree_of(expected), field)


def test_a_broken_word_spans_all_its_tokens(nlp):
    doc = nlp("The mer-\nchant left.")
    tree = tree_of(doc)
    assert doc[tree.index[0] : tree.end[1]].text == "The mer-\nchant"


def test_a_blanked_name_is_no_gap(nlp):
    doc = nlp("Mrs. ____ opened the door for Colonel ____.")
    assert verbs(doc)["Mrs. ____"] == ["open/nsubj"]
    assert {cloze.token for cloze in doc._.cloze_predictions} == {None}


def test_a_headline_is_a_sentence_with_events(nlp):
    doc = nlp("DORLAND TO BUY CABLE MAKER\n  Dorland said it signed an agreement.")
    assert next(doc.sents).text.strip() == "DORLAND TO BUY CABLE MAKER"
    assert [e.verb for e in doc._.event_chains[0].events] == ["buy", "say", "sign"]


def test_tokens_that_the_user_made_are_tidied_too(nlp):
    doc = nlp(Doc(nlp.vocab, "Dunn [ 3 ] ﬁlled the jug .".split()))
    assert len(doc) == 8
    assert verbs(doc) == {"Dunn": ["fill/nsubj"], "jug": ["fill/dobj"]}


def test_merging_phrases_loses_no_event(nlp):
    doc = nlp("The old king called his youngest daughter. The wind shook a house.")
    before = list(verbs(doc).values())
    with doc.retokenize() as retokenizer:
        for phrase in list(doc.noun_chunks):
            retokenizer.merge(phrase)
    assert list(verbs(nlp(doc)).values()) == before
    assert len(before) == 4


@pytest.mark.parametrize(
    "text",
    [
        "Tom sang. He left the cafe\u0301.",
        '<p class="a">Tom <b>sang</b>.<br/>He left the café.</p>&nbsp;',
        "\x1b[32mTom sang. He left the café.\x1b[0m",
        "Tom sang. He left the café.\0",
    ],
)
def test_accents_and_leftover_markup_change_no_chain(nlp, text):
    chains = nlp(text)._.event_chains
    assert [(chain.name, [event.verb for event in chain.events]) for chain in chains] == [
        ("Tom", ["sing", "leave"]),
        ("café", ["leave"]),
    ]


@pytest.mark.parametrize("marks", ["„“", "»«", "«»", "›‹", "「」"])
def test_foreign_quotation_marks_are_parsed_like_english_ones(nlp, marks):
    text = "{}Go home,{} said the king. {}I will.{}"
    straight = "''" if marks == "›‹" else '""'
    found, expected = (nlp(text.format(*pair * 2)) for pair in (marks, straight))
    assert [(t.tag_, t.dep_, t.head.i) for t in found] == [
        (t.tag_, t.dep_, t.head.i) for t in expected
    ]
    assert tree_of(found).text[0] == marks[0]


def test_a_gap_that_is_one_token_is_filled(nlp):
    doc = nlp(Doc(nlp.vocab, "She ___ the bill .".split()))
    assert [cloze.dep for cloze in doc._.cloze_predictions] == ["nsubj", "dobj"]
