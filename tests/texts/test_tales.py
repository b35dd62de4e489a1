import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from narrative_spacy import NarrativeError
from narrative_spacy.cli.app import app
from narrative_spacy.texts.tales import split_book, write_tales

STORY = " ".join(["The miller’s goat ran up the hill and ate the thistles."] * 5)
WRAPPED = STORY.replace("hill ", "hill\n")
TITLES = ["The Goat", "The Miller who would not Sleep", "Three Thistles"]


def book(titles=TITLES, *, listed=TITLES, spaces=(4, 4, 4), story=WRAPPED):
    contents = "\n\n\nContents\n\n" + "".join(f"   {t}\n" for t in listed) if listed else ""
    tales = [f"{chr(10) * n}{t}\n\n{story}\n" for t, n in zip(titles, spaces, strict=True)]
    return (
        "Title: The Goat Book\n\n*** START OF THIS PROJECT GUTENBERG EBOOK GOATS ***\n"
        f"\n\n\n\nPREFACE\n\n{WRAPPED}\n{contents}{''.join(tales)}"
        f"\n\n\n\nTranscriber's Note\n\n{WRAPPED}\n"
        f"\n*** END OF THIS PROJECT GUTENBERG EBOOK GOATS ***\n\n\n\n\nThe Licence\n\n{WRAPPED}\n"
    )


@pytest.mark.parametrize(
    "text",
    [
        book(),
        book(listed=()),
        book(spaces=(4, 2, 4)),
        book(listed=[TITLES[0], "The Miller who would not Sleap", TITLES[2]], spaces=(4, 2, 4)),
        book(listed=[TITLES[0], "The Millet", TITLES[2]]),
        book(listed=[" ".join(TITLES)]),
        book(["_The Goat_[1]", f"{TITLES[1]} (From the Danish)", "Three\nThistles(2)"]),
        book().replace("\n", "  \n"),
        book([f"1 {TITLES[0]}", f"2* {TITLES[1]}", f"Legend 1 {TITLES[2]}"], spaces=(3, 3, 1)),
        book([f"{n} {t}" for n, t in enumerate(TITLES)], listed=TITLES[::2], spaces=(3, 2, 3)),
        book([f"ADVENTURE I. {TITLES[0]}", f"II. {TITLES[1]}", f"III\n\n{TITLES[2]}"], listed=()),
    ],
)
def test_tales_are_found_by_contents_or_spacing(text):
    assert split_book(text, "file") == [("The Goat Book", title, STORY) for title in TITLES]


@pytest.mark.parametrize(
    "story",
    [
        f"Translated from the Danish.\n\n{WRAPPED}\n\n[Goat Tales, by A. Kid.]",
        f"{WRAPPED}\n\nWest Hill Tales.",
        f"{WRAPPED}(1)\n\n(1) Thistles are prickly.",
        f"{WRAPPED}[FN#1: Thistles are\nprickly.]",
        f"\n\n\nII\n\n[Illustration: The goat\n\n[See p. 2]]\n\n{WRAPPED}\n\n* * *",
        f"{WRAPPED}\n\n\n\n\nFootnotes:\n\nThistles are prickly.",
    ],
)
def test_what_is_not_the_story_is_left_out(story):
    assert [tale.text for tale in split_book(book(story=story), "file")] == [STORY] * 3


@pytest.mark.parametrize(
    "last", ["And so it was.", "‘Oh!’ cried Lisa.", "From that day on they lived in peace."]
)
def test_a_short_last_sentence_stays(last):
    assert split_book(book(story=f"{WRAPPED}\n\n{last}"), "file")[0].text == f"{STORY}\n\n{last}"


def test_a_subheading_opens_no_tale():
    text = book(story=f"{WRAPPED}\n\n\nTHE SECOND NIGHT\n\n{WRAPPED}")
    assert [tale.title for tale in split_book(text, "file")] == TITLES


