import pytest

from narrative_spacy.analysis.cast_draft import draft_cast

THIRD = "Meg opened her door, and she saw her aunt. She gave her the letter. She sat down. " * 3
ASIDE = "She was, I think, too tired to speak."


def book(*chapters):
    return "\n\n".join(f"CHAPTER {number}\n\n{text}" for number, text in enumerate(chapters, 1))


def narrators(doc):
    return [section.narrator and section.narrator.name for section in doc._.sections]


@pytest.mark.parametrize("stray", [ASIDE, "Dear Mother,\n\nI am well, and I sew.\n\nMeg"])
def test_a_third_person_text_has_no_narrator(nlp, stray):
    doc = nlp(book(THIRD, f"{THIRD}\n\n{stray}", THIRD + ASIDE))
    assert narrators(doc) == [None, None, None]
    assert "I" not in [row.alias for row in draft_cast(doc)]


def test_a_first_person_text_keeps_its_narrator_in_a_chapter_about_others(nlp):
    doc = nlp(book("I rose, and I lit my lamp. I dressed myself.", THIRD + ASIDE))
    assert narrators(doc) == ["I", "I"]
    assert [event.verb for event in doc._.sections[1].narrator.events][:2] == ["rise", "light"]


def test_a_journal_in_a_third_person_text_narrates_only_itself(nlp):
    journal = "ANN'S JOURNAL\n\n" + "I rose, and I lit my lamp. " * 5
    assert narrators(nlp(book(THIRD, journal, THIRD + ASIDE))) == [None, "ANN", None]


def test_a_chapter_about_a_letter_is_not_told_by_its_writer(nlp):
    assert narrators(nlp(book(THIRD, f"MEG'S LETTER\n\n{THIRD}"))) == [None, None]
