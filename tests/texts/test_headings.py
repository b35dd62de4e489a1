import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy.texts.headings import find_headings

PROSE = "Tom walked to the mill, and the miller\ngave him a sack of flour."


def titles(text):
    return [heading.title for heading in find_headings(text)]


def book(*headings):
    return "".join(f"{heading}\n\n{PROSE}\n\n" for heading in headings)


@pytest.mark.parametrize(
    "headings",
    [
        ["CHAPTER I.", "CHAPTER II."],
        ["Chapter 12"],
        ["Chapter Twenty-One: The Storm", "Chapter the Last"],
        ["I", "II", "III."],
        ["1", "2"],
        ["I. A Scandal in Town", "II. The League"],
        ["BOOK THE FIRST", "PART II: CAVES", "THE THIRD BOOK"],
        ["JOHN HALE’S JOURNAL", "Ann's diary"],
        ["Letter from Miss Mina Murray to Miss Lucy Westenra.", "Telegram, Holmwood to Seward."],
        ["The Storm", "After the Storm"],
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_headings_and_their_offsets(headings, line_end):
    text = book(*headings).replace("\n", line_end)
    assert [(text[start:end], title) for start, end, title in find_headings(text)] == [
        (heading, heading) for heading in headings
    ]


@pytest.mark.parametrize(
    ("heading", "title"),
    [
        ("_Dr. Seward's Diary._", "Dr. Seward's Diary."),
        ("## The storm", "The storm"),
        ("CHAPTER I.\nDown the Rabbit-Hole", "CHAPTER I. Down the Rabbit-Hole"),
        ("CHAPTER I\n\nJOHN HALE'S JOURNAL", "CHAPTER I JOHN HALE'S JOURNAL"),
    ],
)
def test_a_title_keeps_its_words(heading, title):
    assert titles(book(heading)) == [title]


@pytest.mark.parametrize(
    "line",
    [
        '"No."',
        "I ran.",
        "Part one was dull.",
        "Tom's letter came.",
        "Yours truly,\n\nJOHN HALE",
        '"MINA HARKER."',
        "  The Moon was Bright\n  The Night was Long",
        "* * *",
    ],
)
def test_speeches_signatures_and_verse_are_no_headings(line):
    assert titles(f"{PROSE}\n\n{book(line, line)}") == []


@pytest.mark.parametrize("between", ["\n", "\n\n"])
@pytest.mark.parametrize("preface", ["", f"{PROSE}\n\n"])
def test_a_table_of_contents_is_left_out(between, preface):
    chapters = ["CHAPTER I. The Mill", "CHAPTER II. The Sack", "CHAPTER III. The Road"]
    front = f"CONTENTS\n\n{between.join(chapters)}\n\n{preface}"
    found = find_headings(front + book(*chapters))
    assert [heading.title for heading in found] == chapters
    assert found[0].start == len(front)


def test_text_without_blank_lines():
    assert titles("Chapter 1\nTom ran home.\nChapter 2\nAnn sat down.") == [
        "Chapter 1",
        "Chapter 2",
    ]
    line = "Tom walked to the mill. " * 10
    assert titles(f"TOM'S DIARY\n{line}\nANN'S DIARY\n{line}") == ["TOM'S DIARY", "ANN'S DIARY"]


@given(st.lists(st.sampled_from(["\n", "\n\n", "\r\n", " ", "CHAPTER", "I", ".", "_", "#", PROSE])))
def test_headings_are_ordered_and_apart(pieces):
    text, end = "".join(pieces), 0
    for heading in find_headings(text):
        assert end <= heading.start < heading.end <= len(text)
        end = heading.end


def test_a_title_may_follow_a_speech_in_foreign_marks():
    text = "The Storm\n\nTom said: «Go.»\n\nThe Calm\n\nAnn said: «Stay.»"
    assert titles(text) == ["The Storm", "The Calm"]