@given(st.lists(st.sampled_from(["\n", "\n\n\n", "Contents", "A Tale", "(", "]", "_", "I", STORY])))
def test_any_text_gives_tales_with_a_title_and_a_story(pieces):
    with suppress(NarrativeError):
        for tale in split_book("".join(pieces), "file"):
            assert tale.book == "file" and tale.title and "miller" in tale.text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_the_command_writes_json_lines(tmp_path, encoding):
    (tmp_path / "a.txt").write_text(book(["The Goat"] * 3), encoding, newline="\r\n")
    output = tmp_path / "tales.jsonl"
    result = CliRunner().invoke(app, ["split-tales", str(tmp_path), "-o", str(output)])
    assert result.stdout.splitlines() == ["The Goat Book: 3 tales", f"{output}: 3 tales"]
    tales = [json.loads(line) for line in output.read_bytes().splitlines()]
    assert {tale["text"] for tale in tales} == {STORY}
    assert len({tale["id"] for tale in tales}) == 3
    written = output.stat().st_ino
    write_tales([tmp_path], output)
    assert output.stat().st_ino == written


def test_a_book_without_tales_is_refused_and_nothing_is_lost(tmp_path):
    source, output = tmp_path / "a.txt", tmp_path / "tales.jsonl"
    source.write_text(WRAPPED, "utf-8")
    old = '{"id": "a/b", "book": "A", "title": "B", "text": "Old."}'
    output.write_text(old)
    with pytest.raises(NarrativeError, match=r"a\.txt: found no tale"):
        write_tales([source], output)
    with pytest.raises(NarrativeError, match=r"name a \.jsonl file"):
        write_tales([tmp_path], source)
    assert (output.read_text(), source.read_text("utf-8")) == (old, WRAPPED)


def test_short_speeches_and_signatures_open_no_tale():
    story = f'{WRAPPED}\n\n"Mr. Holmes!"\n\n{WRAPPED}\n\nJOHN HALE.\n\n{WRAPPED}'
    assert [tale.title for tale in split_book(book(listed=(), story=story), "file")] == TITLES


def test_notes_on_the_tales_are_no_tales():
    notes = ["NOTES AND REFERENCES", "I. THE GOAT.", "II. MILLER.", "III. THREE THISTLES."]
    text = book([*TITLES, *notes], spaces=[4] * 7, story=f"{WRAPPED}\n\n{WRAPPED}")
    text = text.replace(f".\n\n{WRAPPED}\n\n{WRAPPED}", f".\n\n{WRAPPED}")
    text = text.replace(f"REFERENCES\n\n{WRAPPED}\n\n{WRAPPED}", "REFERENCES")
    assert [tale.title for tale in split_book(text, "file")] == TITLES


def test_joined_books_keep_their_own_names():
    tales = split_book(book() + book().replace("Goat Book", "Kid Book"), "file")
    assert [tale.book for tale in tales] == ["The Goat Book"] * 3 + ["The Kid Book"] * 3


def test_a_page_is_split_though_its_spacing_is_even(tmp_path):
    page = "".join(f"<h2>{title}</h2><p>{STORY}<p>Mr. Fox!<p>{STORY}" for title in TITLES)
    (tmp_path / "goats.html").write_text(page, "utf-8")
    assert write_tales([tmp_path], tmp_path / "tales.jsonl") == {"goats": 3}


def test_a_split_that_loses_most_of_the_words_is_refused():
    with pytest.raises(NarrativeError, match=r"hold only 2\d% of its words"):
        split_book(f"{WRAPPED}\n\n" * 9 + "".join(f"\n\n{t}\n\n{WRAPPED}\n" for t in TITLES), "a")


def test_a_tale_on_the_first_line_is_kept():
    text = "\n\n\n".join(f"{title}\n\n{WRAPPED}" for title in TITLES)
    assert [tale.title for tale in split_book(text, "file")] == TITLES
