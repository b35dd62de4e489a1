import io
import re

import matplotlib
import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure


def pdf(pages, spacing):
    """Each page has a running head and a number. A line that opens with a space is indented."""
    data = io.BytesIO()
    with matplotlib.rc_context({"pdf.fonttype": 42}), PdfPages(data) as book:
        for number, lines in enumerate(pages, 1):
            page = Figure(figsize=(6, 8))
            placed = [(0.8 - n * spacing, line) for n, line in enumerate(lines)]
            for y, line in [(0.95, "THE MILL"), *placed, (0.05, str(number))] if lines else []:
                page.text(0.15 if line[0] == " " else 0.1, y, line.strip(), family="monospace")
            book.savefig(page)
    return data.getvalue()


def test_a_simple_pdf(read, sample):
    ((_, text),) = read("a.pdf", sample("story.pdf"))
    assert (
        text
        == "Nina ordered soup. She ate it and paid.\nTom stole a pie. Ida chased him, and he hid."
    )


@pytest.mark.parametrize("spacing", [0.022, 0.044])
def test_paragraphs_run_over_lines_and_pages(read, spacing):
    pages = [
        [
            " Tom walked to the mill and there he met",
            "Ida, who gave him a sack of her best flour.",
            " He thanked her and carried it home to",
        ],
        ["Omar, who baked a loaf of brown bread with", "it.", "They ate it."],
    ]
    ((_, text),) = read("a.pdf", pdf(pages, spacing))
    assert [" ".join(paragraph.split()) for paragraph in text.split("\n\n")] == [
        "Tom walked to the mill and there he met Ida, who gave him a sack of her best flour.",
        "He thanked her and carried it home to Omar, who baked a loaf of brown bread with it.",
        "They ate it.",
    ]


def test_a_scan_is_named(read):
    assert read("a.pdf", pdf([[]], 0)) == ["None: the PDF holds no text; a scan needs OCR first"]


def placed(*pages):
    """A PDF whose pages are lists of drawing commands."""
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]>>"]
    for n, content in enumerate("\n".join(page) for page in pages):
        objects += [
            f"<</Type/Page/MediaBox[0 0 600 800]/Resources{font}/Contents {4 + 2 * n} 0 R>>",
            f"<</Length {len(content)}>>\nstream\n{content}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{content}\nendobj\n" for n, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n"


def line(text, y, size=12, x=72, turn="1 0 0 1"):
    return f"BT /F {size} Tf {turn} {x} {y} Tm ({text}) Tj ET"


def prose(page):
    """Three lines that differ from page to page."""
    return [
        line(f"Tom ran to mill {'abcdef'[page]}{c} and", 690 - 14 * n) for n, c in enumerate("xyz")
    ]


PICTURE = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def test_chapter_headings_at_the_top_of_a_page_are_sections(nlp, text_of, sample):
    text = text_of("a.pdf", sample("chapter-at-top-of-page.pdf"))
    assert [section.title for section in nlp(text)._.sections] == [
        f"Chapter {number}" for number in range(1, 7)
    ]


@pytest.mark.parametrize(
    ("titles", "size"),
    [
        (["Chapter 1", "Chapter 2", "Chapter 3"], 12),
        (["1", "2", "3"], 18),
        (["Day 1", "Day 2", "Day 3"], 18),
        (["Setting out", "Why me?", "Over the water"], 18),
    ],
)
def test_chapters_of_one_page_keep_their_headings(titles_of, text_of, titles, size):
    pages = [
        [line(title, 730, size), *prose(n), line("home.", 648), line(n + 1, 40)]
        for n, title in enumerate(titles)
    ]
    assert titles_of("a.pdf", placed(*pages)) == titles
    assert text_of("a.pdf", placed(*pages)).endswith("home.")


@pytest.mark.parametrize(
    "margin",
    [
        lambda n: [line(f"{n + 57} THE MILL", 760)],
        lambda n: [line(f"Page {n + 1} of 6", 40)],
        lambda n: [line("The Mill", 774), line("A. Writer", 760), line(f"- {n + 9} -", 40)],
        lambda n: [line("Copyright 2020. All rights reserved.", 40)],
        lambda n: [line(f"Tale {'abcdef'[n]}", 760), line(n + 1, 760, x=500)],
        lambda n: [line("The Mill", 704)],
    ],
)
def test_running_heads_and_page_numbers_are_left_out(text_of, margin):
    bare = [prose(n) for n in range(6)]
    pages = [page + margin(n) for n, page in enumerate(bare)]
    assert text_of("a.pdf", placed(*pages)) == text_of("a.pdf", placed(*bare))


def test_a_running_head_that_repeats_the_chapter_is_left_out(text_of):
    tops = ["Chapter 1", "CHAPTER 1", "CHAPTER 1", "Chapter 2", "CHAPTER 2"]
    text = text_of("a.pdf", placed(*([line(top, 730), *prose(n)] for n, top in enumerate(tops))))
    assert re.findall(r"(?i)chapter \d", text) == ["Chapter 1", "Chapter 2"]


def test_a_year_that_ends_a_sentence_is_no_page_number(text_of, sample):
    text = text_of("a.pdf", sample("year-at-foot-of-page.pdf"))
    assert text.endswith("He was born in the cold winter of\n1984.")


@pytest.mark.parametrize(("last", "y"), [("1984", 86), ("1984", 60), ("1984.", 86), ('"Yes."', 76)])
def test_a_last_line_that_recurs_is_kept(text_of, last, y):
    pages = [[*prose(n), line(f"It was {'ab'[n]} in", 100), line(last, y)] for n in range(2)]
    assert text_of("a.pdf", placed(*pages)).count(last) == 2


def test_stamps_at_an_angle_are_left_out(text_of, sample):
    assert text_of("a.pdf", sample("margin-stamp.pdf")).endswith("bought item c there.")
    stamps = [line("DRAFT", 600, 60, turn=".7 .7 -.7 .7"), line("Library", 700, turn="0 -1 1 0")]
    assert text_of("a.pdf", placed(prose(0) + stamps)) == text_of("a.pdf", placed(prose(0)))


@pytest.mark.parametrize("turn", ["0 1 -1 0", "0 -1 1 0", "-1 0 0 -1", "1 .02 -.02 1"])
def test_a_page_that_is_turned_or_skewed_is_read(text_of, turn):
    assert text_of("a.pdf", placed([line("Tom ran.", 400, x=300, turn=turn)])) == "Tom ran."


def test_a_font_without_letters_is_named(read, sample):
    assert read("a.pdf", sample("font-without-letters.pdf")) == [
        "None: the PDF's fonts do not say which letters they draw, so it needs OCR first"
    ]


@pytest.mark.parametrize("stamp", [[], [line("Downloaded from the library.", 20)]])
def test_a_scan_with_a_typed_cover_is_named(read, stamp):
    assert read("a.pdf", placed(prose(0), *[[PICTURE, *stamp]] * 3)) == [
        "None: 3 of the PDF's 4 pages hold no text; a scan needs OCR first"
    ]


def test_a_story_with_a_picture_and_empty_pages_is_read(text_of):
    assert text_of("a.pdf", placed([PICTURE], prose(0), [], [])).startswith("Tom ran")
