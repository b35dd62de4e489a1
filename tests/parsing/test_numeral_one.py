import pytest


@pytest.mark.parametrize(
    "text",
    [
        "CHAPTER I\n\nTom ran home.",
        "Part I\n\nTom ran home.",
        "I\n\nTom ran home.",
        "Charles I ruled England. Parliament tried Charles I and beheaded him.",
        "World War I began in 1914. Tom fought in it.",
        "Queen Elizabeth I never married. The Phase I trial failed.",
    ],
)
def test_a_numeral_is_no_character(nlp, text):
    doc = nlp(text)
    assert [section.narrator for section in doc._.sections] == [None]
    assert "I" not in [chain.name for chain in doc._.event_chains]


def test_a_ruler_keeps_the_events(nlp):
    charles = nlp("Charles I ruled England. He lost the war.")._.event_chains[0]
    assert [event.verb for event in charles.events] == ["rule", "lose"]


def test_a_numeral_does_not_join_the_narrator(nlp):
    [section] = nlp("CHAPTER I\n\nI woke, and I dressed.")._.sections
    assert [mention.start for mention in section.narrator.mentions] == [3, 7]


@pytest.mark.parametrize(
    "text",
    [
        "With Charles I went to town.",
        "After the War I sold it.",
        "In class I fell asleep.",
        "In Class I slept.",
        "I had two aunts. Mary I loved.",
        "King Charles I came. I told Charles I would stay.",
    ],
)
def test_the_pronoun_after_a_noun_stays_one(nlp, text):
    mentions = nlp(text)._.sections[0].narrator.mentions
    assert (mentions[-1].text, mentions[-1].start_char) == ("I", text.rindex("I "))
