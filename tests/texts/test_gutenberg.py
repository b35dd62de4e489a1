import pytest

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
    assert strip_gutenberg(header + BOOK + footer).strip() == BOOK
