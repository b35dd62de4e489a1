"""Which lines start with a speaker's label, and how far each turn goes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy.parsing.speaker_labels import find_labels

SPEECHES = ["Did you sell the boat?", "I sold it.", "You promised me.", "I needed the money."]


def turns(text):
    return [
        (text[each.name_start : each.name_end], text[each.speech_start : each.speech_end].strip())
        for each in find_labels(text)
    ]


@pytest.mark.parametrize("line_end", ["\n", "\n\n", "\r\n", "\r\n\r\n"])
@pytest.mark.parametrize(
    ("form", "names"),
    [
        ("{}: {}", ("MR. OKAFOR", "THE WITNESS")),
        ("{}: {}", ("Speaker 1", "Speaker 2")),
        ("{}: {}", ("Q", "A")),
        ("{}. {}", ("Q", "A")),
        ("{}. {}", ("ALGERNON", "LADY BRACKNELL")),
        ("**{}:** {}", ("Mrs. Tandy", "Émile van Dam")),
        ("{} (by phone): {}", ("Ann", "Tom")),
        ("[18:02] {}: {}", ("mira", "hannah.o")),
        ("{} (11:02): {}", ("dex", "olu")),
        ("12/03/2024, 6:02\u202fpm - {}: {}", ("Tom B", "Soo-jin")),
        ("[3/12/24, 18:02:11] {}: {}", ("+44 7700 900123", "Ann 🌸")),
        ("[09:14] <{}> {}", ("Thorn", "pixelmoth")),
        ("{}  0:42\n{}", ("Ann Holt", "Tom Reed")),
        ("{} — Today at 9:15 PM\n{}", ("ann", "tom")),
        ("{}:\n{}", ("Ann", "Tom")),
        ("    {} (CONT'D)\n  (softly)\n  {}", ("WALT", "DR. McCOY")),
    ],
)
def test_forms_of_label(form, names, line_end):
    expected = list(zip(names * 2, SPEECHES, strict=True))
    text = line_end.join(form.format(*turn) for turn in expected)
    assert turns(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Note: I left early.\nWarning: you may slip.\nNote: we tried.",
        "From: Ann\nTo: Tom\nSubject: Can you come?\n\nI miss you.\n\nPS: I sold it.",
        "Ingredients: flour\nMethod: you mix it.\nIngredients: eggs\nMethod: you beat them.",
        "Lighting: You need a lamp.\nSound: You need a hall.\nLighting: You dim it.",
        "We drove a long way that year. " * 4 + "\n\nParis: I loved it.\nRome: I got lost.",
        "Monday: I ran.\nTuesday: I swam.\nWednesday: I slept.",
        "Obama: I will win\n\nThe senator spoke on Friday.\n\nRomney: I will too",
        "France: 3 goals\nSpain: 2 goals\nFrance: 1 goal\nSpain: none",
        "I thought of\nher: I wept for\nnothing: I wrote to\nher: you know the rest.",
        "I\nI was born.\n\nII\nI grew.\n\nI\nI left.\n\nII\nI died.",
    ],
)
def test_other_colons_and_capitals_are_no_labels(text):
    assert turns(text) == []


def test_a_turn_runs_to_the_next_label_but_a_cue_has_one_paragraph():
    assert turns("Ann: I ran.\n\nIt rained.\n\nTom: I hid.\n\nAnn: Why?")[0] == (
        "Ann",
        "I ran.\n\nIt rained.",
    )
    for gap in ("\n", "\n\n"):
        text = gap.join(["EXT. PIER - DAY", "GORDON (V.O.)\nI lost\nmy boat.", "He coughs."])
        assert turns(text) == [("GORDON", "I lost\nmy boat.")]


def test_a_story_resumes_after_a_transcript():
    story = "\n\nShe stopped the tape." + "\n\n“Well?” he said." * 3
    assert turns("Ann: I ran.\nTom: I hid.\nAnn: Why?" + story)[-1] == ("Ann", "Why?")


PIECES = ["Ann", "TOM", "Q", ":", ".", " ", "\n", "\r\n", "I ran", "?", "(x)", "[1:02]", "INT. "]
LINES = ["\nAnn: I ran.", "\nTom: ", "\nTOM\n"]


@given(st.lists(st.sampled_from(PIECES + LINES * 3), max_size=30).map("".join))
def test_offsets_are_in_order(text):
    offsets = [0, *(offset for label in find_labels(text) for offset in label), len(text)]
    assert offsets == sorted(offsets)
