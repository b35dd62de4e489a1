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


FRAME = "I sat down. “It is a long story,” said Mrs. Gray. I nodded.\n\nMrs. Gray took up her work."
TALE = (
    "I lit the fire.\n\n" + "“Come here, Mrs. Gray,” said Tom.\n\n“No,” I said.\n\nI left.\n\n" * 8
)


def test_a_character_who_tells_a_tale_is_its_narrator(nlp):
    doc = nlp(book(FRAME, TALE, "I grew old, and I left my post.", FRAME))
    assert narrators(doc) == ["I", "Mrs. Gray", "Mrs. Gray", "I"]


def test_a_narrator_who_never_reports_her_own_name_tells_the_whole_book(nlp):
    assert narrators(nlp(book("I rose, and I lit my lamp.", TALE))) == ["Mrs. Gray"] * 2


def test_letters_belong_to_their_signer_and_chapters_do_not(nlp):
    letter = "Letter 1\n\nI sailed north, and I froze.\n\nYour loving brother, Robert Gray\n\n"
    text = letter + "Letter 2\n\nI found a stranger.\n\n" + book("I grew up.", "I studied.")
    assert narrators(nlp(text)) == ["Robert Gray", "Robert Gray", "I", "I"]


def test_an_author_who_talks_with_the_characters_narrates_that_chapter(nlp):
    talk = "“Is that the end?” asked Meg.\n\n“It is,” I said.\n\n" * 3
    assert narrators(nlp(book(talk + THIRD, THIRD))) == ["I", None]
