"""Who "I", "you" and "we" are in transcripts, reports and prose that addresses its reader."""

import pytest

FILLER = "The river rose and the fields were under water for many days. " * 30


def events(doc):
    return {chain.name: [f"{e.verb}/{e.dep}" for e in chain.events] for chain in doc._.event_chains}


def verbs_with(doc, verb):
    """The verbs of the chain that is the subject of `verb`."""
    [chain] = [
        c for c in doc._.event_chains if (verb, "nsubj") in [(e.verb, e.dep) for e in c.events]
    ]
    return [event.verb for event in chain.events]


@pytest.mark.parametrize("label", ["{}:", "[18:02] {}:", "{} (0:42):", "<{}>"])
@pytest.mark.parametrize("names", [("HOLLIS", "PRICE"), ("mark", "bob"), ("Doctor", "Speaker 2")])
def test_a_turn_is_a_quote_of_its_speaker(nlp, label, names):
    one, two = names
    lines = [(one, "I signed the lease."), (two, "You cheated me."), (one, "I apologized.")]
    doc = nlp("\n".join(f"{label.format(name)} {speech}" for name, speech in lines))
    assert [(quote.speaker.name, quote.span.text) for quote in doc._.quotes] == lines
    assert [quote.addressee.name for quote in doc._.quotes] == [two, one, two]
    assert events(doc) == {
        one: ["sign/nsubj", "cheat/nsubj", "apologize/nsubj"],
        two: ["cheat/dobj"],
        "lease": ["sign/dobj"],
    }


def test_a_cue_is_the_character_of_the_action_and_no_heading(nlp):
    blocks = ["EXT. PIER - DAY", "Gordon lights a pipe.", "GORDON", "I lost my boat.", "He coughs."]
    doc = nlp("\n\n".join([*blocks, "GORDON", "I borrowed another."]))
    assert verbs_with(doc, "lose") == ["light", "lose", "cough", "borrow"]
    assert "GORDON" not in [section.title for section in doc._.sections]


def test_a_scene_heading_has_no_events(nlp):
    doc = nlp("EXT. BURNING HOUSE - DAY\n\nJUNE\n(shouting)\nI waited.")
    assert events(doc) == {"JUNE": ["wait/nsubj"]}


def test_labels_are_different_people_unless_the_first_introduces_the_second(nlp):
    doc = nlp("ANN HOLT: I rowed.\nMR. HOLT: I swam.\nANN: I won.\nMR. HOLT: I lost.")
    assert (verbs_with(doc, "row"), verbs_with(doc, "swim")) == (["row", "win"], ["swim", "lose"])


def test_you_is_the_speaker_who_is_called_or_who_answers(nlp):
    doc = nlp("Ann: I cooked.\nTom: I ate.\nEva: Ann, you lied. Tom, you helped.\nTom: I tried.")
    assert verbs_with(doc, "cook") == ["cook", "lie"]
    assert verbs_with(doc, "eat") == ["eat", "help", "try"]
    doc = nlp("Ann: I cooked.\nTom: Mhm.\nEva: Did you bake?\nAnn: I tried.")
    assert verbs_with(doc, "cook") == ["cook", "bake", "try"]


def test_you_in_a_long_answer_is_nobody_present(nlp):
    doc = nlp(f"Q: I wonder. How did it go?\nA: {FILLER}If you swim, you drown.\nQ: I see.")
    assert verbs_with(doc, "swim") == ["swim", "drown"]


def test_a_third_person_is_not_the_last_speaker(nlp):
    doc = nlp("Tom: I hired a builder.\nBill: I know.\nAnn: He stole the tiles.\nTom: I heard.")
    assert {"know", "hear"}.isdisjoint(verbs_with(doc, "steal"))


def test_speech_is_reported_without_marks(nlp):
    doc = nlp("Ann: I called my brother. He said, I sold the car.\nTom: I know.\nAnn: I cried.")
    assert verbs_with(doc, "sell") == ["call", "say", "sell"]


def test_let_us_is_a_we(nlp):
    assert verbs_with(nlp("We rested. Let's swim."), "swim") == ["rest", "swim"]


def test_the_reader_is_one_you_throughout(nlp):
    doc = nlp(f"First you dig a trench. {FILLER}Then you fill it.")
    assert verbs_with(doc, "dig") == ["dig", "fill"]


def test_those_quoted_in_a_report_do_not_share_a_we(nlp):
    doc = nlp(
        '"We closed the plant in the spring of last year," Ann Holt said.\n\n'
        '"We protested at the gates for the whole of that summer," Tom Reed said.'
    )
    assert verbs_with(doc, "close") == ["close"]
    assert [quote.addressee for quote in doc._.quotes] == [None, None]


def test_a_speech_of_several_paragraphs_takes_the_tag_at_its_end(nlp):
    doc = nlp('Ann frowned.\n\n"I sold the farm.\n\n"I bought a ship," said Tom.')
    assert [quote.speaker.name for quote in doc._.quotes] == ["Tom", "Tom"]


@pytest.mark.parametrize("order", ["Make haste", "Fetch the lamp", "Come and see", "I lost my bag"])
def test_a_name_after_an_order_is_not_its_object(nlp, order):
    doc = nlp(f'"{order}, Heathcliff!" cried Nelly. Heathcliff hurried.')
    assert events(doc)["Heathcliff"] == ["hurry/nsubj"]
