"""Who speaks to whom. Each test needs one stage of `coref/dialogue/`."""

import pytest

from narrative_spacy.coref.dialogue.speakers import in_reading_order
from narrative_spacy.coref.dialogue.turns import Dialogue
from narrative_spacy.coref.entities import Entities
from narrative_spacy.coref.mentions import find_mentions
from narrative_spacy.parsing.repairs import tree_of


def turns_of(nlp, text):
    tree = tree_of(nlp(text))
    return Dialogue(tree, Entities(find_mentions(tree))).turns


def speakers(doc):
    return [quote.speaker and quote.speaker.name for quote in doc._.quotes]


@pytest.mark.parametrize(
    ("text", "speaker", "hearer"),
    [
        ("“I am ill,” said the king to his daughter.", "king", "daughter"),
        ("“Are you ill?” Ann asked him.", "ann", "he"),
        ("“I am here,” came her mother's voice.", "mother", None),
        ("The king turned and said to the cook, “I am ill.”", "king", "cook"),
        ("“I sold the farm. Yours truly, Ann”", "ann", None),
    ],
)
def test_a_tag_or_a_signature_names_the_parts(nlp, text, speaker, hearer):
    [turn] = turns_of(nlp, text)
    assert (turn.tag.speaker.key, turn.tag.hearer and turn.tag.hearer.key) == (speaker, hearer)


@pytest.mark.parametrize(
    ("speech", "called"),
    [("Come here, Tom.", "tom"), ("Mother, I am ill.", "mother"), ("Tom, who is ill, left.", None)],
)
def test_a_vocative(nlp, speech, called):
    [turn] = turns_of(nlp, f"“{speech}”")
    assert (turn.vocative and turn.vocative.key) == called


@pytest.mark.parametrize(
    ("text", "quotes_per_turn"),
    [
        ("“Yes,” said Tom, “I will.”", [2]),
        ("“Yes,” said Tom, and Ann answered, “I will not.”", [1, 1]),
        ("“I left.\n\n“I came back.”\n\n“I know.”", [2, 1]),
        ("Rain fell.\n\n“I am ill.” He sat down. “I must rest.”\n\n“I know.”", [2, 1]),
    ],
)
def test_quotations_are_grouped_into_turns(nlp, text, quotes_per_turn):
    assert [len(turn.quotes) for turn in turns_of(nlp, text)] == quotes_per_turn


def test_the_network_gives_untagged_turns_to_the_two_people_in_turn(nlp):
    doc = nlp(
        "Ann met Tom.\n\n“Where were you?” asked Ann.\n\n“I slept,” said Tom.\n\n"
        "“Did you eat? I cooked.”\n\n“No, I forgot.”"
    )
    assert speakers(doc) == ["Ann", "Tom", "Ann", "Tom"]
    assert [quote.addressee.name for quote in doc._.quotes] == ["Tom", "Ann", "Tom", "Ann"]
    tom = doc._.quotes[1].speaker
    assert {"sleep", "eat", "forget"} <= {event.verb for event in tom.events}


@pytest.mark.parametrize("marks", ["„“", "‚‘", "»«", "›‹", "‹›", "「」", "『』", ("—", "")])
def test_speech_in_other_conventions_has_its_speakers(nlp, marks):
    doc = nlp("{0}I am ill,{1} said Ann.\n\n{0}I know,{1} said Tom.".format(*marks))
    assert speakers(doc) == ["Ann", "Tom"]
    assert [section.narrator for section in doc._.sections] == [None]


@pytest.mark.parametrize(
    ("text", "name", "mention"),
    [
        ("“You sing well, Ned,” said Ann to the sailor. The sailor bowed.", "sailor", "Ned"),
        ("“We sang,” said the children.", "children", "We"),
    ],
)
def test_a_vocative_joins_the_hearer_and_we_a_plural_speaker(nlp, text, name, mention):
    chain = next(c for c in nlp(text)._.event_chains if mention in [m.text for m in c.mentions])
    assert any(name in each.text for each in chain.mentions)


def test_whoever_answers_is_the_unknown_person_who_was_addressed(nlp):
    tree = tree_of(nlp("“You knocked,” said Ann.\n\n“I lost my way,” said a stranger."))
    dialogue = Dialogue(tree, Entities(find_mentions(tree)))
    for _ in in_reading_order(dialogue, lambda *options: 0):  # a network that chooses nobody
        pass
    question, answer = dialogue.turns
    assert question.hearer.current is answer.speaker.current
