import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy.texts.gutenberg import strip_gutenberg

BOOK = "THE FOX\n\nA fox ran to the\nend of the lane.\n\n* * *\n\nHe slept."
START = "Title: Foxes\n\n*** START OF THE PROJECT GUTENBERG EBOOK FOXES ***\n\n"
END = "\n\n*** END OF THE PROJECT GUTENBERG EBOOK FOXES ***\n\nYou agree to the terms."


@pytest.mark.parametrize(
    ("header", "footer"),
    [
        ("", ""),
        (START, END),
        (START, ""),
        (START + "Produced by A. Reader and\nher friends\n\n\n", END),
        (START, "\n\nEnd of Project Gutenberg's Foxes, by Anon" + END),
        ("***START OF THIS PROJECT GUTENBERG EBOOK FOXES, OR A\nLONG TITLE***\n", END),
        (
            "Terms.\n*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*END*\n",
            "\nEnd of The Project Gutenberg Etext of Foxes\n",
        ),
    ],
)
def test_only_the_book_is_left(header, footer):
    assert strip_gutenberg(header + BOOK + footer)[1].strip() == BOOK


HEADER = "The Project Gutenberg EBook of Foxes\n\n" + START


@given(
    st.lists(
        st.sampled_from([END + "\n\n", "\n\nEnd of Project Gutenberg's" + END, ""]), min_size=1
    )
)
def test_joined_volumes_keep_every_word_at_its_offset(footers):
    text = "".join(f"{HEADER}{BOOK}{footer}\n" for footer in footers)
    start, kept = strip_gutenberg(text)
    assert kept.split() == BOOK.split() * len(footers)
    assert all(letter.isspace() or text[start + at] == letter for at, letter in enumerate(kept))


def test_two_volumes_are_one_document(read, sample):
    (document,) = read("a.txt", sample("two-volumes.txt"), whole=True)
    assert "Nina" in document.text and "Licence" not in document.text
    assert document.offset + document.text.index("Tom") == sample("two-volumes.txt").index(b"Tom")
